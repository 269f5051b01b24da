#include "engine/serve/channel.hpp"

#include <limits>
#include <string>

namespace terracast::serve {

Channel::Channel(Pipes pipes) : pipes_(pipes), reader_([this] { read_requests(); }) {}

void Channel::read_requests() {
    std::int64_t received = 0;
    std::string line;
    for (int byte = 0; (byte = std::fgetc(pipes_.in)) != EOF;) {
        line += static_cast<char>(byte);
        if (byte != '\n') continue;
        Json request = Json::parse(line, nullptr, /*allow_exceptions=*/false);
        line.clear();
        if (request.contains("cancel") || request.contains("proceed")) {
            if (request.contains("cancel")) cancelled_ = received;
            answered_ = received;
            answered_.notify_one();
        } else {
            ++received;
            requests_.emplace(std::in_place, std::move(request));
        }
    }
    answered_ = cancelled_ = std::numeric_limits<std::int64_t>::max();
    answered_.notify_one();
    requests_.emplace();
}

std::optional<Json> Channel::next() {
    std::optional<Json> request;
    requests_.pop(request);
    ++taken_;
    return request;
}

void Channel::await_answer() const {
    for (std::int64_t seen = answered_; seen < taken_; seen = answered_) answered_.wait(seen);
}

void Channel::send(const Json& message, std::span<const std::byte> bytes) const {
    // A write fails only when the client has gone, which the reader notices.
    const std::string line = message.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
    std::fwrite(line.data(), 1, line.size(), pipes_.out);
    if (!bytes.empty()) std::fwrite(bytes.data(), 1, bytes.size(), pipes_.out);
    std::fflush(pipes_.out);
}

}  // namespace terracast::serve
