// Runs a job whose results are cut into tiles, each computed from the inputs around it.
#pragma once

#include "engine/execution/executors/part_executor.hpp"

namespace terracast {

class TileExecutor : public PartExecutor {
public:
    /// Throws an InputError if even the smallest tile is too large, or if the checkpoint belongs to
    /// a different run.
    TileExecutor(Run& run, Plan plan, FootprintOf footprint);

    /// The tiling of the results that fits in RAM: one tile if they all fit.
    Tiling tiles_in_ram() const { return tiles_in_ram_; }

    /// True if all the cells that the job needs fit in memory at once. This may change once the GPU
    /// is known, before the first tile is read.
    bool holds_whole() const { return holds_whole_; }

    /// True if the job runs in more than one tile or through a checkpoint; if false, the tool may
    /// call compute() instead of compute_tiles(). Blocks until the GPU has started.
    bool is_split();

    /// Fills the rasters from Run::begin(), and merges the partial results in tile order.
    void compute_tiles(const PartReader& read, const MergePartial& merge_partial = {});

private:
    void plan_ram();
    void check_resumed_tiles(Tiling tiles) const;
    void check_disk() const;
    Tiling tiles_in(MemoryBudget room) const;
    Tiling tiles();

    Plan plan_;
    FootprintOf footprint_;
    MemoryBudget room_;
    Tiling tiles_in_ram_;
    bool holds_whole_ = true;
};

}  // namespace terracast
