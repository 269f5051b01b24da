#include "engine/execution/executors/batch_executor.hpp"

#include <algorithm>

namespace terracast {

BatchExecutor::BatchExecutor(Run& run, const Plan& plan, int items)
    : PartExecutor(run), items_(items) {
    check_size(plan, state().memory_limit);
    open_checkpoint_if_needed(plan.work, batches_of(items, 1).whole);
    start(plan.work);
}

void BatchExecutor::compute_batches(const BatchStep& step, const MergePartial& merge_partial) {
    // A batch has at least an item for each thread, unless that would leave a rank without one.
    const int most = std::max(state().ranks(), items_ / state().threads);
    const auto read = [&](Window batch, Progress& /*reading*/) -> PartStep {
        return std::bind_front(std::cref(step), Span{batch.row, batch.end_row()});
    };
    compute_parts(parts([&](Device) { return batches_of(items_, std::min(parts_wanted(), most)); }),
                  read, merge_partial);
}

}  // namespace terracast
