#include "engine/geodesy/ground_frame.hpp"

#include <GeographicLib/AzimuthalEquidistant.hpp>
#include <GeographicLib/Ellipsoid.hpp>
#include <algorithm>
#include <cmath>

#include "engine/geodesy/bend_fit.hpp"

namespace terracast {

double mean_radius_at(const Ellipsoid& ellipsoid, double latitude) {
    const GeographicLib::Ellipsoid figure(ellipsoid.equatorial_radius, ellipsoid.flattening);
    return std::sqrt(figure.MeridionalCurvatureRadius(latitude) *
                     figure.TransverseCurvatureRadius(latitude));
}

GroundFrame::GroundFrame(const Georeference& raster) : raster_(raster) {
    if (raster.crs.is_on_globe()) {
        to_degrees_.emplace(raster.crs, raster.crs.longitude_latitude());
        ellipsoid_ = raster.crs.ellipsoid();
    } else {
        const double unit = raster.crs.horizontal_unit().metres;
        const GeoTransform& map = raster.transform;
        metric_ = {{unit * map.x_per_col, unit * map.y_per_col},
                   {unit * map.x_per_row, unit * map.y_per_row}};
    }
}

GroundFrame::GroundFrame(const Georeference& raster, Cell cell) : GroundFrame(raster) {
    move_to({cell});
}

void GroundFrame::move_to(Position centre) {
    if (try_to_move_to(centre)) return;
    throw InputError(
        "The raster's coordinates, {}, do not fit its CRS or lie on a pole. Assign the right "
        "CRS with `crs`, or warp the raster to a local projection.",
        raster_.describe());
}

bool GroundFrame::try_to_move_to(Position centre) {
    centre_ = centre;
    if (!to_degrees_) return true;
    const std::optional<Coordinates> degrees = longitude_latitude(0, 0);
    if (!degrees) return false;
    centre_degrees_ = *degrees;

    const auto across_centre = [&](double cols, double rows) {
        const std::optional<GroundOffset> ahead = true_offset(cols / 4, rows / 4);
        const std::optional<GroundOffset> behind = true_offset(-cols / 4, -rows / 4);
        if (!ahead || !behind) return GroundOffset{};
        return GroundOffset{2 * (ahead->east - behind->east), 2 * (ahead->north - behind->north)};
    };
    metric_ = {across_centre(1, 0), across_centre(0, 1)};
    earth_radius_ = mean_radius_at(ellipsoid_, degrees->y);
    return metric_.cell_area() > 0;
}

std::optional<Coordinates> GroundFrame::longitude_latitude(double cols, double rows) const {
    if (!to_degrees_) return std::nullopt;
    const std::optional<Coordinates> degrees = (*to_degrees_)(raster_.coordinates_of(
        {centre_.cell, {centre_.offset.cols + cols, centre_.offset.rows + rows}}));
    return degrees && std::abs(degrees->y) <= 90 ? degrees : std::nullopt;
}

std::optional<GroundOffset> GroundFrame::true_offset(double cols, double rows) const {
    const std::optional<Coordinates> degrees = longitude_latitude(cols, rows);
    if (!degrees) return std::nullopt;
    const GeographicLib::Geodesic geodesic(ellipsoid_.equatorial_radius, ellipsoid_.flattening);
    GroundOffset offset;
    GeographicLib::AzimuthalEquidistant(geodesic).Forward(
        centre_degrees_.y, centre_degrees_.x, degrees->y, degrees->x, offset.east, offset.north);
    return offset;
}

double GroundFrame::metres_between(Coordinates a, Coordinates b) const {
    if (!to_degrees_) {
        const Coordinates from = raster_.transform.to_grid(a);
        const Coordinates to = raster_.transform.to_grid(b);
        return metric_.offset(to.x - from.x, to.y - from.y).length();
    }
    const std::optional<Coordinates> from = (*to_degrees_)(a);
    const std::optional<Coordinates> to = (*to_degrees_)(b);
    double metres = std::nan("");
    if (from && to) {
        GeographicLib::Geodesic(ellipsoid_.equatorial_radius, ellipsoid_.flattening)
            .Inverse(from->y, from->x, to->y, to->x, metres);
    }
    return metres;
}

kernels::Bend GroundFrame::bend() const {
    if (!to_degrees_) return {};
    return fit_bend(metric_, [&](GridOffset way) { return true_offset(way.cols, way.rows); });
}

double GroundFrame::longest_line_to(Window window) const {
    double longest = 0;
    for (const int col : {window.col, window.end_col() - 1}) {
        for (const int row : {window.row, window.end_row() - 1}) {
            longest = std::max(
                longest, metric_.offset(col - centre_.cell.col, row - centre_.cell.row).length());
        }
    }
    return longest;
}

void GroundFrame::refuse_lines_past_a_pole(Window window, double metres) const {
    constexpr double near_a_pole = 50'000;  // Bend::valid_metres about a degree from a pole.
    const double valid = bend().valid_metres;
    if (valid > near_a_pole || std::min(longest_line_to(window), metres) <= valid) return;
    throw InputError(
        "An observer is so near a pole that lines of over {:.3g} km cannot be followed in this "
        "CRS. Warp the DEM to a polar stereographic one, such as EPSG:3031 or EPSG:3413.",
        valid / 1000);
}

void GroundFrame::check_geodesics(Window window, double metres, const Warn& warn) const {
    const double cell = std::min(metric_.per_col.length(), metric_.per_row.length());
    const double valid = bend().valid_metres;
    // The length at which the error that bend.hpp states is one cell.
    const double trusted =
        std::min(valid, std::pow(30 * cell * std::pow(valid / greatest_valid_turn, 3), 0.25));
    if (std::min(longest_line_to(window), metres) <= trusted) return;
    warn(fmt::format(
        "In this CRS, lines of over {:.0f} km may stray from the geodesic by more than a cell, so "
        "results beyond that may be wrong. If they matter, warp the DEM to a local projection, or "
        "else set `max_distance`.",
        trusted / 1000));
}

void GroundFrame::check_straight_lines(Window window, double metres, const Warn& warn) const {
    const double cell = std::min(metric_.per_col.length(), metric_.per_row.length());
    double aside = 0;
    double length_error = 0;  // as a share
    const auto try_line = [&](double cols, double rows) {
        const double assumed = std::min(metric_.offset(cols, rows).length(), metres);
        if (assumed < cell) return;
        const double share = assumed / metric_.offset(cols, rows).length();
        const std::optional<GroundOffset> end = true_offset(share * cols, share * rows);
        const std::optional<GroundOffset> middle = true_offset(share * cols / 2, share * rows / 2);
        if (!end || !middle) return;
        // Geodesics from the centre are straight in this frame.
        aside = std::max(
            aside, std::abs(middle->east * end->north - middle->north * end->east) / end->length());
        const double error = std::abs(assumed - end->length());
        if (error > cell) length_error = std::max(length_error, error / end->length());
    };

    constexpr int samples = 8;
    for (int i = 0; i <= samples; ++i) {
        for (int j = 0; j <= samples; ++j) {
            try_line(window.col - centre_.cell.col + (window.cols - 1.0) * i / samples,
                     window.row - centre_.cell.row + (window.rows - 1.0) * j / samples);
        }
    }
    if (aside <= cell && length_error <= 0.01) return;
    warn(fmt::format(
        "Over this range, the straight lines of r2 stray up to {:.0f} m ({:.1f} cells) from the "
        "true sight lines, and their lengths are off by up to {:.1f}%. Set `algorithm` to r3 "
        "or a shorter `max_distance`, or warp the DEM to a local projection such as UTM.",
        aside, aside / cell, 100 * length_error));
}

}  // namespace terracast
