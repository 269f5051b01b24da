#include "engine/tools/waves/section.hpp"

#include "engine/execution/plan.hpp"
#include "engine/tools/waves/drawing.hpp"
#include "engine/tools/waves/rounding.hpp"
#include "engine/tools/waves/section_raster.hpp"

namespace terracast::waves {

namespace {

using kernels::waves::Medium;
using kernels::waves::Speeds;

/// The cells that the shortest wavelength needs.
constexpr double cells_within_a_body = 10;
constexpr double cells_along_a_surface = 20;
constexpr double fewest_cells = 4;

std::array<bool, 4> free_edges_of(const ElasticWavesOptions& options) {
    const std::vector edges =
        options.free_edges.empty()
            ? std::vector{options.input || options.has_plane_wave() ? FreeEdge::top : FreeEdge::all}
            : options.free_edges;
    if (edges.size() > 1 && std::ranges::count(edges, FreeEdge::none) > 0) {
        throw InputError("`free_edges` cannot have none beside an edge.");
    }
    std::array<bool, 4> is_free{};
    for (const FreeEdge edge : edges) {
        if (edge == FreeEdge::all) is_free.fill(true);
        if (edge < FreeEdge::all) is_free.at(static_cast<std::size_t>(edge)) = true;
    }
    return is_free;
}

/// In metres
double needed_cell_size(const Speeds& speeds, double frequency) {
    return std::min(speeds.slowest / cells_within_a_body,
                    speeds.slowest_at_surface / cells_along_a_surface) /
           frequency;
}

void check_room(double cols, double rows, std::size_t bytes_per_cell, const Run& run,
                std::string_view cure) {
    if (std::max(cols, rows) > max_grid_side || 2 * cols * rows > max_grid_cells) {
        throw InputError(
            "The section would have {:.0f} x {:.0f} cells, and the limit is {} in all. Check "
            "`length_unit`, or {}.",
            cols, rows, max_grid_cells / 2, cure);
    }
    check_size({.returned_bytes = bytes_per_cell * static_cast<std::size_t>(cols * rows),
                .to_shrink = std::string(cure)},
               run.memory_limit());
}

Georeference grid_over(Bounds bounds, double size, const Crs& crs, const Run& run) {
    const double cols = std::max(1.0, std::round((bounds.x_max - bounds.x_min) / size));
    const double rows = std::max(1.0, std::round((bounds.y_max - bounds.y_min) / size));
    constexpr std::size_t least_bytes_per_cell = 32;
    check_room(cols, rows, least_bytes_per_cell, run, to_shrink);
    return {static_cast<int>(cols),
            static_cast<int>(rows),
            {bounds.x_min, size, 0, bounds.y_max, 0, -size},
            crs};
}

/// Gives each cell the material at its centre.
Grid<Material> resampled(const Grid<Material>& given, const Georeference& from,
                         const Georeference& onto, Progress& progress) {
    Grid<Material> cells(onto.cols, onto.rows, Material{});
    for_each_cell(cells.view(), onto.window(), [&](Cell cell, Material& own) {
        if (cell.col == 0) progress.poll();
        const Coordinates at = from.transform.to_grid(onto.centre_of(cell));
        if (at.x > -1e-6 && at.y > -1e-6 && at.x < from.cols + 1e-6 && at.y < from.rows + 1e-6) {
            own = given[{std::min(static_cast<int>(at.x), from.cols - 1),
                         std::min(static_cast<int>(at.y), from.rows - 1)}];
        }
    });
    return cells;
}

/// Any of a drawing's solids may lie at a surface.
Speeds with_drawn(Speeds speeds, const std::vector<Material>& materials, bool has_surface) {
    has_surface = has_surface || std::ranges::any_of(materials, &Material::is_void);
    for (const Material& each : materials) {
        if (!each.is_void()) speeds.slowest = std::min<double>(speeds.slowest, each.slowest());
        if (each.vs > 0 && has_surface) {
            speeds.slowest_at_surface = std::min<double>(speeds.slowest_at_surface, each.vs);
        }
    }
    return speeds;
}

void check_resolution(const Section& section, double frequency, const Warn& warn) {
    const double size = section.medium.cell_size;
    const double needed = needed_cell_size(section.speeds, frequency);
    const double cells = section.speeds.slowest / frequency / size;
    const std::string cure = fmt::format("Set `cell_size` to {:g} or less, or lower `frequency`.",
                                         round_number_below(needed / section.metres_per_unit));
    if (cells < fewest_cells) {
        throw InputError(
            "The shortest wavelength spans only {:.2g} cells, so the waves would be wrong. {}",
            cells, cure);
    }
    if (size > 1.01 * needed) {
        warn(
            fmt::format("The shortest wavelength spans {:.3g} cells. It needs {} within a body and "
                        "{} along a surface, or waves ring and come late. {}",
                        cells, cells_within_a_body, cells_along_a_surface, cure));
    }
    const double across = size * std::max(section.grid.cols, section.grid.rows);
    if (across < 0.05 * section.speeds.slowest / frequency) {
        warn(
            "The whole section is far smaller than a wavelength. Check `frequency` and "
            "`length_unit`.");
    }
}

}  // namespace

Section Section::read(Run& run, const ElasticWavesOptions& options, double highest_frequency) {
    const Materials materials(options.materials, run.inputs());
    std::optional<SectionRaster> raster;
    std::optional<Drawing> drawing;
    if (options.input) raster.emplace(options.input, materials, run.inputs());
    if (!options.shapes.empty()) {
        drawing.emplace(options.shapes, materials, raster ? &raster->grid() : nullptr,
                        run.inputs());
    }
    if (!raster && !drawing) {
        throw InputError("Give a section as `input`, or a drawing of a part as `shapes`.");
    }

    Section section{.medium = {.is_free = free_edges_of(options)}};
    Georeference given = raster ? raster->grid() : Georeference{.crs = drawing->crs()};
    // GeoJSON and new layers in QGIS are in degrees, whatever is drawn in them.
    if (!given.crs || given.crs.is_geographic()) given.crs = {};
    section.metres_per_unit = given.crs.horizontal_unit().metres;
    if (options.length_unit) {
        section.metres_per_unit = options.length_unit == SectionUnit::metre ? 1 : 1e-3;
    }
    if (!given.crs || (!given.crs.is_on_globe() &&
                       given.crs.horizontal_unit().metres != section.metres_per_unit)) {
        given.crs = Crs::parse(section.metres_per_unit == 1
                                   ? "local"
                                   : R"(LOCAL_CS["Local millimetres",UNIT["millimetre",0.001]])",
                               "crs");
    }
    if (raster && !given.is_placed) {
        // A picture's cells are a unit wide, and its origin is its lower left corner.
        given.transform = {0, 1, 0, 1.0 * given.rows, 0, -1};
        run.warn()(
            "`input` is not georeferenced, so each of its cells is taken to be one `length_unit` "
            "wide.");
    }
    if (raster) section.line = SectionLine::kept_in(raster->reader());
    if (section.line && section.metres_per_unit != 1) {
        throw InputError(
            "`input` is a section of the ground in metres, so leave out `length_unit`.");
    }

    run.read([&](Progress& progress) {
        Medium& medium = section.medium;
        Speeds speeds;
        if (raster) {
            check_room(given.cols, given.rows, sizeof(Material), run,
                       "resample `input` to larger cells");
            medium.cells = raster->read(run.warn(), progress);
            speeds = medium.speeds();
        }
        if (drawing) {
            speeds = with_drawn(speeds, drawing->materials(),
                                std::ranges::count(medium.is_free, true) > 0);
        }
        const Bounds bounds = raster ? given.bounds(given.window()) : drawing->bounds();
        if (std::isinf(speeds.slowest)) throw InputError("`input` is all nodata or air.");
        const double needed = needed_cell_size(speeds, highest_frequency) / section.metres_per_unit;
        const GeoTransform& steps = given.transform;
        const double own = std::min(std::hypot(steps.x_per_col, steps.y_per_col),
                                    std::hypot(steps.x_per_row, steps.y_per_row));
        // A section keeps its cells if they nearly suffice. A drawing's thickness gets a whole
        // number of them, and at least 50.
        const double thinner = std::min(bounds.x_max - bounds.x_min, bounds.y_max - bounds.y_min);
        const double usual =
            raster ? own / (own <= 4 * needed / 3 ? 1 : std::ceil(own / needed - 1e-9))
                   : thinner / std::max(50.0, std::ceil(thinner / needed - 1e-9));
        const double size = options.cell_size.value_or(usual);
        section.grid = grid_over(bounds, size, given.crs, run);
        medium.cell_size = size * section.metres_per_unit;
        if (!raster) {
            medium.cells = {section.grid.cols, section.grid.rows, Material{}};
        } else if (given.place_of(section.grid) != given.window()) {
            medium.cells = resampled(medium.cells, given, section.grid, progress);
        }
        if (drawing) drawing->burn(medium.cells.view(), section.grid, run.inputs());
        section.speeds = medium.speeds();
    });
    if (std::isinf(section.speeds.slowest)) {
        throw InputError("No cell has a material. Check `shapes`, or lower `cell_size`.");
    }
    check_resolution(section, highest_frequency, run.warn());
    return section;
}

kernels::waves::Material Section::material_at(Place place) const {
    for (const Place way : {Place{1, 1}, Place{-1, 1}, Place{1, -1}, Place{-1, -1}}) {
        const Cell cell{static_cast<int>(std::floor(place.cols + 1e-6 * way.cols)),
                        static_cast<int>(std::floor(place.rows + 1e-6 * way.rows))};
        if (medium.window().contains(cell) && !medium.cells[cell].is_void()) {
            return medium.cells[cell];
        }
    }
    return {};
}

std::optional<Place> Section::place_of(const Station& station) const {
    const double size = grid.transform.x_per_col;
    const double cols = std::clamp((station.x - grid.transform.x) / size, 0.0, 1.0 * grid.cols);
    const int col = std::min(static_cast<int>(cols + 1e-6), grid.cols - 1);
    // The surface is that of the ground, even under water.
    const auto surface_below = [&](int first) -> std::optional<Place> {
        for (const auto member : {&Material::vs, &Material::vp}) {
            for (int row = first; row < grid.rows; ++row) {
                if (medium.cells[{col, row}].*member > 0) return Place{cols, 1.0 * row};
            }
        }
        return std::nullopt;
    };
    Place place{cols, (grid.transform.y - station.z) / size};
    if (!std::isnan(station.depth) || !(place.rows >= -1)) {
        const std::optional<Place> surface = surface_below(0);
        if (!surface || std::isnan(station.depth)) return surface;
        place.rows = surface->rows + station.depth / size;
    }
    if (place.rows > grid.rows + 1) return std::nullopt;

    // A point on a true outline may lie just outside the staircase of cells.
    std::optional<Place> nearest;
    double least = 1 + 1e-6;
    const Window around = overlap(
        Window::of({col, static_cast<int>(std::floor(place.rows))}).grown(2), grid.window());
    for (Cell cell{0, around.row}; cell.row < around.end_row(); ++cell.row) {
        for (cell.col = around.col; cell.col < around.end_col(); ++cell.col) {
            const Place within{std::clamp<double>(place.cols, cell.col, cell.col + 1),
                               std::clamp<double>(place.rows, cell.row, cell.row + 1)};
            const double distance = std::hypot(within.cols - place.cols, within.rows - place.rows);
            if (!medium.cells[cell].is_void() && distance < least) {
                std::tie(nearest, least) = std::pair(within, distance);
            }
        }
    }
    return nearest ? nearest : surface_below(std::max(0, static_cast<int>(place.rows)));
}

}  // namespace terracast::waves
