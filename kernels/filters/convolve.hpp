// Convolution of a grid with a matrix of weights, in single precision.
//
// The result is the sum of w(i, j) a(row + i, col + j), with the matrix as it is typed and not
// flipped. A matrix with no negative weight can leave out cells, and be divided by the weight of
// the rest (normalised convolution; Knutsson and Westin 1993). One with a negative weight cannot:
// it gives nodata wherever it meets any, and takes Edge::shrink as Edge::nearest.
//
// Taps are added in a fixed order, so every back end with fused multiply-add gives the same bits.
#pragma once

#include <vector>

#include "kernels/core/device.hpp"
#include "kernels/core/edges.hpp"
#include "kernels/core/grid.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::kernels {

/// A Gaussian's shape in each cell. Nodata marks a cell that has none, and so no result.
struct GaussianShapes {
    GridView<const float> sigma_cols;  ///< Along the row
    GridView<const float> sigma_rows;  ///< Along the line from row to row
    GridView<const float> shear;       ///< The columns that this line moves with each row
};

/// Where such Gaussians end, at the latest.
struct GaussianReach {
    Cell steps;     ///< Along the row, and along the line
    int shift = 0;  ///< The columns that the line may move
};

struct Convolution {
    enum class Form : std::uint8_t {
        matrix,
        /// `weights` is one row, none of it negative, and the matrix is its outer product with
        /// itself.
        separable,
        /// `weights` is square and gives the x gradient. Turned anticlockwise it gives the y
        /// gradient, and the result is the length of both.
        gradient,
        /// There are no `weights`. Each cell has a Gaussian of its own, within `reach`.
        gaussian,
    };

    std::vector<float> weights;  ///< Row by row. The numbers of rows and of columns are odd.
    int cols = 1;
    Form form = Form::matrix;
    bool normalise = true;  ///< Whether to divide by the sum of the weights, unless that is 0.
    Edge edge = Edge::shrink;
    Holes holes = Holes::ignore;
    int passes = 1;
    bool joins_sides = false;  ///< Whether the rows wrap around whatever `edge` is.
    GaussianReach reach{};

    int rows() const { return static_cast<int>(weights.size()) / cols; }

    /// The columns and rows that one pass reads on each side of a cell.
    Cell radius() const;

    /// The cells that one pass reads for each result.
    std::int64_t taps() const;

    bool is_separable() const { return form == Form::separable || form == Form::gaussian; }

    /// The grids that convolve() allocates on the device, besides copies of its arguments.
    int working_grids() const { return (is_separable() ? 2 : 0) + (passes > 1 ? 1 : 0); }

    bool has_negative_weight() const;
};

/// The results, which have the input's shape. The two gradients are optional, and for
/// Form::gradient.
struct Convolved {
    GridView<float> values;
    GridView<float> gradient_x;  ///< Positive if values rise towards later columns.
    GridView<float> gradient_y;  ///< Positive if values rise towards the first row.
};

/// Advances `progress` by one for each cell and pass. Form::gaussian needs `shapes`.
void convolve(const Convolution& convolution, GridView<const float> cells, const Convolved& results,
              Device device, Progress& progress, const GaussianShapes& shapes = {});

}  // namespace terracast::kernels
