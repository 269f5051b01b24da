#include "kernels/core/gpu/cudart.hpp"
#include "kernels/core/gpu/gpu_memory.hpp"
#include "kernels/core/gpu/widen.hpp"
#include "kernels/core/grid.hpp"

namespace terracast::cuda {

namespace {

void wait_for(cudaError_t status, const char* doing) {
    check(status, doing);
    check(cudaStreamSynchronize(cudaStreamPerThread), doing);
}

}  // namespace

void use(int gpu) { check(cudaSetDevice(gpu), "choosing the GPU"); }

std::shared_ptr<void> allocate(int gpu, std::size_t bytes) {
    use(gpu);
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocating memory on the GPU");
    return {memory, cudaFree};
}

std::shared_ptr<void> allocate_pinned(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable), "pinning memory for transfers");
    return {memory, cudaFreeHost};
}

void copy(void* to, const void* from, std::size_t bytes) {
    wait_for(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread),
             "copying to or from the GPU");
}

void copy_rows(void* to, std::size_t to_stride, const void* from, std::size_t from_stride,
               std::size_t row_bytes, int rows) {
    wait_for(cudaMemcpy2DAsync(to, to_stride, from, from_stride, row_bytes, rows, cudaMemcpyDefault,
                               cudaStreamPerThread),
             "copying to or from the GPU");
}

void copy_widened(float* to, std::span<const std::int16_t> from) {
    constexpr int threads = 256;
    const int blocks = divide_up(static_cast<int>(from.size()), threads);
    const Stream stream = Stream::of_this_thread();
    kernels::WidenKernel(kernels::widen_symbol).launch(blocks, {threads}, stream, to, from);
    stream.wait();
}

void clear(void* memory, std::size_t bytes) {
    wait_for(cudaMemsetAsync(memory, 0, bytes, cudaStreamPerThread), "clearing memory on the GPU");
}

}  // namespace terracast::cuda
