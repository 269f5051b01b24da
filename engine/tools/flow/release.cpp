#include "engine/tools/flow/release.hpp"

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

Release::Release(const RasterInput& source, std::string key, std::optional<double> depth,
                 double depth_scale, const io::InputGrid& inputs)
    : key_(std::move(key)),
      depth_(depth),
      depth_scale_(depth_scale),
      dem_(inputs.grid()),
      warn_(inputs.context().warn) {
    if (io::is_vector(source)) {
        polygons_ = inputs.read_features(source.path, key_);
    } else {
        const std::string unit = raster_.emplace(inputs.open_values(source, key_)).unit();
        if (!depth && std::abs(depth_scale) == 1) metres_per_unit_ = metres_in(unit).value_or(1);
        declares_unit_ = metres_in(unit).has_value();
    }
}

Release Release::of(const MassOptions& options, const io::InputGrid& inputs) {
    Release release(options.source, "source", options.depth, options.depth_scale, inputs);
    if (inputs.dem().metres_per_unit() != 1 && !release.declares_unit_ && !options.depth &&
        std::abs(options.depth_scale) == 1) {
        inputs.context().warn(
            "The DEM's heights are not in metres, but the depths of `source` are taken to be. If "
            "they are feet, set `depth_scale` to 0.3048.");
    }
    return release;
}

double Release::depth_for(double value) const {
    if (depth_) return value != 0 ? *depth_ : 0;
    const double depth = value * depth_scale_ * metres_per_unit_;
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

Release::Depths Release::read_raster(const io::ValueReader& raster, Progress& progress) const {
    const auto depth_of = [&](double value) {
        try {
            return std::isnan(value) ? 0 : depth_for(value);
        } catch (const InputError& error) {
            throw InputError("`{}` {} holds {:g}, which {}.", key_, raster.name(), value,
                             error.what());
        }
    };
    const double ratio = size_ratio(raster.georeference(), dem_);
    double whole = 0;
    double marker = 0;
    const Tiling pieces = raster.pieces();
    for (int index = 0; index < pieces.size(); ++index) {
        const Grid<double> values = raster.read(pieces[index], progress);
        for (const double value : values.view().cells()) {
            whole += depth_of(value);
            if (depth_ && std::abs(value) > 998 && io::may_mark_voids(static_cast<float>(value))) {
                marker = value;
            }
        }
    }
    if (marker != 0) {
        warn_(
            fmt::format("`{}` {} holds the value {:g}, which marks a cell as 1 would. If it marks "
                        "voids, declare it as nodata.",
                        key_, raster.name(), marker));
    }
    Depths found{.whole = ratio * whole};
    raster.read_onto(
        dem_, io::ValueReader::Meaning::counts, depth_of,
        [&](Window window, GridView<const double> depths) {
            for_each_cell(depths, window, [&](Cell cell, double depth) {
                if (depth != 0) found.cells[cell] += ratio * depth;
            });
        },
        progress);
    return found;
}

std::vector<Release::Part> Release::parts() const {
    std::vector<std::size_t> columns;
    if (!depth_) {
        columns.push_back(
            polygons_.required("depth|thickness", "a field depth, or else set `depth`"));
        if (std::abs(depth_scale_) == 1) {
            io::check_unit(polygons_.name, polygons_.header.cells[columns[0]], "m");
        }
    }
    const io::NumberColumns numbers(polygons_, columns);

    const std::vector<std::size_t> names = io::columns_named(polygons_.header, "name|id");
    std::vector<Part> parts;
    for (const io::Row& row : polygons_.rows) {
        const io::Shape shape = row.shape ? row.shape.as_valid_polygons() : row.shape;
        if (!shape) {
            throw polygons_.bad_row(row, "it must be a polygon with an area, in the layer's CRS");
        }
        const double value = columns.empty() ? 1 : numbers.at(row, columns[0]);
        try {
            parts.push_back({row.number, depth_for(value), shape,
                             names.empty() ? "" : row.cells[names.front()]});
        } catch (const InputError& error) {
            throw polygons_.bad_cell(row, columns.at(0), error.what());
        }
    }
    return parts;
}

void Release::add(const io::Shape& shape, double depth, Depths& depths) const {
    depths.whole += depth * shape.area() / std::abs(dem_.transform.determinant());
    for (const io::Shape& polygon : shape.parts()) {
        const Window window = dem_.window_touching(polygon.bounds());
        if (window.empty()) continue;
        for_each_cell(io::coverage_of(polygon, dem_.transform, window).view(), window,
                      [&](Cell cell, double share) {
                          if (depth * share != 0) depths.cells[cell] += depth * share;
                      });
    }
}

Release::Depths Release::read(const Part& part) const {
    Depths depths;
    add(part.shape, part.depth, depths);
    return depths;
}

Release::Depths Release::read(Progress& progress) const {
    if (raster_) return read_raster(*raster_, progress);
    std::vector<Part> deepest_first = parts();
    std::ranges::stable_sort(deepest_first, std::greater(), &Part::depth);
    const auto bounds =
        values_of(deepest_first, [](const Part& part) { return part.shape.bounds(); });
    Depths depths;
    for (std::size_t index = 0; index < bounds.size(); ++index) {
        io::Shape shape = deepest_first[index].shape;
        // Where polygons overlap, the greatest depth applies.
        for (std::size_t deeper = 0; shape && deeper < index; ++deeper) {
            if (meet(bounds[index], bounds[deeper])) {
                shape = shape.without(deepest_first[deeper].shape);
            }
        }
        progress.poll();
        if (shape) add(shape, deepest_first[index].depth, depths);
    }
    return depths;
}

void Release::check_placed(double placed, double whole) const {
    if (whole == 0) throw InputError("`{}` has no depth above 0, so nothing would flow.", key_);
    if (placed == 0) {
        throw InputError(
            "`{}` lies off the DEM, or on its nodata. The DEM covers {}. Check the CRS of both.",
            key_, dem_.describe());
    }
    if (placed >= 0.999 * whole) return;
    warn_(
        fmt::format("{:.3g}% of the volume of `{}` lies off the DEM or on its nodata, and "
                    "is left out. Take a DEM that covers it.",
                    100 * (1 - placed / whole), key_));
}

void Release::check_cover(const SparseGrid<double>& depths, std::int64_t ground_cells) const {
    std::int64_t wet = 0;
    double greatest = 0;
    depths.for_each([&](Cell /*cell*/, double depth) {
        ++wet;
        greatest = std::max(greatest, depth);
    });
    if (2 * wet <= ground_cells) return;
    warn_(
        fmt::format("`{}` covers over half of the DEM, and is up to {:g} m deep. If a "
                    "value such as 255 or -9999 marks its voids, declare it as nodata.",
                    key_, greatest));
}

}  // namespace terracast::slide
