#pragma once

#include "kernels/core/packet.hpp"
#include "kernels/core/progress.hpp"

namespace terracast {

/// Processes that run the same job and write to each other, as one of them sees it.
class Communicator {
public:
    Communicator() = default;
    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;
    Communicator(Communicator&&) = delete;
    Communicator& operator=(Communicator&&) = delete;
    virtual ~Communicator() = default;

    /// This one's number, from 0.
    virtual int rank() const = 0;
    virtual int size() const = 0;

    /// Of up to 1 GB. It does not wait for the other to take it.
    virtual void send(int to, const Packet& packet) = 0;

    /// Waits for that one's next.
    virtual Packet receive(int from, Progress& progress) = 0;
};

}  // namespace terracast
