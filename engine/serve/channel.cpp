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
        if (request.contains("cancel")) {
            cancelled_ = received;
        } else {
            ++received;
            requests_.emplace(std::in_place, std::move(request));
        }
    }
    cancelled_ = std::numeric_limits<std::int64_t>::max();
    requests_.emplace();
}

std::optional<Json> Channel::next() {
    std::optional<Json> request;
    requests_.pop(request);
    ++taken_;
    return request;
}

void Channel::send(const Json& message, std::span<const std::byte> bytes) const {
    // A write fails only when the client has gone, which the reader notices.
    const std::string line = message.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
    std::fwrite(line.data(), 1, line.size(), pipes_.out);
    if (!bytes.empty()) std::fwrite(bytes.data(), 1, bytes.size(), pipes_.out);
    std::fflush(pipes_.out);
}

}  // namespace terracast::serve
