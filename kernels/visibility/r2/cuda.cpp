#include "kernels/visibility/r2/cuda.hpp"

#include <functional>

#include "kernels/core/gpu/launch_queue.hpp"
#include "kernels/visibility/r2/r2.hpp"

namespace terracast::kernels {

namespace r2_cuda {
namespace {

/// Steps in one launch: under a second on the oldest GPUs.
constexpr std::int64_t steps_per_launch = 2'000'000'000;

template <class Kernel>
Kernel kernel_for(const Scene& scene, std::string_view name) {
    const std::string variant{'_', scene.screened() ? '1' : '0', scene.projection ? '1' : '0'};
    return Kernel({&visibility_r2_fatbin, name}, variant);
}

std::int64_t batch_for(int reach) { return steps_per_launch / (std::int64_t{lines} * reach); }

}  // namespace
}  // namespace r2_cuda

void r2_on_cuda(const Scene& scene, const ViewshedGrids& grids, Progress& progress) {
    using namespace r2_cuda;
    cuda::launch_in_batches(kernel_for<SweepKernel>(scene, "sweep_bundles"), {threads},
                            Bundle::count(scene, lines), batch_for(scene.reach),
                            scene.targets.size(), progress, scene, grids);
}

void r2_batch_on_cuda(const ObserverBatch& batch, const Accumulators& accumulators,
                      Progress& progress) {
    using namespace r2_cuda;
    const int each = batch.most([](const Scene& scene) { return Bundle::count(scene, lines); });
    cuda::launch_in_batches(
        kernel_for<AccumulateKernel>(batch.observers.front().scene, "accumulate_bundles"),
        {threads}, batch.size() * each, batch_for(batch.most(std::mem_fn(&Scene::reach))),
        batch.targets(), progress, batch.on_device, each, accumulators);
}

}  // namespace terracast::kernels
