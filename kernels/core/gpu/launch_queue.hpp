#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::cuda {

/// Runs a long job as many short, independent launches: desktop drivers kill a kernel after 2 s,
/// and a cancel is noticed between launches. Several are in flight, so the GPU does not drain
/// at the end of each.
class LaunchQueue {
public:
    explicit LaunchQueue(Progress& progress) : progress_(&progress) {}

    /// Covers `blocks` by calls of `launch(first, count, stream)`, `batch` blocks at a time.
    /// Together they count as `units` of progress.
    template <class Launch>
    void submit_in_batches(int blocks, int batch, std::int64_t units, Launch launch) {
        for (int first = 0; first < blocks; first += batch) {
            const int count = std::min(batch, blocks - first);
            Slot& slot = slots_[submitted_++ % slots_.size()];
            retire(slot);
            launch(first, count, slot.stream);
            slot.units = units * (first + count) / blocks - units * first / blocks;
        }
    }

    void finish() {
        for (Slot& slot : slots_) retire(slot);
    }

private:
    struct Slot {
        Stream stream;
        std::int64_t units = 0;
    };

    void retire(Slot& slot) {
        slot.stream.wait();
        progress_->advance(std::exchange(slot.units, 0));
    }

    Progress* progress_;
    std::array<Slot, 4> slots_;
    std::size_t submitted_ = 0;
};

/// Runs `kernel` on `blocks` thread blocks, `batch` at a time, and waits. It gets `arguments`, and
/// then the index of its batch's first block.
template <class Kernel, class... Arguments>
void launch_in_batches(const Kernel& kernel, Threads threads, int blocks, std::int64_t batch,
                       std::int64_t units, Progress& progress, const Arguments&... arguments) {
    LaunchQueue queue(progress);
    queue.submit_in_batches(blocks, static_cast<int>(std::max<std::int64_t>(1, batch)), units,
                            [&](int first, int count, const Stream& stream) {
                                kernel.launch(count, threads, stream, arguments..., first);
                            });
    queue.finish();
}

}  // namespace terracast::cuda
