// The back ends that this machine has.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace terracast {

/// Where a kernel runs: on a GPU, or else on the CPU in the caller's oneTBB arena.
struct Device {
    std::optional<int> gpu;

    std::string name() const { return gpu ? "cuda:" + std::to_string(*gpu) : "cpu"; }
};

class CudaError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown when the machine or the build has no GPU at all, which needs no warning.
class NoGpu : public CudaError {
public:
    using CudaError::CudaError;
};

struct Gpu {
    int index = 0;
    std::string name;
    int compute_capability = 0;  ///< 90 for 9.0
    std::size_t memory_bytes = 0;
    std::string uuid;  ///< The GPU's 16-byte identifier, the same in every process.
};

/// Lists the GPUs. If there is none, throws a CudaError that says why.
std::vector<Gpu> cuda_gpus();

/// Starts the GPU's context, which takes about 0.3 s the first time, and gives its free bytes.
std::size_t start_gpu(int index);

/// The SIMD instruction set that the CPU kernels will use, such as "AVX2".
std::string cpu_instruction_set();

}  // namespace terracast
