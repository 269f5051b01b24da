// The CUDA kernels of R2. Each has variants whose names end in two digits, which say whether the
// scene is screened and whether it has long lines.
#pragma once

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/visibility/passes.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin visibility_r2_fatbin;

namespace r2_cuda {

// A block follows one bundle, a thread to a line. There are too few lines to fill a GPU, so more
// threads help to move heights and results.
constexpr int lines = 128;
constexpr int threads = 2 * lines;

// The last argument is the launch's first bundle.
using SweepKernel = cuda::Kernel<Scene, ViewshedGrids, int>;
using AccumulateKernel = cuda::Kernel<const BatchedObserver*, int, Accumulators, int>;

}  // namespace r2_cuda
}  // namespace terracast::kernels
