#include "kernels/risk/deposit_cuda.hpp"

#include "kernels/core/gpu/launch_queue.hpp"

namespace terracast::kernels {

void deposit_on_cuda(const DepositTask& task, Progress& progress) {
    using namespace deposit_cuda;
    const Kernel kernel({&risk_deposit_fatbin, "deposit_tiles"});
    const Tiling tiles{task.planes.block, tile_cols, tile_rows};
    // Thread blocks per launch. They take about a second on a GPU with slow double precision, if
    // every cell is refined for every source.
    const int batch =
        cuda::multiprocessors() * divide_up(1024, static_cast<int>(task.sources.size()));
    cuda::LaunchQueue queue(progress);
    queue.submit_in_batches(
        divide_up(tiles.size(), warps), batch, tiles.whole.size() * std::ssize(task.sources),
        [&](int first, int count, const cuda::Stream& stream) {
            kernel.launch(count, {warp_size, warps}, stream, task, tiles, first);
        });
    queue.finish();
}

}  // namespace terracast::kernels
