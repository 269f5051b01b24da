#include "engine/tools/flow/cell_shape.hpp"

#include <cmath>
#include <numbers>

#include "engine/geodesy/ground_frame.hpp"
#include "engine/geodesy/metric_crs.hpp"

namespace terracast::slide {

namespace {

/// Degrees by which the axes may be off square. A flow's heading errs by as much.
constexpr double most_skew = 5;

std::string warp_command(const Georeference& grid, Cell cell, double side) {
    const bool keeps_crs =
        !grid.crs.is_on_globe() || is_true_to_scale(grid.crs, grid.centre_of(cell));
    return fmt::format(
        "gdalwarp{0} -tr {1} {1} -r bilinear -ot Float32 -dstnodata -9999 dem.tif square.tif",
        keeps_crs ? "" : " -t_srs " + utm_code_at(grid.crs, grid.centre_of(cell)),
        fmt::format(fmt::runtime(side < 10 ? "{:.2g}" : "{:.0f}"), side));
}

CellShape shape_at(Cell cell, const io::HeightReader& dem, Spreading spreading) {
    const GroundFrame frame(dem.georeference(), cell);
    const CellShape sides = sides_of(frame, dem);
    const double width = frame.metric().per_col.length();
    const double height = frame.metric().per_row.length();
    const double side = std::sqrt(frame.metric().cell_area());
    if (std::max(width, height) < 1.005 * side) return {side, side};
    if (spreading == Spreading::slope) return sides;
    throw InputError(
        "{} has cells of {:.3g} by {:.3g} m on the ground, and the published rule needs square "
        "ones. Set `spreading` to slope, or warp it first: {}",
        dem.name(), width, height, warp_command(dem.georeference(), cell, side));
}

}  // namespace

CellShape sides_of(const GroundFrame& frame, const io::HeightReader& dem) {
    const GroundMetric& metric = frame.metric();
    const double width = metric.per_col.length();
    const double height = metric.per_row.length();
    const double sine = std::min(1.0, metric.cell_area() / (width * height));
    const double skew = std::acos(sine) * 180 / std::numbers::pi;
    if (skew <= most_skew) return {width * std::sqrt(sine), height * std::sqrt(sine)};
    throw InputError(
        "The rows and columns of {} are {:.0f} degrees off square on the ground, and a flow "
        "allows {}. Warp it first: {}",
        dem.name(), skew, most_skew,
        warp_command(dem.georeference(), frame.centre().cell, std::sqrt(metric.cell_area())));
}

CellShape cell_shape_of(const io::HeightReader& dem, Spreading spreading) {
    return shape_at(middle_of(dem.georeference().window()), dem, spreading);
}

CellShape cell_shape_at(Window source, CellShape usual, const io::HeightReader& dem,
                        Spreading spreading, const Warn& warn) {
    const CellShape own = shape_at(middle_of(source), dem, spreading);
    const auto difference = [&](double area) { return std::abs(area / own.area() - 1); };
    const GroundFrame corner(dem.georeference(), {source.col, source.row});
    if (const double share = difference(corner.metric().cell_area()); share > 0.01) {
        warn(fmt::format(
            "The cells' area varies by {:.0f}% across `source`, and is taken as one. Run its parts "
            "apart, or warp the DEM to a local projection.",
            100 * share));
    }
    return difference(usual.area()) > 0.001 ? own : usual;
}

}  // namespace terracast::slide
