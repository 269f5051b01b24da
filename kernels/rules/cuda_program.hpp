// A Program that the driver has compiled for this thread's GPU.
#pragma once

#include <future>
#include <map>
#include <mutex>

#include "kernels/core/device.hpp"
#include "kernels/core/progress.hpp"
#include "kernels/rules/ptx.hpp"

namespace terracast::kernels::rules {

/// Returns what keeps a program off a GPU, or nothing.
std::string gpu_obstacle(const Program& program);

/// About what the driver takes to compile a program, to plan with.
inline double seconds_to_compile(const Program& program) {
    return 0.015 + 5e-4 * program.operations();
}

/// Keeps a run's kernels, so that each program is compiled once however many tiles there are.
/// Thread-safe. The driver cannot be stopped while it compiles, so each program has a thread of its
/// own, which a cancelled run leaves behind.
class KernelCache {
public:
    /// Begins to compile, unless that has been done. A program must outlive the cache, and always
    /// have the same `uses`.
    void prepare(const Program& program, std::span<const Use> uses, Device device);

    /// Waits for a program that was prepared.
    cuda::UntypedKernel kernel_for(const Program& program, Progress& progress);

private:
    std::mutex mutex_;
    std::map<const Program*, std::shared_future<cuda::UntypedKernel>> kernels_;
};

/// Where a result goes. Each address is that of the first cell.
struct Target {
    const double* old_values = nullptr;
    double* new_values = nullptr;
};

class CudaProgram {
public:
    CudaProgram(const Program& program, cuda::UntypedKernel kernel);

    /// The thread blocks that keep a launch well under a second on the slowest GPUs.
    int blocks_per_launch() const { return blocks_per_launch_; }

    /// Sets what the next launches run on. Of `rest`, only what `bindings` lacks is used.
    void bind(const Bindings& bindings, std::span<const Target> targets, PtxArguments rest);

    void launch(int first_block, int count, const cuda::Stream& stream);

private:
    cuda::UntypedKernel kernel_;
    std::vector<Argument> arguments_;
    int blocks_per_launch_;
    PtxArguments fixed_;
    std::vector<std::uint64_t> parameter_;
};

}  // namespace terracast::kernels::rules
