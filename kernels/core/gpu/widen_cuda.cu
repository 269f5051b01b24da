#include "kernels/core/gpu/widen.hpp"
#include "kernels/core/grid.hpp"

namespace terracast::kernels {

extern "C" __global__ void widen(float* to, std::span<const std::int16_t> from) {
    const std::size_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= from.size()) return;
    const std::int16_t value = from[index];
    to[index] = value == cuda::narrow_nodata ? nodata : static_cast<float>(value);
}
static_assert(WidenKernel::is_type_of<widen>);

}  // namespace terracast::kernels
