// A raster of yearly risk, from Terracast or any other program.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/io/raster/read/value_reader.hpp"

namespace terracast::risk {

/// Returns the caveat for results that rest on a model with made-up numbers.
Caveat illustrative_caveat();

/// Returns the caveat for results that rest on a model for screening, whose limits are given.
Caveat screening_caveat(const std::string& limits);

/// Returns the caveat that a risk grid was written with, if any.
std::optional<Caveat> caveat_of(const io::ValueReader& grid);

/// Reads a whole grid. Refuses one that is all nodata, and warns of values that are no chances.
/// `remedy` says how such values are declared as nodata.
Grid<double> read_risks(const io::ValueReader& grid, std::string_view remedy, const Warn& warn,
                        Progress& progress);

/// Interpolates the risk linearly between cell centres, as the contours do. Returns NaN on nodata
/// and off the grid.
double risk_at(Coordinates at, GridView<const double> risk, const Georeference& grid);

}  // namespace terracast::risk
