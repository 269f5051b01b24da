#pragma once

#include <atomic>

namespace terracast {

/// Set after a fault, such as a timeout, from which CUDA recovers only in a new process.
inline std::atomic<bool> gpu_is_lost = false;

}  // namespace terracast
