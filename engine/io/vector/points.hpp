// Points as an input: a layer, or a list.
#pragma once

#include <string>
#include <vector>

#include "engine/errors.hpp"
#include "engine/geodesy/georeference.hpp"
#include "engine/io/table/read_table.hpp"

namespace terracast {

struct PointsInput {
    std::string path;           ///< Any vector layer, or a table with x and y, lon and lat, or WKT;
    std::vector<Point> points;  ///< or these, all in one CRS.

    explicit operator bool() const { return !path.empty() || !points.empty(); }
};

namespace io {

/// Rasters of floats hold the number of each exactly.
inline constexpr int max_points = 10'000'000;

struct PlacedPoint {
    int number = 0;    ///< Its place among the input's points, from 1.
    int feature = 0;   ///< The index of its row in the sheet.
    std::string name;  ///< From a field such as "name", or else the number.
    Coordinates at;    ///< In the DEM's CRS.
    Cell cell;
    GridOffset offset;  ///< From that cell's centre.
};

/// For a message: counts them all, and names the first few.
class NameList {
public:
    void add(const std::string& name);
    void add_unnamed() { ++count_; }

    int count() const { return count_; }
    const std::string& names() const { return names_; }

private:
    int count_ = 0;
    int named_ = 0;
    std::string names_;
};

/// The points that lie in part of a DEM. The others are left out, and named in a warning.
class PlacedPoints {
public:
    /// With a `spacing` in ground metres, each line gives points from its start on.
    PlacedPoints(const PointsInput& input, std::string parameter, const Georeference& dem,
                 Window within, const TableContext& context, std::optional<double> spacing = {});

    const std::string& parameter() const { return parameter_; }
    const std::vector<PlacedPoint>& all() const { return points_; }
    const std::vector<std::string>& files() const { return input_table_.files; }

    /// The features' fields. Those of a list are none.
    const InputTable& input_table() const { return input_table_; }

    Window enclosing_window() const;

    /// Their places in all().
    std::vector<int> indices_in(Window window) const;

    void move(std::size_t index, Position to, const Georeference& dem);

    /// Leaves out those on nodata. There is a height for each.
    void keep_on_ground(std::span<const float> heights);

private:
    /// None left is an InputError.
    void report(const NameList& left_out, std::string_view why) const;

    std::string parameter_;
    Warn warn_;
    InputTable input_table_;
    std::vector<PlacedPoint> points_;
};

}  // namespace io

}  // namespace terracast
