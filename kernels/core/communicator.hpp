#pragma once

#include "kernels/core/packet.hpp"
#include "kernels/core/progress.hpp"

namespace terracast {

/// Passes messages between the ranks (processes) that run one job. Each rank has its own instance.
class Communicator {
public:
    Communicator() = default;
    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;
    Communicator(Communicator&&) = delete;
    Communicator& operator=(Communicator&&) = delete;
    virtual ~Communicator() = default;

    /// Returns this process's rank, counted from 0.
    virtual int rank() const = 0;
    virtual int size() const = 0;

    /// Sends a packet of up to 1 GB to rank `to`, without waiting for it to be received.
    virtual void send(int to, const Packet& packet) = 0;

    /// Blocks until the next packet from rank `from` arrives, and returns it.
    virtual Packet receive(int from, Progress& progress) = 0;
};

}  // namespace terracast
