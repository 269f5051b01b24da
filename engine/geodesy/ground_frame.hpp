// Ground metres, true north and the Earth's curvature around one cell, in any CRS.
//
// The frame is the azimuthal equidistant projection about the cell's centre, on the CRS's own
// ellipsoid (Karney 2013, through GeographicLib). Its derivative there is the grid's metric.
#pragma once

#include <optional>

#include "engine/geodesy/georeference.hpp"
#include "kernels/common/ground_metric.hpp"

namespace terracast {

/// The Gaussian radius of curvature, in metres.
double mean_radius_at(const Ellipsoid& ellipsoid, double latitude);

class GroundFrame {
public:
    GroundFrame(const Georeference& raster, Cell centre);

    /// Far cheaper than a new frame.
    void move_to(Cell centre);

    Cell centre() const { return centre_; }
    const GroundMetric& metric() const { return metric_; }

    /// The ellipsoid's mean radius here; off the globe, the Earth's mean.
    double earth_radius() const { return earth_radius_; }

    /// Along the geodesic between any two places in the raster's CRS. NaN if one is off the globe.
    double metres_between(Coordinates a, Coordinates b) const;

    /// The raster's cells that may lie within that many metres.
    Window window_within(double metres) const;

    /// Warns if, between the centre and the cells of `window` within `metres`, the metric no longer
    /// describes the ground: straight lines leave the geodesic by over a cell, or lengths are wrong
    /// by over a cell and 1%.
    void check_straight_lines(Window window, double metres, const Warn& warn) const;

private:
    /// Where the place that many columns and rows from the centre truly lies.
    std::optional<GroundOffset> true_offset(double cols, double rows) const;
    std::optional<Coordinates> longitude_latitude(double cols, double rows) const;

    Georeference raster_;
    Cell centre_;
    std::optional<Transformation> to_degrees_;
    Ellipsoid ellipsoid_;
    Coordinates centre_degrees_;
    GroundMetric metric_;
    double earth_radius_ = 6'371'008.8;
};

}  // namespace terracast
