#pragma once

#include <deque>
#include <mutex>
#include <thread>

#include "engine/cli/program.hpp"
#include "engine/mpi/post.hpp"

namespace terracast::mpi {

/// The rank that hands out the parts and writes the outputs. It computes parts too, so a thread of
/// its own answers the others.
class Leader final : public cli::Member {
public:
    explicit Leader(Place place);

    bool leads() const override { return true; }
    int size() const override { return place_.size; }
    int seat() const override { return place_.seat; }
    std::optional<Part> next(Progress& progress) override;
    void offer(const std::vector<Part>& parts) override;
    std::vector<int> finished() const override;
    bool is_stopped() override;
    std::vector<std::string> exchange(std::vector<std::string> warnings) override;

    /// Stops the others and waits for them. Gives the outcome of the whole job.
    cli::Outcome end(cli::Outcome own);

private:
    struct Rank {
        int finished = 0;
        bool has_part = false;
        bool waits = false;
    };

    void serve(const std::stop_token& stop);
    void take(const Message& message);
    static void note_ready(Rank& rank);
    std::optional<Part> hand_to(Rank& rank);

    Place place_;
    mutable std::mutex mutex_;  ///< For all that follows.
    std::vector<Rank> ranks_;
    bool is_offered_ = false;
    std::deque<Part> parts_;
    std::vector<std::string> warnings_;
    std::optional<cli::Outcome> failure_;  ///< The first of another rank.
    int ended_ = 0;
    std::jthread server_;
};

}  // namespace terracast::mpi
