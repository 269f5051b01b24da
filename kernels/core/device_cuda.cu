#include "kernels/core/cuda.cuh"
#include "kernels/core/device.hpp"

namespace terracast {

namespace {

/// Asking for its attributes shows whether this build has code that the card can run.
__global__ void probe() {}

[[noreturn]] void explain_no_card(cudaError_t status) {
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

void check_code_for(const Card& card) {
    cudaFuncAttributes attributes{};
    const cudaError_t status = cudaFuncGetAttributes(&attributes, probe);
    if (status == cudaErrorUnsupportedPtxVersion) {
        throw CudaError("the NVIDIA driver is too old to compile this build's code for the " +
                        card.name + ", which needs one for CUDA " +
                        std::to_string(CUDART_VERSION / 1000) + "." +
                        std::to_string(CUDART_VERSION / 10 % 100));
    }
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
        throw CudaError("this build has no code for the " + card.name + ", of compute capability " +
                        std::to_string(card.compute_capability / 10) + "." +
                        std::to_string(card.compute_capability % 10));
    }
    cuda::check(status, "loading code for the card");
}

}  // namespace

std::vector<Card> cuda_cards() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess) explain_no_card(status);

    std::vector<Card> cards;
    for (int index = 0; index < count; ++index) {
        cudaDeviceProp card{};
        cuda::check(cudaGetDeviceProperties(&card, index), "describing the card");
        cards.push_back({index, card.name, 10 * card.major + card.minor, card.totalGlobalMem,
                         std::string(std::begin(card.uuid.bytes), std::end(card.uuid.bytes))});
    }
    return cards;
}

std::size_t start_card(int index) {
    const std::vector<Card> cards = cuda_cards();
    const int last = cards.back().index;
    if (index > last) {
        throw CudaError("the last card is cuda:" + std::to_string(last));
    }
    cuda::check(cudaSetDevice(index), "starting the card");
    check_code_for(cards.at(index));
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    cuda::check(cudaMemGetInfo(&free_bytes, &total_bytes), "asking for the card's free memory");
    return free_bytes;
}

}  // namespace terracast
