#include "kernels/rules/algebra.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

namespace terracast::kernels::rules {

void map_algebra(const Program& program, const Bindings& bindings,
                 std::span<const GridView<double>> results, Progress& progress) {
    tbb::enumerable_thread_specific<Interpreter> interpreters([&] { return Interpreter(program); });
    const Window cells = bindings.shape.cells;
    const Tiling patches{cells, 8 * block_cells, 4};
    tbb::parallel_for(0, patches.size(), [&](int index) {
        Interpreter& interpreter = interpreters.local();
        const Tiling blocks{patches[index], block_cells, 1};
        for (int number = 0; number < blocks.size(); ++number) {
            const Window block = blocks[number];
            const Cell first{block.col, block.row};
            interpreter.run(bindings, {first, 0, block.cols}, progress);
            for (std::size_t band = 0; band < results.size(); ++band) {
                std::copy_n(interpreter.result(band), block.cols,
                            &results[band][cells.local(first)]);
            }
        }
        progress.advance(blocks.whole.size());
    });
    progress.poll();
}

}  // namespace terracast::kernels::rules
