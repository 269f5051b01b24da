#include "kernels/visibility/viewshed.hpp"

#include "kernels/core/stopwatch.hpp"
#include "kernels/visibility/passes.hpp"

namespace terracast::kernels {

std::size_t viewshed_bytes(const ViewshedShape& shape) {
    const auto floats = [](Window window, bool wanted) {
        return wanted ? sizeof(float) * static_cast<std::size_t>(window.size()) : 0;
    };
    const bool exact = shape.algorithm == ViewshedAlgorithm::r3 || shape.source_height;
    return DeviceDem::bytes(shape.ground, shape.screening, exact) +
           static_cast<std::size_t>(shape.targets.size()) +
           floats(shape.targets, shape.required_height) +
           floats(shape.targets, shape.source_height);
}

double viewshed_cpu_seconds(const ViewshedShape& shape) {
    // Nanoseconds per target, on one AVX-512 core. A higher eye sees more, so fewer
    // lines end early.
    const double verdict = 9 + 21 * std::clamp(shape.eye_height / 1000, 0.0, 1.0);
    double cost = 4;
    if (shape.algorithm == ViewshedAlgorithm::r3) cost = shape.required_height ? 75 : verdict;
    if (shape.source_height) cost += 100;
    return cost * 1e-9 * static_cast<double>(shape.targets.size());
}

double viewshed(const DeviceDem& dem, const Viewpoint& viewpoint, ViewshedAlgorithm algorithm,
                const ViewshedGrids& grids, Progress& progress) {
    progress.expect(viewpoint.targets.size() * (grids.source_height ? 2 : 1));
    if (viewpoint.targets.empty()) return 0;
    const Device device = dem.device();
    const Scene scene = make_scene(dem, viewpoint);
    const Mirror<std::uint8_t> verdicts(device, grids.verdicts);
    const Mirror<float> required_height(device, grids.required_height);
    const Mirror<float> source_height(device, grids.source_height);
    const ViewshedGrids results{verdicts.view(), required_height.view(), source_height.view()};
    const auto ask = [&](Quantity quantity) {
        (device.gpu ? r3_on_cuda : r3_on_cpu)(scene, dem.terrain(), quantity, results, progress);
    };

    const Stopwatch kernels;
    if (algorithm == ViewshedAlgorithm::r2) {
        (device.gpu ? r2_on_cuda : r2_on_cpu)(scene, results, progress);
    } else {
        ask(grids.required_height ? Quantity::required_height : Quantity::verdict);
    }
    if (grids.source_height) ask(Quantity::source_height);
    const double seconds = kernels.seconds();

    verdicts.fetch();
    required_height.fetch();
    source_height.fetch();
    progress.poll();  // Worker threads do not report progress, and may have done all the work.
    return seconds;
}

}  // namespace terracast::kernels
