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
/// A worker could hold one of oneTBB's locks at the fork. Both processes start new ones when
/// needed. It does nothing while another thread runs a tool.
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
