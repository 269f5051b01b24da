// Checked CUDA calls, and an owner for streams.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <memory>
#include <string>
#include <type_traits>

#include "kernels/core/device.hpp"
#include "kernels/core/gpu_fault.hpp"
#include "kernels/core/grid.hpp"

namespace terracast::cuda {

inline void check(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // Clears the error, unless it has broken the context.
    const bool is_sticky = cudaFree(nullptr) == status && status != cudaErrorMemoryAllocation;
    cudaGetLastError();
    if (is_sticky) gpu_is_lost = true;
    throw CudaError(
        std::string(cudaGetErrorString(status)) + " while " + doing +
        (is_sticky ? " (the GPU stays unusable until this program is started again)" : ""));
}

inline void check_launch() { check(cudaGetLastError(), "launching a kernel"); }

/// An attribute of the GPU that this thread uses.
inline int attribute(cudaDeviceAttr which) {
    int gpu = 0;
    int value = 0;
    check(cudaGetDevice(&gpu), "asking for the GPU");
    check(cudaDeviceGetAttribute(&value, which, gpu), "asking the GPU");
    return value;
}

inline int multiprocessors() { return attribute(cudaDevAttrMultiProcessorCount); }

/// Returns how many blocks of `kernel` can be resident on the GPU at once.
template <class Kernel>
int blocks_that_fit(Kernel kernel, int threads) {
    int each = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0),
          "asking the GPU");
    return each * multiprocessors();
}

/// Launches a cooperative kernel, whose blocks wait for each other. All its blocks must be resident
/// on the GPU at once.
template <class... Arguments>
void launch_cooperative(void (*kernel)(Arguments...), int blocks, int threads, cudaStream_t stream,
                        std::type_identity_t<Arguments>... arguments) {
    if (attribute(cudaDevAttrCooperativeLaunch) == 0) {
        throw CudaError("the GPU or its driver has no cooperative launches, which this tool needs");
    }
    std::array<void*, sizeof...(Arguments)> addresses{static_cast<void*>(&arguments)...};
    check(cudaLaunchCooperativeKernel(kernel, blocks, threads, addresses.data(), 0, stream),
          "launching a kernel");
}

class Stream {
public:
    Stream() {
        cudaStream_t stream = nullptr;
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
        stream_.reset(stream);
    }

    operator cudaStream_t() const { return stream_.get(); }
    void wait() const { check(cudaStreamSynchronize(*this), "running a kernel"); }

private:
    struct Destroy {
        void operator()(cudaStream_t stream) const {
            // After a cancel, work in flight must end before its grids are freed.
            cudaStreamSynchronize(stream);
            cudaStreamDestroy(stream);
        }
    };

    std::unique_ptr<CUstream_st, Destroy> stream_;
};

}  // namespace terracast::cuda
