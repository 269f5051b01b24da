#include "kernels/core/device.hpp"
#include "kernels/core/gpu/cudart.hpp"
#include "kernels/core/gpu/widen.hpp"

namespace terracast {

namespace {

[[noreturn]] void explain_no_gpu(cudaError_t status) {
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0 ||
        status == cudaErrorStubLibrary) {
        throw NoGpu("no NVIDIA driver is installed");
    }
    if (status == cudaErrorNoDevice) throw NoGpu(cudaGetErrorString(status));
    if (status == cudaErrorInsufficientDriver) {
        throw CudaError("the NVIDIA driver supports CUDA " + std::to_string(driver / 1000) +
                        ", and this build needs CUDA " + std::to_string(CUDART_VERSION / 1000));
    }
    throw CudaError(cudaGetErrorString(status));
}

}  // namespace

std::vector<Gpu> cuda_gpus() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess) explain_no_gpu(status);

    std::vector<Gpu> gpus;
    for (int index = 0; index < count; ++index) {
        cudaDeviceProp gpu{};
        cuda::check(cudaGetDeviceProperties(&gpu, index), "describing the GPU");
        gpus.push_back({index, gpu.name, 10 * gpu.major + gpu.minor, gpu.totalGlobalMem,
                        std::string(std::begin(gpu.uuid.bytes), std::end(gpu.uuid.bytes))});
    }
    return gpus;
}

std::size_t start_gpu(int index) {
    const std::vector<Gpu> gpus = cuda_gpus();
    const int last = gpus.back().index;
    if (index > last) {
        throw CudaError("the last GPU is cuda:" + std::to_string(last));
    }
    cuda::check(cudaSetDevice(index), "starting the GPU");
    const kernels::WidenKernel probe(kernels::widen_symbol);  // Is there code that it can run?
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    cuda::check(cudaMemGetInfo(&free_bytes, &total_bytes), "asking for the GPU's free memory");
    return free_bytes;
}

}  // namespace terracast
