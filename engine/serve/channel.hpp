// The pipes of `terracast serve`: a line of JSON for each message.
#pragma once

#include <tbb/concurrent_queue.h>

#include <atomic>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <thread>

#include "engine/system/system.hpp"

namespace terracast::serve {

using Json = nlohmann::ordered_json;

/// A thread of its own reads the requests, so that a cancel arrives while a tool runs.
class Channel {
public:
    explicit Channel(Pipes pipes);

    /// Waits for a request. Returns nothing once the input has closed. A line that is no JSON comes
    /// as a discarded value.
    std::optional<Json> next();

    /// True if the request last taken was cancelled, or the input has closed.
    bool is_cancelled() const { return cancelled_ >= taken_; }

    /// Waits until the client has either let the request last taken proceed, or cancelled it.
    void await_answer() const;

    /// Sends a message, and then any raw bytes that it announces.
    void send(const Json& message, std::span<const std::byte> bytes = {}) const;

private:
    void read_requests();

    Pipes pipes_;
    tbb::concurrent_bounded_queue<std::optional<Json>> requests_;
    std::int64_t taken_ = 0;
    /// Requests up to this number are cancelled. So a cancel that comes too late spares the next.
    std::atomic<std::int64_t> cancelled_ = 0;
    /// Requests up to this number were cancelled, or may proceed.
    std::atomic<std::int64_t> answered_ = 0;
    std::jthread reader_;
};

}  // namespace terracast::serve
