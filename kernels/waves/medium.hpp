// What elastic waves travel through: a section of square cells, whose first row is its top.
#pragma once

#include <array>

#include "kernels/core/grid.hpp"

namespace terracast::kernels::waves {

/// All zeros are a vacuum.
struct Material {
    float vp = 0;       ///< m/s, at the frequency of the run
    float vs = 0;       ///< 0 for a fluid
    float density = 0;  ///< kg/m3
    float q = 0;        ///< The quality factor, or 0 for no losses

    constexpr bool is_void() const { return density == 0; }
    constexpr float slowest() const { return vs > 0 ? vs : vp; }

    /// The share of the moduli that relaxes in a standard linear solid whose relaxation time is
    /// 1 / (2 pi f), so that waves of that frequency decay as exp(-pi f t / q).
    double relaxing() const;

    /// How many times stiffer it is to a sudden load than its speeds say.
    double unrelaxed() const;

    friend constexpr bool operator==(const Material&, const Material&) = default;
};

enum class Edge : std::uint8_t { top, bottom, left, right };

/// What sets the cells, the step and the duration of a run.
struct Speeds {
    double fastest = 0;  ///< Unrelaxed
    double slowest = std::numeric_limits<double>::infinity();
    double slowest_at_surface =
        std::numeric_limits<double>::infinity();  ///< Of the solids beside a vacuum
    double mean_slowness = 0;                     ///< Of each cell's slowest wave
    double greatest_impedance = 0;
    bool has_losses = false;
};

struct Medium {
    Grid<Material> cells;
    double cell_size = 1;           ///< In metres
    std::array<bool, 4> is_free{};  ///< For each Edge. The others absorb.

    bool ends_at(Edge edge) const { return is_free.at(static_cast<std::size_t>(edge)); }
    Window window() const { return cells.view().window(); }

    /// Beyond a free edge there is a vacuum, and beyond another its last cells go on.
    Material at(Cell cell) const {
        const GridView<const Material> all = cells.view();
        if (all.window().contains(cell)) return all[cell];
        if ((cell.row < 0 && ends_at(Edge::top)) ||
            (cell.row >= all.rows && ends_at(Edge::bottom)) ||
            (cell.col < 0 && ends_at(Edge::left)) ||
            (cell.col >= all.cols && ends_at(Edge::right))) {
            return {};
        }
        return all[{std::clamp(cell.col, 0, all.cols - 1), std::clamp(cell.row, 0, all.rows - 1)}];
    }

    /// The share of a cell's mass that the scheme leaves out, near the edge of a step of a slope.
    double share_left_out(Cell cell) const;

    /// The density at the face after a cell, along the rows (axis 0) or down the columns.
    double density_at(Cell cell, int axis) const;

    Speeds speeds() const;
};

/// The longest stable step, less a tenth.
constexpr double longest_step(double cell_size, double fastest) {
    return 0.9 * 0.606 * cell_size / fastest;
}

}  // namespace terracast::kernels::waves
