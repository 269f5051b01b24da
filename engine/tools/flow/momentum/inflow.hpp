// The cells that a hydrograph falls on, and the edges that lie upstream of them.
#pragma once

#include "engine/tools/flow/momentum/bed.hpp"
#include "engine/tools/flow/release.hpp"

namespace terracast::momentum {

class Inflow {
public:
    Inflow() = default;
    Inflow(const slide::Release& polygons, Bed& bed, Progress& progress);

    /// The share of each cell that is covered.
    const SparseGrid<float>& shares() const { return shares_; }

    /// 1 where an edge beside a cell lies upstream, and so holds the flow. The water arrives at
    /// rest and spreads to all sides; the valley beyond would send it back, where an open edge
    /// would drain it.
    const SparseGrid<float>& upstream() const { return upstream_; }

private:
    void mark_upstream(Window part, int reach, Bed& bed);

    SparseGrid<float> shares_;
    SparseGrid<float> upstream_;
};

}  // namespace terracast::momentum
