#include "engine/io/raster/align/counts.hpp"

#include <atomic>
#include <cmath>
#include <vector>

#include "engine/io/gdal.hpp"
#include "engine/io/raster/align/align.hpp"
#include "engine/io/raster/read/open_raster.hpp"
#include "engine/io/table/number_columns.hpp"
#include "engine/io/vector/coverage.hpp"
#include "engine/io/vector/prepared_shape.hpp"

namespace terracast::io {

namespace {

/// The limit on a count: above any real cell or feature, and below the usual nodata values.
constexpr double largest_count = 1e9;

bool is_count(double value) { return value >= 0 && value < largest_count; }

void add(GridView<const double> values, double times, Window window, GridView<double> sums) {
    for_each_cell(values, window, [&](Cell cell, double value) { sums[cell] += times * value; });
}

class RasterCounts : public Counts {
public:
    RasterCounts(ValueReader raster, Warn warn)
        : raster_(std::move(raster)), warn_(std::move(warn)) {}

    Grid<double> on(const Georeference& grid, Progress& progress) const override {
        Grid<double> counts(grid.cols, grid.rows, 0);
        raster_.read_onto(
            grid, ValueReader::Meaning::counts, [&](double value) { return check(value); },
            [&](Window window, auto values) { add(values, 1, window, counts.view()); }, progress);
        return counts;
    }

    double within(const Shape& polygons, const Georeference& grid,
                  Progress& progress) const override {
        const Georeference& own = raster_.georeference();
        const Shape moved = Reprojection(grid.crs, own.crs)(polygons);
        if (!moved) return 0;
        double sum = 0;
        for (const auto& [side, touched] : own.sides_touching(moved.bounds())) {
            check_amount(raster_.name(), touched);
            const Tiling pieces{touched, 1024, 1024};
            for (int index = 0; index < pieces.size(); ++index) {
                sum += sum_over(pieces[index], coverage_of(moved, side.transform, pieces[index]),
                                progress);
            }
        }
        return sum;
    }

    std::vector<Counted> parts(const Georeference& grid, Progress& progress) const override {
        const Reprojection to_grid(raster_.georeference().crs, grid.crs);
        std::vector<Counted> cells;
        for (const auto& [side, touched] : raster_.sides_under(grid)) {
            check_amount(raster_.name(), touched, 1 << 24);
            const Grid<double> counts = raster_.read(touched, progress);
            const GeoTransform& place = side.transform;
            for_each_cell(counts.view(), touched, [&](Cell cell, double count) {
                if (std::isnan(count) || check(count) == 0) return;
                const Shape square = to_grid(Shape::outline(place, Window::of(cell)));
                if (square) cells.push_back({square, count});
                progress.poll();
            });
        }
        return cells;
    }

private:
    double sum_over(Window piece, const Grid<double>& shares, Progress& progress) const {
        const Grid<double> counts = raster_.read(piece, progress);
        double sum = 0;
        for (const double* share = shares.view().data; const double count : counts.view().cells()) {
            if (!std::isnan(count)) sum += check(count) * *share;
            ++share;
        }
        return sum;
    }

    double check(double value) const {
        if ((value == 32767 || value == 65535) && !has_warned_.exchange(true)) {
            warn_(fmt::format(
                "{} holds {}, which is taken as a count. If it marks voids, declare it as nodata.",
                raster_.name(), value));
        }
        if (is_count(value)) return value;
        throw InputError("{} holds {}, which is no count. If it marks voids, declare it as nodata.",
                         raster_.name(), value);
    }

    ValueReader raster_;
    Warn warn_;
    mutable std::atomic<bool> has_warned_ = false;
};

class FeatureCounts : public Counts {
public:
    /// Adds a feature's count. Returns false if the shape is not points and has no area.
    bool take(const Shape& shape, double count) {
        if (shape.dimension() == 0) {
            const std::vector<Line> points = shape.lines();
            for (const Line& point : points) {
                points_.emplace_back(point.front().at, count / static_cast<double>(points.size()));
            }
            return true;
        }
        const Shape polygons = shape.as_valid_polygons();
        if (polygons) take_valid(polygons, count);
        return static_cast<bool>(polygons);
    }

    void take_valid(const Shape& polygons, double count) {
        areas_.emplace_back(polygons, count / polygons.area());
    }

    Grid<double> on(const Georeference& grid, Progress& progress) const override {
        Grid<double> counts(grid.cols, grid.rows, 0);
        for (const auto& [at, count] : points_) {
            if (const std::optional<Cell> cell = grid.cell_under(at)) counts[*cell] += count;
        }
        for (const auto& [polygons, per_area] : areas_) {
            const Window window = grid.window_touching(polygons.bounds());
            if (window.empty()) continue;
            add(coverage_of(polygons, grid.transform, window).view(),
                per_area * std::abs(grid.transform.determinant()), window, counts.view());
            progress.poll();
        }
        return counts;
    }

    double within(const Shape& polygons, const Georeference& /*grid*/,
                  Progress& progress) const override {
        const GdalScope gdal;
        const PreparedShape zone(polygons);
        double sum = 0;
        for (const auto& [at, count] : points_) {
            if (zone.covers(at)) sum += count;
            progress.poll();
        }
        for (const auto& [area, per_area] : areas_) {
            if (const Shape inside = zone.clip(area)) sum += per_area * inside.area();
            progress.poll();
        }
        if (gdal.failed()) {
            throw std::runtime_error("Counting within a contour failed: " + gdal.error());
        }
        return sum;
    }

    std::vector<Counted> parts(const Georeference& /*grid*/,
                               Progress& /*progress*/) const override {
        std::vector<Counted> all;
        all.reserve(points_.size() + areas_.size());
        for (const auto& [at, count] : points_) all.push_back({Shape::point(at), count});
        for (const auto& [area, per_area] : areas_) all.push_back({area, per_area * area.area()});
        return all;
    }

    double largest_area_in(const Shape& polygons) const override {
        const GdalScope gdal;
        const PreparedShape zone(polygons);
        double largest = 0;
        for (const auto& [area, per_area] : areas_) {
            if (area.area() > largest && zone.clip(area)) largest = area.area();
        }
        return largest;
    }

private:
    std::vector<std::pair<Coordinates, double>> points_;
    std::vector<std::pair<Shape, double>> areas_;
};

void warn_of(const std::vector<int>& rows, const InputTable& table, std::string_view lack,
             const Warn& warn) {
    if (rows.empty()) return;
    warn(fmt::format("{}: left out {} with no {}, the first in row {}.", table.name, rows.size(),
                     lack, rows.front()));
}

InputError neither_point_nor_area(const InputTable& features, const Row& row) {
    return features.bad_row(row, "it must be a point, or a polygon with an area");
}

}  // namespace

std::unique_ptr<Counts> counts_of(const std::vector<Counted>& parts) {
    auto counts = std::make_unique<FeatureCounts>();
    for (const auto& [shape, count] : parts) {
        if (shape.dimension() == 2) {
            counts->take_valid(shape, count);
        } else {
            counts->take(shape, count);
        }
    }
    return counts;
}

std::unique_ptr<Counts> counts_in(ValueReader raster, const Georeference& grid, const Warn& warn) {
    warn_if_partial(raster.name(), raster.georeference(), grid, warn);
    return std::make_unique<RasterCounts>(std::move(raster), warn);
}

std::unique_ptr<Counts> counts_in(const InputTable& features, std::size_t column, const Warn& warn,
                                  Progress& progress) {
    auto counts = std::make_unique<FeatureCounts>();
    const NumberColumns numbers(features, {column});
    std::vector<int> blank;
    for (const Row& row : features.rows) {
        const double count = numbers.at(row, column);
        if (std::isnan(count) || !row.shape) {
            blank.push_back(row.number);
        } else if (!is_count(count)) {
            throw features.bad_cell(row, column, "is no count. Give 0 or more, or leave it empty");
        } else if (count > 0 && !counts->take(row.shape, count)) {
            throw neither_point_nor_area(features, row);
        }
        progress.poll();
    }
    warn_of(blank, features, "count or no place", warn);
    return counts;
}

std::unique_ptr<Counts> one_for_each(const InputTable& features, const Warn& warn,
                                     Progress& progress) {
    auto counts = std::make_unique<FeatureCounts>();
    std::vector<int> blank;
    for (const Row& row : features.rows) {
        if (row.shape && row.shape.dimension() == 1) throw neither_point_nor_area(features, row);
        if (const auto point = row.shape ? row.shape.inner_point() : std::nullopt) {
            counts->take(Shape::point(*point), 1);
        } else {
            blank.push_back(row.number);
        }
        progress.poll();
    }
    warn_of(blank, features, "place", warn);
    return counts;
}

}  // namespace terracast::io
