#include "kernels/core/gpu/cudart.hpp"

#include <map>
#include <mutex>

#include "kernels/core/device.hpp"
#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/gpu/gpu_fault.hpp"

namespace terracast::cuda {

namespace {

/// An attribute of the GPU that this thread uses.
int attribute(cudaDeviceAttr which) {
    int gpu = 0;
    int value = 0;
    check(cudaGetDevice(&gpu), "asking for the GPU");
    check(cudaDeviceGetAttribute(&value, which, gpu), "asking the GPU");
    return value;
}

/// Like check(), for a call that may be the first to need a fatbin's code for this GPU.
void check_code(cudaError_t status) {
    if (status == cudaErrorUnsupportedPtxVersion) {
        throw CudaError(
            "the NVIDIA driver is too old to compile this build's code for the GPU, which needs "
            "one for CUDA " +
            std::to_string(CUDART_VERSION / 1000) + "." +
            std::to_string(CUDART_VERSION / 10 % 100));
    }
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
        throw CudaError("this build has no code for a GPU of compute capability " +
                        std::to_string(attribute(cudaDevAttrComputeCapabilityMajor)) + "." +
                        std::to_string(attribute(cudaDevAttrComputeCapabilityMinor)));
    }
    check(status, "loading code for the GPU");
}

cudaLibrary_t load(const void* code) {
    cudaLibrary_t library = nullptr;
    check_code(cudaLibraryLoadData(&library, code, nullptr, nullptr, 0, nullptr, nullptr, 0));
    return library;
}

cudaLibrary_t library_of(const Fatbin* fatbin) {
    static std::mutex mutex;
    static std::map<const Fatbin*, cudaLibrary_t> loaded;
    const std::scoped_lock lock(mutex);
    cudaLibrary_t& library = loaded[fatbin];
    if (library == nullptr) library = load(fatbin->code);
    return library;
}

cudaKernel_t kernel_in(cudaLibrary_t library, const char* name) {
    cudaKernel_t kernel = nullptr;
    check_code(cudaLibraryGetKernel(&kernel, library, name));
    // Loading is lazy, and this makes it happen.
    cudaFuncAttributes attributes{};
    check_code(cudaFuncGetAttributes(&attributes, kernel));
    return kernel;
}

cudaStream_t raw(const Stream& stream) { return static_cast<cudaStream_t>(stream.handle()); }

}  // namespace

void check(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // Clears the error, unless it has broken the context.
    const bool is_sticky = cudaFree(nullptr) == status && status != cudaErrorMemoryAllocation;
    cudaGetLastError();
    if (is_sticky) gpu_is_lost = true;
    throw CudaError(
        std::string(cudaGetErrorString(status)) + " while " + doing +
        (is_sticky ? " (the GPU stays unusable until this program is started again)" : ""));
}

int multiprocessors() { return attribute(cudaDevAttrMultiProcessorCount); }

Stream::Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    handle_.reset(stream, [](cudaStream_t ended) {
        cudaStreamSynchronize(ended);
        cudaStreamDestroy(ended);
    });
}

Stream Stream::of_this_thread() { return Stream({std::shared_ptr<void>(), cudaStreamPerThread}); }

void Stream::wait() const { check(cudaStreamSynchronize(raw(*this)), "running a kernel"); }

UntypedKernel::UntypedKernel(Symbol symbol, std::string_view variant)
    : handle_(
          kernel_in(library_of(symbol.fatbin), std::string(symbol.name).append(variant).c_str())) {}

UntypedKernel::UntypedKernel(const std::string& ptx, const char* name)
    : library_(load(ptx.c_str()), cudaLibraryUnload),
      handle_(kernel_in(static_cast<cudaLibrary_t>(library_.get()), name)) {}

void UntypedKernel::launch(int blocks, Threads threads, const Stream& stream,
                           void** arguments) const {
    check(cudaLaunchKernel(handle_, dim3(blocks), dim3(threads.x, threads.y, threads.z), arguments,
                           0, raw(stream)),
          "launching a kernel");
}

void UntypedKernel::launch_cooperative(int blocks, int threads, const Stream& stream,
                                       void** arguments) const {
    if (attribute(cudaDevAttrCooperativeLaunch) == 0) {
        throw CudaError("the GPU or its driver has no cooperative launches, which this tool needs");
    }
    check(cudaLaunchCooperativeKernel(handle_, dim3(blocks), dim3(threads), arguments, 0,
                                      raw(stream)),
          "launching a kernel");
}

int UntypedKernel::blocks_that_fit(int threads) const {
    int each = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, handle_, threads, 0),
          "asking the GPU");
    return each * multiprocessors();
}

}  // namespace terracast::cuda
