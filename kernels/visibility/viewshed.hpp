// One observer's viewshed, after Franklin, Ray and Mehta 1994.
// docs/details/viewshed.md has the method.
//
// R3 follows a line to every cell, and is exact on the surface of walk-inl.hpp. R2 follows
// lines to the border only, and gives each cell the value of the line that passes closest.
// Lengths are ground metres and angles degrees. The caller validates: nothing is checked here.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

#include "kernels/core/device.hpp"
#include "kernels/core/grid.hpp"
#include "kernels/core/ground_metric.hpp"
#include "kernels/core/progress.hpp"
#include "kernels/rays/bend.hpp"
#include "kernels/visibility/device_dem.hpp"

namespace terracast::kernels {

enum class ViewshedAlgorithm : std::uint8_t { r3, r2 };

namespace verdict {
inline constexpr std::uint8_t hidden = 0;
inline constexpr std::uint8_t seen = 1;
inline constexpr std::uint8_t unknown = 255;  ///< Nodata, or outside the limits.
}  // namespace verdict

/// Limits on which cells are evaluated, tested at their centres. Every limit is inclusive, and
/// ground outside the limits still blocks.
struct ViewLimits {
    double min_distance = 0;
    double max_distance = std::numeric_limits<double>::infinity();
    double azimuth_start = 0;  ///< The sector runs clockwise from here, and may pass north.
    double azimuth_end = 360;  ///< Equal to the start for a full circle.
    double min_pitch = -90;    ///< Vertical angle from the eye to the target's top.
    double max_pitch = 90;

    /// Tolerances, so that rounding does not exclude a cell that lies exactly on a limit.
    static constexpr double angle_slack = 2e-5;
    constexpr double nearest() const { return min_distance * (1 - 2e-7); }
    constexpr double farthest() const { return max_distance * (1 + 2e-7); }

    /// The width of the azimuth sector in degrees, above 0 and up to 360.
    double sector() const {
        const double width = std::fmod(azimuth_end - azimuth_start, 360);
        return width > 0 ? width : width + 360;
    }
};

/// One observer's position and settings, in the cell coordinates of the ground grid.
struct Viewpoint {
    GroundMetric metric;
    Window targets;  ///< The cells that are evaluated.
    Cell observer;
    double eye_height = 0;
    double target_height = 0;
    /// Ground at the distance d is lowered by this times d^2: (1 - refraction) / 2R, at least 0.
    double drop_per_square_metre = 0;
    ViewLimits limits;
    /// R2 aims at the border of the square that reaches this many cells from the observer, or
    /// farther if `targets` does. Fix it, and a cell's value does not depend on `targets`.
    int r2_reach = 0;

    /// The eye's offset from the centre of its cell, up to half a cell each way. R2 needs 0.
    GridOffset offset;
    /// Ground height under the eye. By default, that of the observer's cell.
    std::optional<float> ground;
    float screening = 0;  ///< Screening on the observer's cell, in metres above `ground`.
    Bend bend;            ///< How geodesics curve on the grid. R2 uses it only for the limits.
    /// The most columns and rows that `max_distance` spans. Only the caller uses it.
    GridOffset reach;
    /// The observer's longitude, east of Greenwich. It gives true north for long lines.
    double longitude = 0;
    /// Columns in 360 degrees if the range crosses the seam of a global grid, else 0. Each line
    /// then starts from the nearest wrapped copy of the observer. R2 needs 0.
    int period = 0;
};

/// The output grids, each with the shape of the viewpoint's `targets`. Leave a height grid empty
/// to skip it.
struct ViewshedGrids {
    GridView<std::uint8_t> verdicts;
    /// The least height above each cell that the observer sees.
    GridView<float> required_height;
    /// The least height above the observer's ground that a target on each cell sees. Always by
    /// exact lines: R2's running horizon serves only one end of a line. Nodata for a target within
    /// the screening, which sees nothing.
    GridView<float> source_height;
};

/// The sizes and options of a viewshed, for estimating memory and time before allocating.
struct ViewshedShape {
    Window ground;
    Window targets;
    ViewshedAlgorithm algorithm = ViewshedAlgorithm::r3;
    bool screening = false;
    bool required_height = false;
    bool source_height = false;
    double eye_height = 0;
};

/// Bytes of RAM for inputs, results and working memory. A GPU needs as many again.
std::size_t viewshed_bytes(const ViewshedShape& shape);

/// Estimates the seconds for one CPU thread on hilly ground, for choosing a back end.
double viewshed_cpu_seconds(const ViewshedShape& shape);

/// Computes the viewshed into `grids`. Returns the seconds spent in kernels, without GPU transfers.
double viewshed(const DeviceDem& dem, const Viewpoint& viewpoint, ViewshedAlgorithm algorithm,
                const ViewshedGrids& grids, Progress& progress);

}  // namespace terracast::kernels
