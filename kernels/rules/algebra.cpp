#include "kernels/rules/algebra.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "kernels/core/gpu/launch_queue.hpp"
#include "kernels/core/mirror.hpp"
#include "kernels/core/stopwatch.hpp"
#include "kernels/rules/interpreter.hpp"

namespace terracast::kernels::rules {

namespace {

double algebra_on_cpu(const Program& program, const Bindings& bindings,
                      std::span<const GridView<double>> results, Progress& progress) {
    const Stopwatch stopwatch;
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
    return stopwatch.seconds();
}

double algebra_on_cuda(const Program& program, Bindings bindings,
                       std::span<const GridView<double>> results, Device device, KernelCache& cache,
                       Progress& progress) {
    cache.prepare(program, std::vector(results.size(), Use::store), device);
    CudaProgram compiled(program, cache.kernel_for(program, progress));
    std::vector<Plane> planes;
    for (const Plane& plane : bindings.planes) planes.push_back(plane.on(device));
    bindings.planes = planes;
    std::vector<Mirror<double>> mirrors;
    std::vector<Target> targets;
    for (const GridView<double> result : results) {
        targets.push_back({.new_values = mirrors.emplace_back(device, result).view().data});
    }
    const Window cells = bindings.shape.cells;
    compiled.bind(bindings, targets, {.result_stride = std::int64_t{sizeof(double)} * cells.cols});

    const Stopwatch stopwatch;
    cuda::LaunchQueue queue(progress);
    queue.submit_in_batches(bindings.patches().size(), compiled.blocks_per_launch(), cells.size(),
                            std::bind_front(&CudaProgram::launch, &compiled));
    queue.finish();
    const double seconds = stopwatch.seconds();
    for (const Mirror<double>& mirror : mirrors) mirror.fetch();
    return seconds;
}

}  // namespace

double map_algebra(const Program& program, const Bindings& bindings,
                   std::span<const GridView<double>> results, Device device, KernelCache& cache,
                   Progress& progress) {
    return device.gpu ? algebra_on_cuda(program, bindings, results, device, cache, progress)
                      : algebra_on_cpu(program, bindings, results, progress);
}

}  // namespace terracast::kernels::rules
