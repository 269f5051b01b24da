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
    /// Creates a frame with no centre. Call move_to() before using it.
    explicit GroundFrame(const Georeference& raster);
    GroundFrame(const Georeference& raster, Cell cell);

    /// Re-centres the frame, which is far cheaper than making a new one. For a place off the globe,
    /// move_to() throws an InputError and try_to_move_to() returns false.
    void move_to(Position centre);
    bool try_to_move_to(Position centre);

    Position centre() const { return centre_; }
    /// Returns the centre's longitude and latitude, if the raster is on the globe.
    Coordinates degrees() const { return centre_degrees_; }
    double longitude() const { return centre_degrees_.x + prime_meridian_; }  ///< From Greenwich.
    const GroundMetric& metric() const { return metric_; }

    /// Returns the ellipsoid's mean radius at the centre in metres, or the Earth's mean radius if
    /// the raster is not on the globe.
    double earth_radius() const { return earth_radius_; }

    /// Returns the geodesic distance between two points in the raster's CRS, or NaN if one is off
    /// the globe.
    double metres_between(Coordinates a, Coordinates b) const;

    /// Returns the true ground offset, by geodesic, of the point `cols` and `rows` from the centre.
    /// The raster must be on the globe.
    std::optional<GroundOffset> true_offset(double cols, double rows) const;

    /// Fits the series for how geodesics from the centre bend on the grid. Costs 16 geodesics.
    kernels::Bend bend() const;

    /// Returns the map coordinates `metres` along the geodesic that leaves the centre at `azimuth`,
    /// or nothing if the CRS cannot represent them. The raster must be on the globe.
    std::optional<Coordinates> coordinates_towards(double azimuth, double metres) const;

    /// Returns the most columns and rows that geodesics of length `metres` from the centre reach.
    /// `own` is this frame's bend().
    GridOffset reach_of(double metres, const kernels::Bend& own) const;

    /// Checks that straight grid lines can stand for geodesics from the centre to the cells of
    /// `window` within `metres`. Warns if they leave the geodesic by over a cell, or if their
    /// lengths are wrong by over a cell and 1%.
    void check_straight_lines(Window window, double metres, const Warn& warn) const;

private:
    /// Whether opposite sides of the raster lie near each other on the globe without repeating, as
    /// on a world map. A short line may then leave one side and end at the other.
    bool is_cut() const;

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
