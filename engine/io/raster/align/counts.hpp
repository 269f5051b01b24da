// Things that are counted, such as people: in the cells of a raster, or at points or in polygons.
// A count is spread evenly over its cell or polygon, and totals are kept.
#pragma once

#include <memory>

#include "engine/geodesy/georeference.hpp"
#include "engine/io/raster/read/value_reader.hpp"
#include "engine/io/table/input_table.hpp"

namespace terracast::io {

/// A point, or valid polygons, with what is counted there.
struct Counted {
    Shape shape;
    double count = 0;
};

class Counts {
public:
    virtual ~Counts() = default;
    Counts() = default;
    Counts(const Counts&) = delete;
    Counts& operator=(const Counts&) = delete;
    Counts(Counts&&) = delete;
    Counts& operator=(Counts&&) = delete;

    virtual Grid<double> on(const Georeference& grid, Progress& progress) const = 0;

    /// Returns the total inside `polygons`, which must be valid, straight-sided and
    /// in `grid`'s CRS.
    virtual double within(const Shape& polygons, const Georeference& grid,
                          Progress& progress) const = 0;

    /// Returns the points, polygons or cells near `grid` that hold anything, in its CRS.
    virtual std::vector<Counted> parts(const Georeference& grid, Progress& progress) const = 0;

    /// Returns the area of the largest polygon that reaches into `polygons`, or 0 for a raster.
    virtual double largest_area_in(const Shape& /*polygons*/) const { return 0; }
};

std::unique_ptr<Counts> counts_of(const std::vector<Counted>& parts);

/// Takes counts from a raster. Warns if the raster does not cover `grid`.
std::unique_ptr<Counts> counts_in(ValueReader raster, const Georeference& grid, const Warn& warn);

/// Takes counts from a column of `features`, whose shapes must be in the CRS of the grids that are
/// passed to the result.
std::unique_ptr<Counts> counts_in(const InputTable& features, std::size_t column, const Warn& warn,
                                  Progress& progress);

/// Counts each feature as 1, at a point within it.
std::unique_ptr<Counts> one_for_each(const InputTable& features, const Warn& warn,
                                     Progress& progress);

}  // namespace terracast::io
