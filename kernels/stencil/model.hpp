// What a model gives the stencil layer. docs/stencil.md explains it, with an example.
//
//   using Real             float or double
//   Planes planes          how many planes of each kind it has
//   step_at(clock)         returns the constants of a step, whose type lists the `stages`
//   sum_units              for each of its sums, the whole numbers that make up 1
//   cuda::Symbol kernel    which TERRACAST_STENCIL_KERNEL defines
//   conclude(clock, totals)   sets the next step's length, or ends the run
//
// Its *-inl.hpp has apply(Stage<n>, step, patch) for each stage, and then finish(step, patch).
#pragma once

#include <array>
#include <cstdint>

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/grid.hpp"
#include "kernels/core/span.hpp"

namespace terracast::kernels::stencil {

/// The side of a tile, which sleeps or steps as one.
inline constexpr int side = 16;
inline constexpr int tile_cells = side * side;

/// A patch is a tile with a halo. Its cells are numbered row by row, and vectors run on from one
/// row into the next, so a plane has room for the widest vector at its end.
inline constexpr int halo = 2;
inline constexpr int patch_side = side + 2 * halo;
inline constexpr int patch_cells = patch_side * patch_side;
inline constexpr int patch_stride = patch_cells + 16;

/// Returns the cells of a patch in the tile's rows, and in so many more above and below.
constexpr Span rows_with(int above, int below) {
    return {(halo - above) * patch_side, (halo + side + below) * patch_side};
}

/// Converts a cell's number in its tile to that in the patch.
constexpr int in_patch(int cell) { return (cell / side + halo) * patch_side + cell % side + halo; }

struct Planes {
    int ground = 0;   ///< They never change, and all runs share them.
    int stepped = 0;  ///< The state that neighbours read. It is 0 outside the grid.
    int kept = 0;     ///< State that only its own cell reads, such as a peak.
    int working = 0;  ///< The planes of a patch, of which the first are the stepped ones.
    int report = 0;   ///< The working plane at which those of Report begin.

    /// A tile stores the stepped planes twice, for even and for odd steps.
    constexpr int stored() const { return 2 * stepped + kept; }
    constexpr int of_step(int step) const { return step % 2 * stepped; }
    constexpr int first_kept() const { return 2 * stepped; }
};

/// What finish() says of each cell. No value may be nodata.
enum Report : std::uint8_t {
    rate,      ///< The greatest is passed on, to set the next step. Infinity is a fault.
    activity,  ///< Above 0 if the cell or its neighbours may change in the next step.
    first_sum,
};

/// The reports of a run's cells in one step. Sums are whole numbers, so that the order of the tiles
/// changes no bit.
struct Totals {
    std::array<std::int64_t, 4> sums{};
    std::int64_t fault = 0;  ///< 1 + the number of a cell with an infinite rate, if there is any.
    float rate = 0;
    int active_tiles = 0;

    constexpr void include(const Totals& other) {
        for (std::size_t index = 0; index < sums.size(); ++index) sums[index] += other.sums[index];
        fault = std::max(fault, other.fault);
        rate = std::max(rate, other.rate);
        active_tiles += other.active_tiles;
    }
};

struct Clock {
    static constexpr int running = 0;
    static constexpr int faulty = -1;

    double time = 0;
    double last_dt = 0;
    double dt = 0;  ///< Of the next step
    int step = 0;
    int ending = running;           ///< A model numbers its own endings from 1.
    std::array<double, 8> tally{};  ///< The model's own numbers, such as sums over time.
};

}  // namespace terracast::kernels::stencil
