// Cuts a density's path or sector into pieces. On each piece a point has at most one foot, which is
// its projection onto the path.
#pragma once

#include "kernels/core/grid.hpp"
#include "kernels/risk/distributions.hpp"

namespace terracast::kernels {

/// The boundary of a piece: the line through `at` that is perpendicular to `heading`.
struct Gate {
    Vector2 at;
    Vector2 heading;
};

/// A region of the ground: the points on or past the entry gate and before the exit gate. That is
/// the slab beside a straight leg, the sector of an arc, or the wedge outside a kink. Neighbours
/// share a gate bit for bit, so no rounding can count a point twice or drop it.
struct Piece {
    enum class Kind : std::uint8_t { straight, arc, kink, sector, core };

    Kind kind = Kind::straight;
    Gate entry;
    Gate exit;
    Vector2 heading;   ///< The path's direction at the entry.
    double start = 0;  ///< The s at the entry, in metres.
    double length = 0;
    /// The radius in metres of an arc (negative for a right turn) or of a pad's core.
    double radius = 0;
    /// Multiplies the density at `radius` to give the uniform density in a pad's core.
    double core_factor = 0;
};

/// Returns the centre of a window of cells. Cell (0, 0) lies south-east of the point (0, 0).
constexpr Vector2 centre_of(Window cells, double cell_size) {
    return cell_size * Vector2{cells.col + cells.cols / 2.0, -(cells.row + cells.rows / 2.0)};
}

void add_pieces(const Density& density, const Distributions& distributions, double cell_size,
                std::vector<Piece>& pieces);

/// Returns the singular cells: the cells that contain an arc's centre. The density is infinite
/// there, so they take the mean of their eight neighbours.
std::vector<Cell> singular_cells_of(const Density& density, double cell_size);

}  // namespace terracast::kernels
