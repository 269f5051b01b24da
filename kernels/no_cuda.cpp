// The CUDA back end of a build made without the CUDA toolkit. Tasks of fill.hpp need no entry here.
#include "kernels/automaton/lattice.hpp"
#include "kernels/core/device.hpp"
#include "kernels/core/gpu_memory.hpp"
#include "kernels/flow/sciddica.hpp"
#include "kernels/risk/tasks.hpp"
#include "kernels/visibility/passes.hpp"

namespace terracast {

namespace {
[[noreturn]] void refuse() { throw NoGpu("this build of Terracast was made without CUDA"); }
}  // namespace

std::vector<Gpu> cuda_gpus() { refuse(); }

std::size_t start_gpu(int /*index*/) { refuse(); }

std::shared_ptr<void> cuda::allocate(int /*gpu*/, std::size_t /*bytes*/) { refuse(); }

void cuda::use(int /*gpu*/) { refuse(); }

std::shared_ptr<void> cuda::allocate_pinned(std::size_t /*bytes*/) { refuse(); }

void cuda::copy_widened(float* /*to*/, std::span<const std::int16_t> /*from*/) { refuse(); }

void cuda::copy(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) { refuse(); }

void cuda::copy_rows(void* /*to*/, std::size_t /*to_stride*/, const void* /*from*/,
                     std::size_t /*from_stride*/, std::size_t /*row_bytes*/, int /*rows*/) {
    refuse();
}

void cuda::clear(void* /*memory*/, std::size_t /*bytes*/) { refuse(); }

namespace kernels {

void build_pyramid_on_cuda(GridView<const float> /*heights*/, const PyramidLevels& /*levels*/) {
    refuse();
}

void r3_on_cuda(const Scene& /*scene*/, const Terrain& /*terrain*/, Quantity /*quantity*/,
                const ViewshedGrids& /*grids*/, Progress& /*progress*/) {
    refuse();
}

void r2_on_cuda(const Scene& /*scene*/, const ViewshedGrids& /*grids*/, Progress& /*progress*/) {
    refuse();
}

void r3_batch_on_cuda(const ObserverBatch& /*batch*/, const Terrain& /*terrain*/,
                      Quantity /*quantity*/, const Accumulators& /*accumulators*/,
                      Progress& /*progress*/) {
    refuse();
}

void r2_batch_on_cuda(const ObserverBatch& /*batch*/, const Accumulators& /*accumulators*/,
                      Progress& /*progress*/) {
    refuse();
}

template <class Model>
void step_on_cuda(const Lattice& /*lattice*/, std::span<const Model> /*runs*/, Steps /*steps*/,
                  Progress& /*progress*/) {
    refuse();
}

template void step_on_cuda(const Lattice&, std::span<const Sciddica>, Steps, Progress&);

void deposit_on_cuda(const DepositTask& /*task*/, Progress& /*progress*/) { refuse(); }

}  // namespace kernels

}  // namespace terracast
