#pragma once

#include "engine/mpi/rank.hpp"

namespace terracast::mpi {

/// A rank other than the root. It asks the root rank for one part after another.
class WorkerRank final : public Rank {
public:
    using Rank::Rank;

    std::optional<Part> next(Progress& progress) override;
    bool is_stopped() override;
    std::vector<std::string> exchange(std::vector<std::string> warnings) override;

    /// Reports this rank's outcome to the root rank, and waits for the job to end.
    void end(const cli::Outcome& outcome);

private:
    void take(Message message) override;

    std::optional<Message> answer_;
    bool stopped_ = false;
};

}  // namespace terracast::mpi
