// Points as an input: a layer, or a list.
#pragma once

#include <string>
#include <vector>

#include "engine/errors.hpp"
#include "engine/geodesy/georeference.hpp"

namespace terracast {

struct PointsInput {
    std::string path;           ///< Any vector layer, or a table with x and y or lon and lat;
    std::vector<Point> points;  ///< or these, all in one CRS.

    explicit operator bool() const { return !path.empty() || !points.empty(); }
};

namespace io {

struct PlacedPoint {
    int number = 0;    ///< Its place in the input, from 1.
    std::string name;  ///< From a field such as "name", or else the number.
    Cell cell;
};

/// The points that lie in part of a DEM. The others are left out, and named in a warning.
class PlacedPoints {
public:
    PlacedPoints(const PointsInput& input, std::string parameter, const Georeference& dem,
                 Window within, Warn warn);

    const std::vector<PlacedPoint>& all() const { return points_; }
    const std::vector<std::string>& files() const { return files_; }
    Window enclosing_window() const;

    /// Leaves out those on nodata. `heights` is that window of the DEM.
    void keep_on_ground(GridView<const float> heights, Window window);

private:
    /// None left is an InputError.
    void report(const std::vector<std::string>& left_out, std::string_view why) const;

    std::string parameter_;
    Warn warn_;
    std::vector<PlacedPoint> points_;
    std::vector<std::string> files_;
};

}  // namespace io

}  // namespace terracast
