// A batch: as many densities as one kernel launch takes, cut into pieces and copied to the device.
#pragma once

#include <functional>

#include "kernels/core/mirror.hpp"
#include "kernels/risk/tasks.hpp"

namespace terracast::kernels {

/// Turns the crashes of one density into the weights with which it is added to the planes.
using Weigh = std::function<std::vector<Deposit>(std::span<const Crashes>)>;

class Batch {
public:
    /// Takes as many leading items of `waiting` as fit. Each item is the crashes of one density.
    Batch(const RiskJob& job, std::span<const std::span<const Crashes>> waiting, const Weigh& weigh,
          Device device);

    std::size_t size() const { return lists_.sources.size(); }

    /// Returns a DepositTask with only the batch's lists set. The caller fills in the rest.
    DepositTask task() const;

private:
    struct Lists {
        std::vector<Source> sources;
        std::vector<PieceGroup> groups;
        std::vector<Piece> pieces;
        std::vector<Cell> singular_cells;
        std::vector<Deposit> deposits;
    };

    static Lists lists_of(const RiskJob& job, std::span<const std::span<const Crashes>> waiting,
                          const Weigh& weigh);

    Lists lists_;
    Mirror<const Source> sources_;
    Mirror<const PieceGroup> groups_;
    Mirror<const Piece> pieces_;
    Mirror<const Cell> singular_cells_;
    Mirror<const Deposit> deposits_;
};

}  // namespace terracast::kernels
