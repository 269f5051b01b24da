// Turns the `device` parameter into a back end that works.
#pragma once

#include <cstddef>
#include <future>
#include <limits>
#include <string>

#include "engine/errors.hpp"
#include "engine/execution/scheduler.hpp"
#include "kernels/core/device.hpp"

namespace terracast {

struct Workload {
    std::size_t kernel_bytes = 0;  ///< Bytes of RAM, and as many again on a GPU.
    double cpu_seconds = 0;        ///< Estimated time on one thread.
    std::size_t more_on_gpu = 0;   ///< Extra bytes needed only on a GPU.
    /// GPU bytes, if fewer will do: for the smallest tile, or because some grids stay in RAM.
    std::optional<std::size_t> least_on_gpu;
    /// The most CPU threads that the work can keep busy.
    double most_threads = std::numeric_limits<double>::infinity();
    /// Duration of any long read after the plan, during which a GPU can start.
    double reading_seconds = 0;
    /// What a GPU takes however fast it is: to compile a rule, and to launch each of its steps.
    double gpu_seconds = 0;
    /// If not empty, what keeps the job off a GPU. It begins a sentence.
    std::string gpu_obstacle;
};

/// The rule for `auto`: true if a GPU is expected to be faster than the CPU. `is_warm` means that
/// this process has already used the GPU.
bool gpu_pays(const Workload& work, int threads, bool is_warm);

class DeviceChoice {
public:
    /// Throws an InputError if `request` names no device. Unless it gives a GPU's index, the
    /// processes on a node are spread over its GPUs.
    explicit DeviceChoice(const std::string& request, NodeShare node_share = {});

    /// Starts a GPU in the background if one is wanted, so that it comes up during the reading.
    /// Throws an InputError if one was requested for work that has a `gpu_obstacle`.
    void prepare(const Workload& work, int threads);

    /// Decides again with a better estimate of the time, unless a GPU is already starting.
    void reconsider(const Workload& work, int threads);

    /// Waits for the GPU to start, and returns the device to use. Throws an InputError if a GPU was
    /// requested explicitly and cannot do the job.
    Device settle(const Warn& warn);

    /// This process's share of the GPU's free memory. Valid after settle().
    std::size_t free_bytes() const { return free_bytes_; }

    /// True if the job may restart on the CPU after the GPU fails during the work.
    bool may_fall_back() const { return automatic_ && may_begin_again_; }
    void forbid_fall_back() { may_begin_again_ = false; }

private:
    bool automatic_ = false;
    bool may_begin_again_ = true;
    Device device_;
    std::size_t needed_bytes_ = 0;
    NodeShare seat_;
    bool names_a_gpu_ = false;
    std::size_t free_bytes_ = 0;
    std::future<std::pair<int, std::size_t>> starting_;  ///< The GPU's index and free bytes.
};

/// Converts bytes to MB, rounding up.
constexpr std::size_t megabytes(std::size_t bytes) { return (bytes + 999'999) / 1'000'000; }

}  // namespace terracast
