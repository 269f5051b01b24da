#include "kernels/viewshed/cuda.hpp"

#include <optional>

#include "kernels/common/maxima_cuda.cuh"
#include "kernels/common/mirror.hpp"
#include "kernels/common/stopwatch.hpp"
#include "kernels/viewshed/launches.cuh"

namespace terracast::kernels {

double viewshed_on_cuda(const Scene& scene, const ViewshedGrids& grids, int card,
                        Progress& progress) {
    const Device device{card};
    const Mirror<std::uint8_t> verdicts(device, grids.verdicts);
    const Mirror<float> required_height(device, grids.required_height);
    const Mirror<float> source_height(device, grids.source_height);
    const Mirror<const float> ground(device, scene.ground);
    const Mirror<const float> screening(device,
                                        scene.screened() ? scene.surface : GridView<const float>{});
    const ViewshedGrids results{verdicts.view(), required_height.view(), source_height.view()};

    Scene on_card = scene;
    on_card.ground = ground.view();
    on_card.surface = scene.screened() ? screening.view() : ground.view();

    const std::vector<Question> passes = exact_passes(scene.algorithm, grids);
    std::optional<DeviceMaxima> maxima;
    if (!passes.empty()) maxima.emplace(on_card.surface);

    const cuda::Stream stream;
    cuda::LaunchQueue queue(progress);

    const Stopwatch kernels;
    if (scene.algorithm == ViewshedAlgorithm::r2) launch_r2(on_card, results, queue);
    if (maxima) {
        const Terrain terrain = maxima->build(stream);
        for (const Question question : passes) {
            launch_r3(on_card, terrain, question, results, queue);
        }
    }
    queue.finish();
    const double seconds = kernels.seconds();

    verdicts.fetch();
    required_height.fetch();
    source_height.fetch();
    return seconds;
}

}  // namespace terracast::kernels
