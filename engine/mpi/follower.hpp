#pragma once

#include "engine/cli/program.hpp"
#include "engine/mpi/post.hpp"

namespace terracast::mpi {

/// A rank that asks the leader for one part after another.
class Follower final : public cli::Member {
public:
    explicit Follower(Place place) : place_(place) {}

    bool leads() const override { return false; }
    int size() const override { return place_.size; }
    int seat() const override { return place_.seat; }
    std::optional<Part> next(Progress& progress) override;
    bool is_stopped() override;
    std::vector<std::string> exchange(std::vector<std::string> warnings) override;

    /// Tells the leader, and waits for the end of the job.
    void end(const cli::Outcome& outcome);

private:
    Place place_;
    std::optional<Message> answer_;
    bool stopped_ = false;
};

}  // namespace terracast::mpi
