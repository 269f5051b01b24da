#pragma once

#include <deque>
#include <mutex>

#include "engine/cli/program.hpp"
#include "engine/mpi/messages.hpp"

namespace terracast::mpi {

/// The base of RootRank and WorkerRank: a rank's place in the job, and its exchange of Packets.
class Rank : public cli::Member {
public:
    explicit Rank(Place place) : place_(place), letters_(place.size) {}

    int rank() const final { return place_.rank; }
    int size() const final { return place_.size; }
    NodeShare node_share() const final { return place_.node_share; }
    void send(int to, const Packet& packet) final;
    Packet receive(int from, Progress& progress) final;

protected:
    /// Takes the lock that guards MPI calls and all state that messages change.
    std::unique_lock<std::mutex> lock() const { return std::unique_lock(mutex_); }

    /// Receives all pending messages: queues the Packets, and passes the rest to take(). Call with
    /// the lock held.
    void collect();
    virtual void take(Message message) = 0;

private:
    std::optional<Packet> letter_from(int rank);

    Place place_;
    mutable std::mutex mutex_;
    std::vector<std::deque<std::string>> letters_;  ///< Received Packets, by sending rank.
};

}  // namespace terracast::mpi
