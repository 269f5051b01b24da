#include "kernels/core/cuda.cuh"
#include "kernels/core/gpu_memory.hpp"
#include "kernels/core/stopwatch.hpp"
#include "tests/benchmarks/ceilings.hpp"
#include "tests/benchmarks/measure.hpp"

namespace terracast::test {

namespace {

constexpr int repeats = 4096;

template <class T>
__global__ void multiply_and_add(T factor, T* sink) {
    std::array<T, chains> sums;
    for (int chain = 0; chain < chains; ++chain) sums[chain] = static_cast<T>(chain + threadIdx.x);
#pragma unroll 64
    for (int repeat = 0; repeat < repeats; ++repeat) {
        for (T& sum : sums) sum = fma(sum, factor, factor);
    }
    for (const T sum : sums) {
        if (sum < 0) *sink = sum;
    }
}

template <class Work>
double seconds_of(Work work) {
    return measure({0},
                   [&] {
                       const Stopwatch stopwatch;
                       work();
                       return stopwatch.seconds();
                   })
        .seconds;
}

template <class T>
double operations_per_second(void* sink) {
    constexpr int threads = 256;
    const int blocks = 128 * cuda::multiprocessors();
    const cuda::Stream stream;
    return 1.0 * blocks * threads * chains * repeats / seconds_of([&] {
               multiply_and_add<<<blocks, threads, 0, stream>>>(T{0.999}, static_cast<T*>(sink));
               stream.wait();
           });
}

}  // namespace

Ceilings ceilings_of_gpu() {
    const auto from = cuda::allocate(0, copied_bytes);
    const auto to = cuda::allocate(0, copied_bytes);
    return {
        2.0 * copied_bytes / seconds_of([&] { cuda::copy(to.get(), from.get(), copied_bytes); }),
        operations_per_second<float>(to.get()), operations_per_second<double>(to.get())};
}

}  // namespace terracast::test
