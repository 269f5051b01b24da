// Checked calls of the CUDA runtime. Only the sources named *cudart.cpp use it, and no_cuda.cpp
// stands in for them.
#pragma once

#include <cuda_runtime_api.h>

namespace terracast::cuda {

/// Throws a CudaError unless `status` is success.
void check(cudaError_t status, const char* doing);

}  // namespace terracast::cuda
