#include "kernels/common/cuda.cuh"
#include "kernels/common/device.hpp"

namespace terracast {

namespace {

/// Asking for its attributes shows whether this build has code that the card can run.
__global__ void probe() {}

std::string why_no_card(cudaError_t status) {
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
        return "no NVIDIA driver is installed";
    }
    if (status == cudaErrorInsufficientDriver) {
        return "the NVIDIA driver supports CUDA " + std::to_string(driver / 1000) +
               ", and this build needs CUDA " + std::to_string(CUDART_VERSION / 1000);
    }
    return cudaGetErrorString(status);
}

}  // namespace

std::vector<Card> cuda_cards() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess) throw CudaError(why_no_card(status));

    std::vector<Card> cards;
    for (int index = 0; index < count; ++index) {
        cudaDeviceProp card{};
        cuda::check(cudaGetDeviceProperties(&card, index), "describing the card");
        cards.push_back({index, card.name, 10 * card.major + card.minor, card.totalGlobalMem});
    }
    return cards;
}

std::size_t start_card(int index) {
    const int last = cuda_cards().back().index;
    if (index > last) {
        throw CudaError("the last card is cuda:" + std::to_string(last));
    }
    cuda::check(cudaSetDevice(index), "starting the card");
    cudaFuncAttributes attributes{};
    cuda::check(cudaFuncGetAttributes(&attributes, probe), "loading code for the card");
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    cuda::check(cudaMemGetInfo(&free_bytes, &total_bytes), "asking for the card's free memory");
    return free_bytes;
}

}  // namespace terracast
