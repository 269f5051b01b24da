#pragma once

#include <tbb/task_arena.h>

#include <atomic>
#include <functional>
#include <future>

#include "engine/awaited.hpp"

namespace terracast {

/// Runs one read at a time on a background thread. A read that is never taken is cancelled.
template <class T>
class ReadAhead {
public:
    explicit ReadAhead(int threads) : arena_(threads) {}
    ReadAhead(const ReadAhead&) = delete;
    ReadAhead& operator=(const ReadAhead&) = delete;
    ReadAhead(ReadAhead&&) = delete;
    ReadAhead& operator=(ReadAhead&&) = delete;
    ~ReadAhead() { wanted_ = false; }

    void start(std::function<T(Progress&)> read) {
        result_ = std::async(std::launch::async, [this, read = std::move(read)] {
            Progress until_unwanted([&](double) { return wanted_.load(); });
            return arena_.execute([&] { return read(until_unwanted); });
        });
    }

    T take(Progress& progress) { return awaited(result_, progress); }

private:
    tbb::task_arena arena_;
    std::atomic<bool> wanted_ = true;
    std::future<T> result_;  ///< Declared last, so that destruction waits for the read first.
};

}  // namespace terracast
