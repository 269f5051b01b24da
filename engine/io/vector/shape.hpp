// A feature's geometry, for code that does not call GDAL.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/geodesy/crs.hpp"

class OGRGeometry;
class OGRCoordinateTransformation;

namespace terracast::io {

struct Vertex {
    Coordinates at;
    std::optional<Coordinates> via;  ///< A point of the circular arc that leads here.
};

/// A point is a line of one vertex.
using Line = std::vector<Vertex>;

/// Copies share the geometry.
class Shape {
public:
    Shape() = default;

    /// Takes it over. Null or empty gives no shape.
    explicit Shape(OGRGeometry* geometry);

    static Shape point(Coordinates at);
    static Shape line(Coordinates from, Coordinates to);

    /// No shape, if the text is not WKT.
    static Shape from_wkt(const std::string& text);

    explicit operator bool() const { return geometry_ != nullptr; }
    const OGRGeometry& geometry() const { return *geometry_; }

    /// 0 for points, 1 for lines and 2 for polygons.
    int dimension() const;

    /// Its points, its lines or its rings.
    std::vector<Line> lines() const;

    /// Whether every coordinate is a number of a size that a map can have.
    bool has_sound_vertices() const;

    /// In short chords, which follow its arcs and keep its course in another CRS.
    Shape in_short_chords() const;

    /// In degrees: each line and ring moved by whole turns, to lie as near to it as it can.
    Shape near_longitude(double longitude) const;

    Bounds bounds() const;
    std::string wkt() const;

    /// Valid polygons with straight sides, or no shape if it has no area.
    Shape as_valid_polygons() const;

    /// Of valid polygons: the part that lies outside the other, or no shape.
    Shape without(const Shape& other) const;

    /// In the square of its CRS's unit.
    double area() const;

    /// m2 on the ellipsoid of its CRS.
    double geodesic_area(const Crs& crs) const;

private:
    std::shared_ptr<const OGRGeometry> geometry_;
};

/// Some of a line's points, from which it strays by no more than `tolerance` (Douglas and Peucker).
std::vector<Coordinates> simplified(const std::vector<Coordinates>& points, double tolerance);

/// Takes shapes to another CRS. Unless both are on the globe, their coordinates are taken to match.
class Reprojection {
public:
    Reprojection(const Crs& from, const Crs& to);

    /// No shape, if it lies outside the domain of either. Lines run on across the antimeridian.
    Shape operator()(const Shape& shape) const;

private:
    std::shared_ptr<OGRCoordinateTransformation> transformation_;
    Crs from_;
    Crs to_;
};

}  // namespace terracast::io
