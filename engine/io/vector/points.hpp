// Points as an input: a layer, or a list.
#pragma once

#include <string>
#include <vector>

#include "engine/errors.hpp"
#include "engine/geodesy/georeference.hpp"
#include "engine/io/table/read_table.hpp"

namespace terracast {

struct PointsInput {
    std::string path;           ///< Any vector layer, or a table with x and y, lon and lat, or WKT.
    std::vector<Point> points;  ///< Points given directly, all in one CRS, instead of `path`.

    explicit operator bool() const { return !path.empty() || !points.empty(); }
};

namespace io {

/// The most points in an input. A Float32 raster holds each point's number exactly.
inline constexpr int max_points = 10'000'000;

/// Returns the rows of a list, or else those of the file, and finds the field that names them.
InputTable table_of_points(const PointsInput& input, const std::string& parameter,
                           const std::function<InputTable()>& read_file);

struct PlacedPoint {
    int number = 0;    ///< The point's position in the input, from 1.
    int feature = 0;   ///< The index of its row in the InputTable.
    std::string name;  ///< The value of a field such as "name", or else the number.
    Coordinates at;    ///< The coordinates in the DEM's CRS.
    Cell cell;
    GridOffset offset;  ///< The offset from the centre of `cell`.
};

/// A list for a message, which counts all its items and names the first few.
class NameList {
public:
    void add(const std::string& name);
    void add_unnamed() { ++count_; }

    int count() const { return count_; }
    const std::string& names() const { return names_; }

    /// Warns that these points of a parameter were left out, or throws InputError if none is kept.
    void report(std::size_t kept, std::string_view parameter, std::string_view why,
                const Warn& warn) const;

private:
    int count_ = 0;
    int named_ = 0;
    std::string names_;
};

/// The points that lie in part of a DEM. The others are left out, and named in a warning.
class PlacedPoints {
public:
    /// Reads the points. With a `spacing` in ground metres, each line is sampled from its start.
    PlacedPoints(const PointsInput& input, std::string parameter, const Georeference& dem,
                 Window within, const InputContext& context, std::optional<double> spacing = {});

    const std::string& parameter() const { return parameter_; }
    const std::vector<PlacedPoint>& all() const { return points_; }

    /// The features' attributes. Points given as a list have none.
    const InputTable& input_table() const { return input_table_; }

    Window enclosing_window() const;

    /// Returns the indices in all() of the points within `window`.
    std::vector<int> indices_in(Window window) const;

    void move(std::size_t index, Position to, const Georeference& dem);

    /// Drops the points on nodata. `heights` has one height for each point.
    void keep_on_ground(std::span<const float> heights);

private:
    std::string parameter_;
    Warn warn_;
    InputTable input_table_;
    std::vector<PlacedPoint> points_;
};

}  // namespace io

}  // namespace terracast
