#pragma once

#include <chrono>
#include <future>

#include "kernels/core/progress.hpp"

namespace terracast {

/// Waits for `future` and returns its value, polling for cancellation meanwhile.
template <class T>
T awaited(std::future<T>& future, Progress& progress) {
    while (future.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) {
        progress.poll();
    }
    return future.get();
}

}  // namespace terracast
