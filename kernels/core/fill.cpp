#include "kernels/core/fill.hpp"

#include "kernels/core/gpu/launch_queue.hpp"

namespace terracast::kernels {

void fill_on_cuda(cuda::Symbol symbol, void* task, Fill fill, Progress& progress) {
    const cuda::UntypedKernel kernel(symbol);
    // Keeps a launch under half a second on the oldest GPUs, even if no step can be skipped.
    const std::int64_t steps_per_launch = 2'000'000'000LL * cuda::multiprocessors();
    const int patches = FillPatch::over(fill.cells).size();
    const auto batch = static_cast<int>(std::clamp<std::int64_t>(
        steps_per_launch / (FillPatch::cells * fill.steps_per_cell), 1, patches));

    cuda::LaunchQueue queue(progress);
    queue.submit_in_batches(
        patches, batch, fill.cells.size() * fill.units_per_cell,
        [&](int first, int count, const cuda::Stream& stream) {
            std::array<void*, 3> arguments{task, &fill.cells, &first};
            kernel.launch(count, {FillPatch::warp_cols, FillPatch::warp_rows, FillPatch::warps},
                          stream, arguments.data());
        });
    queue.finish();
}

}  // namespace terracast::kernels
