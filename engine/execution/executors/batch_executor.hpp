// Runs a job that is a list of items, such as observers or the runs of an ensemble, batch by batch.
#pragma once

#include "engine/execution/executors/part_executor.hpp"
#include "kernels/core/span.hpp"

namespace terracast {

/// Computes some items. A batch gives only partial results, and no raster bands.
using BatchStep = std::function<void(Span items, Device, Progress&, const TileSink&)>;

class BatchExecutor : public PartExecutor {
public:
    BatchExecutor(Run& run, const Plan& plan, int items);

    /// True if the job runs through a checkpoint; if false, the tool may call compute() instead of
    /// compute_batches().
    bool is_split() const { return state().checkpoint.has_value(); }

    /// Computes all items, and merges their partial results in order.
    void compute_batches(const BatchStep& step, const MergePartial& merge_partial);

private:
    int items_;
};

}  // namespace terracast
