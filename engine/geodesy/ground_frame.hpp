// Ground metres, true north and the Earth's curvature around one place, in any CRS.
//
// The frame is the azimuthal equidistant projection about that place, on the CRS's own
// ellipsoid (Karney 2013, through GeographicLib). Its derivative there is the grid's metric.
#pragma once

#include <optional>

#include "engine/geodesy/georeference.hpp"
#include "kernels/core/ground_metric.hpp"
#include "kernels/rays/bend.hpp"

namespace terracast {

/// The Gaussian radius of curvature, in metres.
double mean_radius_at(const Ellipsoid& ellipsoid, double latitude);

class GroundFrame {
public:
    /// It must be moved to a place before it is used.
    explicit GroundFrame(const Georeference& raster);
    GroundFrame(const Georeference& raster, Cell cell);

    /// Far cheaper than a new frame. A place that is off the globe is an InputError, or else false.
    void move_to(Position centre);
    bool try_to_move_to(Position centre);

    Position centre() const { return centre_; }
    /// Its longitude and latitude, if the raster is on the globe.
    Coordinates degrees() const { return centre_degrees_; }
    double longitude() const { return centre_degrees_.x + prime_meridian_; }  ///< From Greenwich.
    const GroundMetric& metric() const { return metric_; }

    /// The ellipsoid's mean radius here; off the globe, the Earth's mean.
    double earth_radius() const { return earth_radius_; }

    /// Along the geodesic between any two places in the raster's CRS. NaN if one is off the globe.
    double metres_between(Coordinates a, Coordinates b) const;

    /// It takes 16 geodesics to find.
    kernels::Bend bend() const;

    /// Where the geodesic from the centre is after that many metres. None if the CRS has no place
    /// for it. Only for a raster on the globe.
    std::optional<Coordinates> coordinates_towards(double azimuth, double metres) const;

    /// How many columns and rows at most the geodesics of that length reach. `own` is its bend().
    GridOffset reach_of(double metres, const kernels::Bend& own) const;

    /// For lines that stay straight. Warns if, between the centre and the cells of `window` within
    /// `metres`, the metric no longer describes the ground: straight lines leave the geodesic by
    /// over a cell, or lengths are wrong by over a cell and 1%.
    void check_straight_lines(Window window, double metres, const Warn& warn) const;

private:
    /// Whether opposite sides of the raster lie near each other on the globe without repeating, as
    /// on a world map. A short line may then leave one side and end at the other.
    bool is_cut() const;

    /// Where the place that many columns and rows from the centre truly lies.
    std::optional<GroundOffset> true_offset(double cols, double rows) const;
    std::optional<Coordinates> longitude_latitude(double cols, double rows) const;

    Georeference raster_;
    Position centre_;
    std::optional<Transformation> to_degrees_;
    mutable std::optional<Transformation> to_map_;  ///< Made when first needed, which is seldom.
    Ellipsoid ellipsoid_;
    double prime_meridian_ = 0;
    mutable std::optional<bool> is_cut_;
    Coordinates centre_degrees_;
    GroundMetric metric_;
    double earth_radius_ = 6'371'008.8;
};

}  // namespace terracast
