#include "kernels/viewshed/cuda.hpp"

#include <optional>

#include "kernels/common/maxima_cuda.cuh"
#include "kernels/common/stopwatch.hpp"
#include "kernels/viewshed/launches.cuh"

namespace terracast::kernels {

double viewshed_on_cuda(const Scene& scene, const ViewshedGrids& grids, int card,
                        Progress& progress) {
    cuda::check(cudaSetDevice(card), "choosing the card");
    cuda::DeviceGrid<float> ground(scene.ground);
    cuda::DeviceGrid<float> screening(scene.screened() ? scene.surface : GridView<const float>{});
    const cuda::DeviceGrid<std::uint8_t> verdicts(grids.verdicts);
    const cuda::DeviceGrid<float> required_height(grids.required_height);
    const cuda::DeviceGrid<float> source_height(grids.source_height);
    const ViewshedGrids results{verdicts.view(), required_height.view(), source_height.view()};

    Scene on_card = scene;
    on_card.ground = ground.view();
    on_card.surface = scene.screened() ? screening.view() : ground.view();

    const std::vector<Question> passes = exact_passes(scene.algorithm, grids);
    std::optional<DeviceMaxima> maxima;
    if (!passes.empty()) maxima.emplace(on_card.surface);

    const cuda::Stream stream;
    cuda::LaunchQueue queue(progress);
    ground.upload(scene.ground, stream);
    screening.upload(scene.surface, stream);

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

    verdicts.download(grids.verdicts, stream);
    required_height.download(grids.required_height, stream);
    source_height.download(grids.source_height, stream);
    return seconds;
}

}  // namespace terracast::kernels
