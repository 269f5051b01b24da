#pragma once

#include "engine/mpi/rank.hpp"

namespace terracast::mpi {

/// A rank that asks the leader for one part after another.
class Follower final : public Rank {
public:
    using Rank::Rank;

    std::optional<Part> next(Progress& progress) override;
    bool is_stopped() override;
    std::vector<std::string> exchange(std::vector<std::string> warnings) override;

    /// Tells the leader, and waits for the end of the job.
    void end(const cli::Outcome& outcome);

private:
    void take(Message message) override;

    std::optional<Message> answer_;
    bool stopped_ = false;
};

}  // namespace terracast::mpi
