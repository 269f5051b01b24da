// Cuts a density's frame into pieces, each of which gives a point at most one foot.
#pragma once

#include "kernels/core/grid.hpp"
#include "kernels/risk/law.hpp"

namespace terracast::kernels {

/// The line through `at` that is square to `heading`.
struct Gate {
    Place at;
    Place heading;
};

/// It holds the points that are on or past its entry and before its exit. That is the slab beside
/// a straight leg, the sector of an arc, or the wedge outside a kink. Neighbours share a gate bit
/// for bit, so no rounding can count a point twice or drop it.
struct Piece {
    enum class Kind : std::uint8_t { straight, arc, kink, sector, core };

    Kind kind = Kind::straight;
    Gate entry;
    Gate exit;
    Place heading;     ///< At the entry.
    double start = 0;  ///< The s there.
    double length = 0;
    double radius = 0;       ///< An arc's, negative to the right; or that of a pad's core.
    double core_factor = 0;  ///< Turns the law's value at that radius into the core's density.
};

/// Cell (0, 0) lies south-east of the place (0, 0).
constexpr Place centre_of(Window cells, double cell_size) {
    return cell_size * Place{cells.col + cells.cols / 2.0, -(cells.row + cells.rows / 2.0)};
}

void add_pieces(const Density& density, const Law& law, double cell_size,
                std::vector<Piece>& pieces);

/// The cells that have an arc's centre inside them. The density is infinite there, so they take
/// the mean of their eight neighbours.
std::vector<Cell> pivots_of(const Density& density, double cell_size);

}  // namespace terracast::kernels
