// A Gaussian whose sigma is in ground metres, and so has its own shape in each cell.
#pragma once

#include "engine/io/input_context.hpp"
#include "engine/io/raster/read/padding.hpp"
#include "engine/tools/filters/scale_map.hpp"
#include "kernels/filters/convolve.hpp"

namespace terracast::filters {

/// The range of a Gaussian's sigma, in cells.
inline constexpr double least_sigma = 0.2;
inline constexpr double greatest_sigma = 250;

class GroundGaussian {
public:
    /// The grids behind kernels::GaussianShapes.
    struct Shapes {
        Grid<float> sigma_cols;
        Grid<float> sigma_rows;
        Grid<float> shear;

        kernels::GaussianShapes view() const {
            return {sigma_cols.view(), sigma_rows.view(), shear.view()};
        }
    };

    /// Refuses a sigma that is too large, or too small to have an effect. Warns if it is so
    /// large that the map's scale changes much within it.
    GroundGaussian(double metres, const Georeference& grid, Window results,
                   const io::InputContext& context);

    kernels::GaussianReach reach() const { return reach_; }

    /// `window` may wrap around the raster, with the Edges::period. Not thread-safe.
    Shapes shapes_in(Window window, int period, Progress& progress);

private:
    void check_distortion(Window results, const Warn& warn);

    double metres_;
    Window raster_;
    ScaleMap scales_;
    kernels::GaussianReach reach_;
};

}  // namespace terracast::filters
