// Things that are counted, such as people: in the cells of a raster, or at points or in polygons.
// A count is spread evenly over its cell or polygon, and totals are kept.
#pragma once

#include <memory>

#include "engine/geodesy/georeference.hpp"
#include "engine/io/raster/value_reader.hpp"
#include "engine/io/table/input_table.hpp"

namespace terracast::io {

class Counts {
public:
    virtual ~Counts() = default;
    Counts() = default;
    Counts(const Counts&) = delete;
    Counts& operator=(const Counts&) = delete;
    Counts(Counts&&) = delete;
    Counts& operator=(Counts&&) = delete;

    virtual Grid<double> on(const Georeference& grid, Progress& progress) const = 0;

    /// `polygons` are valid and straight-sided, and in the grid's CRS.
    virtual double within(const Shape& polygons, const Georeference& grid,
                          Progress& progress) const = 0;
};

/// Warns if it does not cover that grid.
std::unique_ptr<Counts> counts_in(ValueReader raster, const Georeference& grid, const Warn& warn);

/// From that column. The shapes are in the CRS of the grids that it will be given.
std::unique_ptr<Counts> counts_in(const InputTable& features, std::size_t column, const Warn& warn,
                                  Progress& progress);

/// Each feature counts as 1, at a point within it.
std::unique_ptr<Counts> one_for_each(const InputTable& features, const Warn& warn,
                                     Progress& progress);

}  // namespace terracast::io
