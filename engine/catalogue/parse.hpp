// The text forms of parameters. An InputError from here reads on from the parameter's name.
#pragma once

#include <string_view>
#include <vector>

#include "engine/calendar.hpp"
#include "engine/geodesy/coordinates.hpp"
#include "engine/io/raster/raster.hpp"

namespace terracast::parse {

/// NaN and infinity pass, for the range check to refuse.
double number(std::string_view text);
int integer(std::string_view text);
bool flag(std::string_view text);

/// "x,y" and "xmin,xmax,ymin,ymax", each with an optional " [CRS]", as QGIS writes them.
Point point(std::string_view text);
Extent extent(std::string_view text);

/// "x,y;x,y", with one optional " [CRS]" for all.
std::vector<Point> points(std::string_view text);

Time time(std::string_view text);

/// Hours, for "2", "-3.5" or "+05:45".
double utc_offset(std::string_view text);

/// "-9999,-50:0" is one value and one range.
std::vector<ValueRange> value_ranges(std::string_view text);

}  // namespace terracast::parse
