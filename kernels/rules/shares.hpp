// Which rows of an automaton each rank computes. The shares follow the ranks' measured speeds.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/communicator.hpp"
#include "kernels/core/span.hpp"
#include "kernels/rules/bindings.hpp"

namespace terracast::kernels::rules {

class Shares {
public:
    /// Starts with even shares. There are fewer than ranks if they would be thinner than `reach`.
    Shares(int rows, int reach, Communicator* communicator);

    int count() const { return static_cast<int>(bounds_.size()) - 1; }
    int rank() const { return communicator_ != nullptr ? communicator_->rank() : 0; }
    Communicator& communicator() const { return *communicator_; }

    /// A rank's rows of patches, and of cells.
    Span patches_of(int rank) const { return {bounds_[rank], bounds_[rank + 1]}; }
    Span rows_of(int rank) const {
        return {bounds_[rank] * patch_rows, std::min(bounds_[rank + 1] * patch_rows, rows_)};
    }

    /// Returns shares that would take more nearly the same time, given the seconds that each rank
    /// took for its own. They are unchanged if the gain would be small.
    Shares balanced(std::span<const double> seconds) const;

    /// Returns every rank's numbers, one rank after another.
    std::vector<double> all_gather(std::span<const double> own, Progress& progress) const;

    friend bool operator==(const Shares&, const Shares&) = default;

private:
    Communicator* communicator_;
    int rows_;
    int thinnest_;  ///< In patches.
    std::vector<int> bounds_;
};

}  // namespace terracast::kernels::rules
