#include "kernels/automaton/step_cuda.hpp"

namespace terracast::kernels {

void step_on_cuda(cuda::Symbol kernels, const Lattice& lattice, const void* models, int runs,
                  Steps steps, Progress& progress) {
    const StepsKernel kernel(kernels, "_steps");
    const int tiles = runs * static_cast<int>(lattice.all_tiles.size());
    const int blocks =
        std::min(divide_up(tiles, warps_per_block), kernel.blocks_that_fit(block_size));

    const cuda::Stream stream;
    if (steps.first == 0) {
        StartKernel(kernels, "_start").launch(blocks, {block_size}, stream, lattice, models, runs);
    }
    // Keep each launch under a second on the oldest GPUs, even if all tiles are awake.
    const int steps_per_launch = divide_up(1 << 23, tiles);
    int launches = 0;
    for (int first = std::max(steps.first, 1); first <= steps.last; first += steps_per_launch) {
        const Steps some{first, first + std::min(steps_per_launch - 1, steps.last - first)};
        kernel.launch_cooperative(blocks, block_size, stream, lattice, models, some);
        if (++launches % 4 != 0) continue;
        stream.wait();
        progress.poll();
    }
    stream.wait();
}

}  // namespace terracast::kernels
