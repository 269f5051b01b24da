#include "engine/fork.hpp"

#include <tbb/global_control.h>

#include <atomic>

#if __has_include(<pthread.h>) && !defined(_WIN32)
#include <pthread.h>
#endif

namespace terracast {

namespace {

std::atomic<bool> forked = false;

#if __has_include(<pthread.h>) && !defined(_WIN32)
/// Joins oneTBB's worker threads before a fork, since one could be holding a lock. Both processes
/// start new workers when needed. Does nothing while another thread runs a tool.
void join_workers() {
    tbb::task_scheduler_handle scheduler{tbb::attach{}};
    tbb::finalize(scheduler, std::nothrow);
}

[[maybe_unused]] const int registered =
    pthread_atfork(join_workers, nullptr, [] { forked = true; });
#endif

}  // namespace

bool is_forked_child() { return forked; }

}  // namespace terracast
