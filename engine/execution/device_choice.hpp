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
    std::size_t kernel_bytes = 0;  ///< On the host, and as many again on a GPU.
    double cpu_seconds = 0;        ///< Roughly, on one thread.
    std::size_t more_on_gpu = 0;   ///< Bytes.
    /// Those of the least tile, if the job can be split.
    std::optional<std::size_t> least_on_gpu;
    /// That the work can keep busy.
    double most_threads = std::numeric_limits<double>::infinity();
    /// Of a long reading after the plan, during which a GPU can start.
    double reading_seconds = 0;
};

/// The rule of `auto`. A GPU is warm once this process has used it.
bool gpu_pays(const Workload& work, int threads, bool is_warm);

class DeviceChoice {
public:
    /// Refuses text that names no device. Unless it names a GPU, seats share the GPUs out.
    explicit DeviceChoice(const std::string& request, NodeShare seat = {});

    /// Starts a GPU in the background if one is wanted, so that it comes up during the reading.
    void prepare(const Workload& work, int threads);

    /// The same for a better estimate of the time, unless a GPU is starting already.
    void reconsider(const Workload& work, int threads);

    /// Waits for the GPU. One that was asked for by name and cannot do the job is an InputError.
    Device settle(const Warn& warn);

    /// Its share of those on the GPU, once settled.
    std::size_t free_bytes() const { return free_bytes_; }

    /// To the CPU, after the GPU has failed in the work.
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
    std::future<std::pair<int, std::size_t>> starting_;  ///< The GPU, and its free bytes.
};

/// Rounded up.
constexpr std::size_t megabytes(std::size_t bytes) { return (bytes + 999'999) / 1'000'000; }

}  // namespace terracast
