#pragma once

#include <span>
#include <vector>

#include "kernels/core/grid.hpp"
#include "kernels/core/progress.hpp"

namespace terracast {

/// Passes messages between the ranks (processes) that run one job. Each rank has its own instance.
/// Calls that wait poll `progress`, so that a cancel or another rank's failure ends them.
class Communicator {
public:
    Communicator() = default;
    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;
    Communicator(Communicator&&) = delete;
    Communicator& operator=(Communicator&&) = delete;
    virtual ~Communicator() = default;

    /// Returns this process's rank, counted from 0.
    virtual int rank() const = 0;
    virtual int size() const = 0;

    /// Sends up to 1 GB of cells to rank `to`, without waiting for them to be received.
    virtual void send(int to, GridView<const double> cells) = 0;

    /// Waits for the next cells from rank `from`, which must fill `cells` exactly.
    virtual void receive(int from, GridView<double> cells, Progress& progress) = 0;

    // The rest are collectives: every rank calls them, in the same order.

    /// Leaves only the first `ranks` ranks in the later collectives. Returns false on the others.
    virtual bool narrow_to(int ranks, Progress& progress) = 0;

    /// Returns every rank's numbers, one rank after another. All give equally many.
    virtual std::vector<int> all_gather(std::vector<int> own, Progress& progress) = 0;

    /// gather() joins the ranks' grids into rank 0's `all`, and scatter() cuts it up again.
    /// `counts` has each rank's number of cells. Both share ownership of the grids, which a
    /// cancelled call may still use.
    virtual void gather(const Grid<double>& own, Grid<double>& all, std::vector<int> counts,
                        Progress& progress) = 0;
    virtual void scatter(const Grid<double>& all, Grid<double>& own, std::vector<int> counts,
                         Progress& progress) = 0;
};

}  // namespace terracast
