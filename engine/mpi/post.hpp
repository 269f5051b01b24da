// Messages between ranks. They are polled for, since MPI's waits keep a core busy.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "engine/execution/scheduler.hpp"

namespace terracast::mpi {

inline constexpr int leader_rank = 0;
inline constexpr std::chrono::milliseconds pause{1};

enum class Topic : std::uint8_t {
    letter,  ///< Between any two, with a Packet.
    // To the leader.
    ready,
    warning,
    ended,  ///< A rank's last, with its exit status and its error.
    // From the leader.
    part,
    none_left,
    stop,  ///< The leader's last.
};

struct Message {
    Topic topic = Topic::ready;
    int rank = leader_rank;  ///< The other end.
    std::string text;
    Part part;
    int status = 0;
};

struct Place {
    int rank = 0;
    int size = 1;
    NodeShare seat;
};

/// Starts MPI, for calls from one thread at a time.
Place join(int& count, char**& words);
void leave();

/// It does not wait for a letter to be taken.
void send(const Message& message);
std::optional<Message> receive();

}  // namespace terracast::mpi
