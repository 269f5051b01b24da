// As many densities as one launch takes, cut into pieces and on the device.
#pragma once

#include <functional>

#include "kernels/core/mirror.hpp"
#include "kernels/risk/tasks.hpp"

namespace terracast::kernels {

/// Turns the crashes of one density into its weights.
using Weigh = std::function<std::vector<Deposit>(std::span<const Crashes>)>;

class Batch {
public:
    /// Takes the first few of `waiting`, each of which is the crashes of one density.
    Batch(const RiskJob& job, std::span<const std::span<const Crashes>> waiting, const Weigh& weigh,
          Device device);

    std::size_t size() const { return lists_.sources.size(); }

    /// With only its lists filled in.
    DepositTask task() const;

private:
    struct Lists {
        std::vector<Source> sources;
        std::vector<Stretch> stretches;
        std::vector<Piece> pieces;
        std::vector<Cell> pivots;
        std::vector<Deposit> deposits;
    };

    static Lists lists_of(const RiskJob& job, std::span<const std::span<const Crashes>> waiting,
                          const Weigh& weigh);

    Lists lists_;
    Mirror<const Source> sources_;
    Mirror<const Stretch> stretches_;
    Mirror<const Piece> pieces_;
    Mirror<const Cell> pivots_;
    Mirror<const Deposit> deposits_;
};

}  // namespace terracast::kernels
