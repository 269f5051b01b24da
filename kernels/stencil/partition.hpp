// How ranks share a stencil's grid. They take turns at strips of rows, so that each has a part of
// the work wherever it lies.
#pragma once

#include "kernels/core/communicator.hpp"
#include "kernels/stencil/model.hpp"

namespace terracast::kernels::stencil {

struct Partition {
    static constexpr int tile_rows = 8;

    int rank = 0;
    int ranks = 1;
    Communicator* communicator = nullptr;  ///< Null for a process that runs alone.

    /// Takes no more ranks than the grid has strips.
    static Partition of(Window grid, Communicator* communicator);

    constexpr int count() const { return ranks; }
    constexpr int owner_of(int tile_row) const { return tile_row / tile_rows % ranks; }
    constexpr bool owns(Cell tile) const { return ranks == 1 || owner_of(tile.row) == rank; }

    // The rest are collectives.

    /// Sends each rank its list, and returns the lists that each has sent.
    using Lists = std::vector<std::vector<double>>;
    Lists exchange(Lists to_each, Progress& progress) const;

    std::vector<double> from_root(const std::vector<double>& list, Progress& progress) const;

    /// Joins the ranks' lists, in their order. Only rank 0 gets them.
    std::vector<double> to_root(std::vector<double> list, Progress& progress) const;

    Totals combined(const Totals& own, Progress& progress) const;
};

}  // namespace terracast::kernels::stencil
