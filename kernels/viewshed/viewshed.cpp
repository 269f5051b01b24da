#include "kernels/viewshed/viewshed.hpp"

#include "kernels/common/stopwatch.hpp"
#include "kernels/viewshed/cpu.hpp"
#include "kernels/viewshed/cuda.hpp"

namespace terracast::kernels {

namespace {

double viewshed_on_cpu(const Scene& scene, const ViewshedGrids& grids, Progress& progress) {
    const Stopwatch kernels;
    if (scene.algorithm == ViewshedAlgorithm::r2) r2_on_cpu(scene, grids, progress);
    const std::vector<Question> passes = exact_passes(scene.algorithm, grids);
    if (!passes.empty()) {
        const HostMaxima maxima(scene.surface, progress);
        for (const Question question : passes) {
            r3_on_cpu(scene, maxima.terrain(), question, grids, progress);
        }
    }
    return kernels.seconds();
}

}  // namespace

std::size_t viewshed_bytes(const ViewshedShape& shape) {
    const auto floats = [](Window window, bool wanted) {
        return wanted ? sizeof(float) * static_cast<std::size_t>(window.size()) : 0;
    };
    const bool exact = shape.algorithm == ViewshedAlgorithm::r3 || shape.source_height;
    return floats(shape.ground, true) + floats(shape.ground, shape.screening) +
           (exact ? maxima_bytes(shape.ground) : 0) +
           static_cast<std::size_t>(shape.targets.size()) +
           floats(shape.targets, shape.required_height) +
           floats(shape.targets, shape.source_height);
}

double viewshed_cpu_seconds(const ViewshedShape& shape) {
    // Nanoseconds a target, rounded from the CPU kernel times in docs/performance.md.
    double cost = 6;
    if (shape.algorithm == ViewshedAlgorithm::r3) cost = shape.required_height ? 150 : 20;
    if (shape.source_height) cost += 150;
    return cost * 1e-9 * static_cast<double>(shape.targets.size());
}

double viewshed(const ViewshedJob& job, const ViewshedGrids& grids, Device device,
                Progress& progress) {
    const Scene scene = make_scene(job);
    progress.expect(job.targets.size() * (grids.source_height ? 2 : 1));
    if (job.targets.empty()) return 0;
    const double seconds = device.card ? viewshed_on_cuda(scene, grids, *device.card, progress)
                                       : viewshed_on_cpu(scene, grids, progress);
    progress.poll();  // The workers may have done it all, and they do not report.
    return seconds;
}

}  // namespace terracast::kernels
