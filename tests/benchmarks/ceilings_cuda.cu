#include <array>

#include "tests/benchmarks/ceilings.hpp"

namespace terracast::test {

template <class T>
__device__ void multiply_and_add(T factor, T* sink) {
    std::array<T, chains> sums;
    for (int chain = 0; chain < chains; ++chain) sums[chain] = static_cast<T>(chain + threadIdx.x);
#pragma unroll 64
    for (int repeat = 0; repeat < repeats_on_gpu; ++repeat) {
        for (T& sum : sums) sum = fma(sum, factor, factor);
    }
    for (const T sum : sums) {
        if (sum < 0) *sink = sum;
    }
}

extern "C" __global__ void add_floats(float factor, float* sink) { multiply_and_add(factor, sink); }

extern "C" __global__ void add_doubles(double factor, double* sink) {
    multiply_and_add(factor, sink);
}

}  // namespace terracast::test
