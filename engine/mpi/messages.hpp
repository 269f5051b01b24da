// Messages between ranks. They are polled for, since MPI's waits keep a core busy.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "engine/execution/scheduler.hpp"

namespace terracast::mpi {

inline constexpr int root_rank = 0;
inline constexpr std::chrono::milliseconds pause{1};

enum class Topic : std::uint8_t {
    cells,  ///< An automaton's halo, sent between any two ranks.
    // To the root rank.
    ready,
    warning,
    ended,  ///< A rank's last message, with its exit status and its error.
    // From the root rank.
    part,
    none_left,
    stop,  ///< The root rank's last message.
};

struct Message {
    Topic topic = Topic::ready;
    int rank = root_rank;  ///< The destination when sending, the source when received.
    std::string text;
    Part part;
    int status = 0;
};

struct Membership {
    int rank = 0;
    int size = 1;
    NodeShare node_share;
};

/// Starts MPI, for calls from one thread at a time.
Membership join(int& count, char**& words);
void leave();

/// Sends a message. Topic::cells is sent without blocking.
void send(const Message& message);
std::optional<Message> receive();

}  // namespace terracast::mpi
