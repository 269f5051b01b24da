// Parsers for the text forms of parameters. Their InputError messages are worded to follow the
// parameter's name, as in "must be a number".
#pragma once

#include <string_view>
#include <vector>

#include "engine/calendar.hpp"
#include "engine/geodesy/coordinates.hpp"
#include "engine/io/raster/raster.hpp"

namespace terracast::parse {

/// Parses a number. NaN and infinity are accepted, and left for the range check to refuse.
double number(std::string_view text);
int integer(std::string_view text);
bool flag(std::string_view text);

/// point() parses "x,y" and extent() "xmin,xmax,ymin,ymax", each with an optional " [CRS]", as
/// QGIS writes them.
Point point(std::string_view text);
Extent extent(std::string_view text);

/// Parses "x,y;x,y", with one optional " [CRS]" for all the points.
std::vector<Point> points(std::string_view text);

Time time(std::string_view text);

/// Parses a UTC offset such as "2", "-3.5" or "+05:45" into hours.
double utc_offset(std::string_view text);

/// Parses a list of values and ranges: "-9999,-50:0" is one value and one range.
std::vector<ValueRange> value_ranges(std::string_view text);

}  // namespace terracast::parse
