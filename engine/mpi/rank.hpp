#pragma once

#include <deque>
#include <mutex>

#include "engine/cli/program.hpp"
#include "engine/mpi/post.hpp"

namespace terracast::mpi {

/// What the leader and its followers share: their place, and their letters.
class Rank : public cli::Member {
public:
    explicit Rank(Place place) : place_(place), letters_(place.size) {}

    int rank() const final { return place_.rank; }
    int size() const final { return place_.size; }
    NodeShare seat() const final { return place_.seat; }
    void send(int to, const Packet& packet) final;
    Packet receive(int from, Progress& progress) final;

protected:
    /// For MPI, and for all that messages change.
    std::unique_lock<std::mutex> lock() const { return std::unique_lock(mutex_); }

    /// Under the lock. Keeps the letters that have come, and takes the other messages.
    void collect();
    virtual void take(Message message) = 0;

private:
    std::optional<Packet> letter_from(int rank);

    Place place_;
    mutable std::mutex mutex_;
    std::vector<std::deque<std::string>> letters_;  ///< By their senders.
};

}  // namespace terracast::mpi
