// The whole CUDA back end of a build made without the CUDA toolkit.
#include "kernels/common/device.hpp"
#include "kernels/viewshed/cuda.hpp"

namespace terracast {

namespace {
[[noreturn]] void refuse() { throw CudaError("this build of Terracast was made without CUDA"); }
}  // namespace

std::vector<Card> cuda_cards() { refuse(); }

std::size_t start_card(int /*index*/) { refuse(); }

double kernels::viewshed_on_cuda(const Scene& /*scene*/, const ViewshedGrids& /*grids*/,
                                 int /*card*/, Progress& /*progress*/) {
    refuse();
}

}  // namespace terracast
