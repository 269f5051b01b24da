#include "engine/geodesy/ground_frame.hpp"

#include <GeographicLib/AzimuthalEquidistant.hpp>
#include <GeographicLib/Ellipsoid.hpp>
#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/geodesy/bend_fit.hpp"
#include "engine/geodesy/longitude.hpp"
#include "engine/geodesy/seam.hpp"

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
        prime_meridian_ = raster.crs.prime_meridian();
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
    // On a pole that the grid draws as a whole row, columns have no width. So the frame moves
    // off it, by a ten-thousandth of a row.
    centre.offset.rows += centre.cell.row > 0 ? -1e-4 : 1e-4;
    if (try_to_move_to(centre)) return;
    throw InputError(
        "The raster's coordinates, {}, do not fit its CRS. Assign the right one with `crs`.",
        raster_.describe());
}

bool GroundFrame::try_to_move_to(Position centre) {
    centre_ = centre;
    if (!to_degrees_) return true;
    const std::optional<Coordinates> degrees = longitude_latitude(0, 0);
    if (!degrees) return false;
    centre_degrees_ = *degrees;

    const auto across_centre = [&](double cols, double rows) {
        // The shorter step is for a place within a quarter of a row of a pole.
        for (const double step : {0.25, 1e-5}) {
            const std::optional<GroundOffset> ahead = true_offset(step * cols, step * rows);
            const std::optional<GroundOffset> behind = true_offset(-step * cols, -step * rows);
            if (!ahead || !behind) continue;
            return GroundOffset{(ahead->east - behind->east) / (2 * step),
                                (ahead->north - behind->north) / (2 * step)};
        }
        return GroundOffset{};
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

std::optional<Coordinates> GroundFrame::coordinates_towards(double azimuth, double metres) const {
    if (!to_map_) to_map_.emplace(raster_.crs.longitude_latitude(), raster_.crs);
    Coordinates degrees;
    GeographicLib::Geodesic(ellipsoid_.equatorial_radius, ellipsoid_.flattening)
        .Direct(centre_degrees_.y, centre_degrees_.x, azimuth, metres, degrees.y, degrees.x);
    std::optional<Coordinates> at = (*to_map_)(degrees);
    if (at && raster_.crs.is_geographic()) {
        at->x += turns_between(at->x, raster_.centre_of(middle_of(raster_.window())).x);
    }
    return at;
}

bool GroundFrame::is_cut() const {
    if (!to_degrees_) return false;
    if (is_cut_) return *is_cut_;
    // If so, the geodesic between the ends of a line across the raster's middle is far shorter than
    // the sum of the line's parts.
    const auto comes_round = [&](double cols, double rows) {
        const auto at = [&](double share) {
            return raster_.transform.to_map(raster_.cols / 2.0 + share * cols,
                                            raster_.rows / 2.0 + share * rows);
        };
        double sum = 0;
        for (const double share : {-0.48, -0.24, 0.0, 0.24}) {
            sum += metres_between(at(share), at(share + 0.24));
        }
        return metres_between(at(-0.48), at(0.48)) < sum / 2;
    };
    return is_cut_.emplace((comes_round(raster_.cols, 0) && period_of(raster_) == 0) ||
                           comes_round(0, raster_.rows));
}

GridOffset GroundFrame::reach_of(double metres, const kernels::Bend& own) const {
    if (std::isinf(metres) || (metres <= own.bounded_metres && !is_cut())) {
        return own.reach_of(metres, metric_);
    }
    constexpr double unbounded = std::numeric_limits<double>::infinity();
    if (metres > earth_radius_) return {unbounded, unbounded};

    // A circle reaches farthest on its edge, unless a pole or the map's cut lies within it.
    const Coordinates centre = raster_.transform.to_grid(raster_.coordinates_of(centre_));
    GridOffset reach;
    for (const double share : {1.0, 0.75, 0.5, 0.25}) {
        const int azimuths = share == 1 ? 120 : 12;
        for (int index = 0; index < azimuths; ++index) {
            const auto at = coordinates_towards(360.0 * index / azimuths, share * metres);
            if (!at) return {unbounded, unbounded};
            const Coordinates place = raster_.transform.to_grid(*at);
            reach = {std::max(reach.cols, std::abs(place.x - centre.x)),
                     std::max(reach.rows, std::abs(place.y - centre.y))};
        }
    }
    constexpr double between_samples = 1.03;
    return {between_samples * reach.cols, between_samples * reach.rows};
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
