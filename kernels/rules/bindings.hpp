#pragma once

#include <span>

#include "kernels/rules/plane.hpp"

namespace terracast::kernels::rules {

/// Patches are the unit of sleeping, of totals and of shares.
inline constexpr int patch_cols = 128;
inline constexpr int patch_rows = 8;

/// What a program's sources stand for.
struct Bindings {
    PlaneShape shape;
    /// `col` and `row` count around this, where the shape reaches beyond a raster that wraps.
    Window raster{0, 0, 1, 1};
    std::span<const Plane> planes;
    double step = 0;
    double key = 0;  ///< Stands for the seed and the member in `random()`.
    std::span<const double> totals;

    Tiling patches() const { return {shape.cells, patch_cols, patch_rows}; }
};

}  // namespace terracast::kernels::rules
