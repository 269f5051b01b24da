// MPI's non-blocking collectives. A blocking one would hang for good if another rank had failed.
#pragma once

#include <functional>
#include <vector>

#include "kernels/core/grid.hpp"

namespace terracast::mpi {

/// Tests whether a collective has finished. MPI cannot cancel one, so what it reads and writes is
/// kept alive until this has returned true.
using IsDone = std::function<bool()>;

IsDone start_barrier();

/// Leaves only the first `ranks` ranks in the collectives. It blocks, so pass a barrier first.
void narrow_to(int ranks);

/// Returns the number of ranks in the collectives.
int member_count();

/// `all` gets each rank's numbers as a row.
IsDone start_all_gather(std::vector<int> own, Grid<int>& all);

/// See Communicator::gather() and Communicator::scatter().
IsDone start_gather(const Grid<double>& own, Grid<double>& all, std::vector<int> counts);
IsDone start_scatter(const Grid<double>& all, Grid<double>& own, std::vector<int> counts);

}  // namespace terracast::mpi
