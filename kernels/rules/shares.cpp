#include "kernels/rules/shares.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

namespace terracast::kernels::rules {

Shares::Shares(int rows, int reach, Communicator* communicator)
    : communicator_(communicator),
      rows_(rows),
      // The last patch may have a single row.
      thinnest_(divide_up(std::max(reach, 1) - 1, patch_rows) + 1) {
    const std::int64_t patches = divide_up(rows, patch_rows);
    const int count = std::clamp(static_cast<int>(patches) / thinnest_, 1,
                                 communicator != nullptr ? communicator->size() : 1);
    for (int share = 0; share <= count; ++share) {
        bounds_.push_back(static_cast<int>(patches * share / count));
    }
}

Shares Shares::balanced(std::span<const double> seconds) const {
    const auto [least, most] = std::ranges::minmax(seconds);
    if (most <= 1.15 * least) return *this;
    std::vector<double> speeds(count());
    for (int rank = 0; rank < count(); ++rank) {
        // A share that sleeps takes no time, which says nothing of its rank.
        speeds[rank] = patches_of(rank).size() / std::max(seconds[rank], most / 8);
    }
    const double all = std::accumulate(speeds.begin(), speeds.end(), 0.0);
    Shares next = *this;
    double above = 0;
    for (int rank = 1; rank < count(); ++rank) {
        above += speeds[rank - 1];
        // Half of the way, since the work need not be spread evenly within a share.
        const double bound = std::midpoint<double>(bounds_[rank], bounds_.back() * above / all);
        next.bounds_[rank] =
            std::clamp(static_cast<int>(std::lround(bound)), next.bounds_[rank - 1] + thinnest_,
                       bounds_.back() - (count() - rank) * thinnest_);
    }
    return next;
}

std::vector<double> Shares::all_gather(std::span<const double> own, Progress& progress) const {
    if (count() == 1) return {own.begin(), own.end()};
    std::vector<int> halves(2 * own.size());
    std::memcpy(halves.data(), own.data(), own.size_bytes());
    halves = communicator_->all_gather(std::move(halves), progress);
    std::vector<double> all(halves.size() / 2);
    std::memcpy(all.data(), halves.data(), std::span(all).size_bytes());
    return all;
}

}  // namespace terracast::kernels::rules
