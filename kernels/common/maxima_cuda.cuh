#pragma once

#include "kernels/common/cuda.cuh"
#include "kernels/common/maxima.hpp"

namespace terracast::kernels {

/// The maxima of heights on a card, which must outlive it.
class DeviceMaxima {
public:
    /// Only allocates, so that a card that is too small fails before any work.
    explicit DeviceMaxima(GridView<const float> heights);

    /// Computes them from the heights as they now stand, and waits for it.
    Terrain build(const cuda::Stream& stream);

private:
    GridView<const float> heights_;
    std::array<cuda::DeviceGrid<float>, maxima_levels> levels_;
};

}  // namespace terracast::kernels
