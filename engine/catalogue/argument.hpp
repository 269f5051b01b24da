// A value that a front end gives for a parameter.
//
// Python and QGIS pass numbers, flags, lists and coordinates as such. Text is what a user typed, in
// any front end, and is parsed here and nowhere else. A value of a type that does not suit the
// parameter is taken as the text that spells it, so it gets the same message.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "engine/io/raster/raster.hpp"

namespace terracast {

/// A list of numbers, or a table of them such as points or a matrix.
struct NumberList {
    std::vector<double> values;
    std::size_t columns = 0;  ///< The numbers in each row of a table, or 0 for a plain list.
    std::string crs;          ///< For coordinates. If empty, they are in the input's CRS.
};

using Argument = std::variant<std::string, bool, double, NumberList, std::vector<std::string>,
                              RasterInput, std::vector<RasterInput>, Destination>;

// Each of these throws an InputError that is worded to follow the parameter's name.

/// Returns the argument as a shell user would type it. A raster has no such form.
std::string text_of(const Argument& argument);
bool flag_of(const Argument& argument);
double number_of(const Argument& argument);
std::vector<double> numbers_of(const Argument& argument);
std::vector<std::string> items_of(const Argument& argument);
std::vector<ValueRange> ranges_of(const Argument& argument);
Point point_of(const Argument& argument);
std::vector<Point> points_of(const Argument& argument);
Extent extent_of(const Argument& argument);

}  // namespace terracast
