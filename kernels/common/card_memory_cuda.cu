#include "kernels/common/card_memory.hpp"
#include "kernels/common/cuda.cuh"

namespace terracast::cuda {

std::shared_ptr<void> allocate(int card, std::size_t bytes) {
    check(cudaSetDevice(card), "choosing the card");
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocating memory on the card");
    return {memory, cudaFree};
}

void copy(void* to, const void* from, std::size_t bytes) {
    const Stream stream;
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying over the bus");
    stream.wait();
}

void copy_rows(void* to, std::size_t to_stride, const void* from, std::size_t from_stride,
               std::size_t row_bytes, int rows) {
    const Stream stream;
    check(cudaMemcpy2DAsync(to, to_stride, from, from_stride, row_bytes, rows, cudaMemcpyDefault,
                            stream),
          "copying over the bus");
    stream.wait();
}

void clear(void* memory, std::size_t bytes) {
    const Stream stream;
    check(cudaMemsetAsync(memory, 0, bytes, stream), "clearing memory on the card");
    stream.wait();
}

}  // namespace terracast::cuda
