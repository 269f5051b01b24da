// Progress reports and cancelling, for work on many threads.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <thread>

#include "kernels/core/api.hpp"

namespace terracast {

class TERRACAST_API Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("Cancelled.") {}
};

/// Counts finished work from any thread, but reports only on the thread that constructed it: Python
/// and QGIS notice Ctrl-C on no other.
class Progress {
public:
    /// A callback that receives the fraction done, 0 to 1. Returning false cancels.
    using Report = std::function<bool(double)>;

    Progress() = default;
    explicit Progress(Report report,
                      std::chrono::milliseconds interval = std::chrono::milliseconds(50))
        : report_(std::move(report)), interval_(interval) {}

    /// Starts a stage of work that fills the progress bar from the fraction `from` to `to`.
    void enter_stage(double from, double to);

    /// Says how many units the stage has. Call it before the workers start.
    void expect(std::int64_t units);

    /// Like expect(), for work of unknown length: the stage is half done after `units`, and then
    /// advances ever more slowly.
    void expect_about(std::int64_t units);

    /// Counts `units` as done. Throws Cancelled, on every thread, once the callback
    /// has returned false.
    void advance(std::int64_t units = 1);

    /// Checks for cancellation without counting any work.
    void poll() { advance(0); }

private:
    using Clock = std::chrono::steady_clock;

    void report();

    Report report_;
    std::chrono::milliseconds interval_{};
    std::thread::id reporter_ = std::this_thread::get_id();
    Clock::time_point next_report_;
    double from_ = 0;
    double to_ = 1;
    std::int64_t expected_ = 1;
    bool is_open_ended_ = false;
    std::atomic<std::int64_t> done_ = 0;
    std::atomic<bool> cancelled_ = false;
};

}  // namespace terracast
