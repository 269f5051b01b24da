#include "engine/tools/flow/release.hpp"

#include <map>

#include "engine/geodesy/ground_frame.hpp"
#include "engine/io/named_units.hpp"
#include "engine/io/raster/write/raster_sink.hpp"
#include "engine/io/table/number_columns.hpp"
#include "engine/io/vector/coverage.hpp"
#include "engine/io/vector/features.hpp"

namespace terracast::slide {

namespace {

constexpr double deepest = 2000;

double ground_area_of_a_cell(const Georeference& grid, Coordinates near) {
    const Cell cell = grid.cell_under(near).value_or(middle_of(grid.window()));
    return GroundFrame(grid, cell).metric().cell_area();
}

/// The area of a cell of `other` over that of one of the DEM's.
double size_ratio(const Georeference& other, const Georeference& dem) {
    if (other.crs.same_plane_as(dem.crs)) {
        return std::abs(other.transform.determinant() / dem.transform.determinant());
    }
    const Coordinates middle = dem.centre_of(middle_of(dem.window()));
    return ground_area_of_a_cell(other,
                                 Transformation(dem.crs, other.crs)(middle).value_or(middle)) /
           ground_area_of_a_cell(dem, middle);
}

}  // namespace

Release::Release(const SlideOptions& options, const io::InputGrid& inputs)
    : options_(&options), dem_(inputs.grid()), warn_(inputs.context().warn) {
    if (io::is_vector(options.source)) {
        polygons_ = inputs.read_features(options.source.path, "source");
    } else {
        const std::string unit =
            raster_.emplace(inputs.open_values(options.source, "source")).unit();
        if (!options.depth && std::abs(options.depth_scale) == 1) {
            metres_per_unit_ = metres_in(unit).value_or(1);
        }
        declares_unit_ = metres_in(unit).has_value();
    }
}

double Release::depth_for(double value) const {
    if (options_->depth) return value != 0 ? *options_->depth : 0;
    const double depth = value * options_->depth_scale * metres_per_unit_;
    if (depth < 0 && value > 0) {
        throw InputError("is a negative depth after `depth_scale`. Keep only the cells that slid");
    }
    if (depth < 0) {
        throw InputError(
            "is a negative depth. If depths are stored negative, set `depth_scale` to -1; if it "
            "marks voids, declare it as nodata");
    }
    if (!(depth <= deepest)) {
        throw InputError("is no depth of 0 to {} m. Mend it, or set `depth`", deepest);
    }
    return depth;
}

double Release::add_raster(const io::ValueReader& raster, GridView<double> thickness,
                           Progress& progress) const {
    const auto depth_of = [&](double value) {
        try {
            return std::isnan(value) ? 0 : depth_for(value);
        } catch (const InputError& error) {
            throw InputError("`source` {} holds {:g}, which {}.", raster.name(), value,
                             error.what());
        }
    };
    const double ratio = size_ratio(raster.georeference(), dem_);
    double whole = 0;
    const Tiling pieces = raster.pieces();
    for (int index = 0; index < pieces.size(); ++index) {
        const Grid<double> values = raster.read(pieces[index], progress);
        for (const double value : values.view().cells()) whole += depth_of(value);
    }
    raster.read_onto(
        dem_, io::ValueReader::Meaning::counts, depth_of,
        [&](Window window, GridView<const double> depths) {
            for_each_cell(depths, window,
                          [&](Cell cell, double depth) { thickness[cell] += ratio * depth; });
        },
        progress);
    return ratio * whole;
}

double Release::add_polygons(GridView<double> thickness, Progress& progress) const {
    std::vector<std::size_t> columns;
    if (!options_->depth) {
        columns.push_back(
            polygons_.required("depth|thickness", "a field depth, or else set `depth`"));
        if (std::abs(options_->depth_scale) == 1) {
            io::check_unit(polygons_.name, polygons_.header.cells[columns[0]], "m");
        }
    }
    const io::NumberColumns numbers(polygons_, columns);

    std::multimap<double, io::Shape, std::greater<>> deepest_first;
    for (const io::Row& row : polygons_.rows) {
        const io::Shape shape = row.shape ? row.shape.as_valid_polygons() : row.shape;
        if (!shape) {
            throw polygons_.bad_row(row, "it must be a polygon with an area, in the layer's CRS");
        }
        const double value = columns.empty() ? 1 : numbers.at(row, columns[0]);
        try {
            deepest_first.emplace(depth_for(value), shape);
        } catch (const InputError& error) {
            throw polygons_.bad_cell(row, columns.at(0), error.what());
        }
    }

    double whole = 0;
    for (auto each = deepest_first.begin(); each != deepest_first.end(); ++each) {
        const double depth = each->first;
        io::Shape shape = each->second;
        // Where polygons overlap, the greatest depth applies.
        for (auto deeper = deepest_first.begin(); shape && deeper != each; ++deeper) {
            shape = shape.without(deeper->second);
        }
        progress.poll();
        if (!shape) continue;
        whole += depth * shape.area() / std::abs(dem_.transform.determinant());
        const Window window = dem_.window_touching(shape.bounds());
        if (window.empty()) continue;
        for_each_cell(io::coverage_of(shape, dem_.transform, window).view(), window,
                      [&](Cell cell, double share) { thickness[cell] += depth * share; });
    }
    return whole;
}

Grid<double> Release::read(GridView<const double> surface, Progress& progress) const {
    Grid<double> thickness(dem_.cols, dem_.rows, 0);
    const double whole = raster_ ? add_raster(*raster_, thickness.view(), progress)
                                 : add_polygons(thickness.view(), progress);
    if (whole == 0) throw InputError("`source` has no depth above 0, so nothing would flow.");

    double placed = 0;
    for_each_cell(thickness.view(), dem_.window(), [&](Cell cell, double& depth) {
        if (std::isnan(surface[cell])) depth = 0;
        placed += depth;
    });
    if (placed == 0) {
        throw InputError(
            "`source` lies off the DEM, or on its nodata. The DEM covers {}. Check the CRS of "
            "both.",
            dem_.describe());
    }
    const auto wet =
        std::ranges::count_if(thickness.view().cells(), [](double depth) { return depth > 0; });
    if (2 * wet > io::Statistics::of(surface).count) {
        warn_(
            fmt::format("`source` covers over half of the DEM, and is up to {:g} m deep. If a "
                        "value such as 255 or -9999 marks its voids, declare it as nodata.",
                        std::ranges::max(thickness.view().cells())));
    }
    if (placed < 0.999 * whole) {
        warn_(
            fmt::format("{:.3g}% of the volume of `source` lies off the DEM or on its nodata, and "
                        "is left out. Take a DEM that covers it.",
                        100 * (1 - placed / whole)));
    }
    return thickness;
}

}  // namespace terracast::slide
