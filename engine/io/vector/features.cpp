#include "engine/io/vector/features.hpp"

#include <algorithm>

#include "engine/io/table/coordinate_columns.hpp"

namespace terracast::io {

namespace {

constexpr const char* wkt_names = "wkt|wkt_geom|geometry|geom|the_geom";

/// Reads WKT as WGS 84 degrees, with a warning, if only that puts any shape on the grid.
void try_as_degrees(InputTable& table, const Georeference& grid, const Warn& warn) {
    if (!table.crs.empty() || !grid.crs.is_on_globe() || grid.crs.is_geographic()) return;
    const Bounds covered = grid.bounds(grid.window());
    const auto is_on_grid = [&](const Shape& shape) {
        return shape && meet(shape.bounds(), covered);
    };
    const auto is_beyond_degrees = [](const Shape& shape) {
        const auto [west, east, south, north] = shape ? shape.bounds() : Bounds{};
        return !(std::max(-west, east) <= 360 && std::max(-south, north) <= 90);
    };
    if (std::ranges::any_of(table.rows, is_beyond_degrees, &Row::shape) ||
        std::ranges::any_of(table.rows, is_on_grid, &Row::shape)) {
        return;
    }
    const Crs degrees = Crs::parse("EPSG:4326", "crs");
    const Reprojection moved(degrees, grid.crs);
    if (std::ranges::none_of(table.rows,
                             [&](const Row& row) { return is_on_grid(moved(row.shape)); })) {
        return;
    }
    table.crs = degrees.wkt();
    warn(fmt::format("The shapes of {} lie on the grid only as WGS 84 degrees, and are read so.",
                     table.name));
}

}  // namespace

bool has_place_columns(const Row& header, const TableOptions& options) {
    return !columns_named(header, wkt_names).empty() || has_coordinate_columns(header, options);
}

void place_rows(InputTable& table, const Georeference* grid, const InputContext& context) {
    if (table.is_layer) return;
    const std::optional<std::size_t> wkt = table.column(wkt_names);
    const auto has_wkt = [&](const Row& row) {
        return static_cast<bool>(Shape::from_wkt(row.cells[*wkt]));
    };
    // Beside coordinates, a column named geometry may hold anything.
    if (!wkt || (has_coordinate_columns(table.header, context.options) &&
                 std::ranges::none_of(table.rows, has_wkt))) {
        place_by_coordinates(table, grid, context);
        return;
    }
    for (Row& row : table.rows) {
        const std::string& text = row.cells[*wkt];
        row.shape = Shape::from_wkt(text);
        if (!row.shape && !text.empty() && !text.ends_with(" EMPTY")) {
            throw table.bad_cell(row, *wkt, "is not WKT");
        }
    }
    if (grid != nullptr) try_as_degrees(table, *grid, context.warn);
}

InputTable read_features(const std::string& source, std::string_view parameter,
                         const Georeference& grid, const InputContext& context, Keep keep) {
    const auto is_header = [&](const Row& row) { return has_place_columns(row, context.options); };
    InputTable table = read_table(
        source, parameter,
        {is_header, "x and y, lon and lat, or WKT, or the names in `x_field` and `y_field`",
         keep == Keep::near_grid ? &grid : nullptr},
        context);
    place_rows(table, &grid, context);
    for (const Row& row : table.rows) {
        if (row.shape && row.shape.dimension() > 0 && !row.shape.has_sound_vertices()) {
            throw table.bad_row(row, "it has a vertex that is NaN or lies on no map");
        }
    }
    return table;
}

std::vector<Coordinates> only_line_of(const InputTable& table, std::string_view parameter) {
    std::vector<Line> lines;
    for (const Row& row : table.rows) {
        if (!row.shape || row.shape.dimension() != 1) {
            throw table.bad_row(row, "it must be a line, in the layer's CRS");
        }
        const bool has_arcs = std::ranges::any_of(
            row.shape.lines().front(), [](const Vertex& each) { return each.via.has_value(); });
        std::ranges::move((has_arcs ? row.shape.in_short_chords() : row.shape).lines(),
                          std::back_inserter(lines));
    }
    if (lines.size() != 1) {
        throw InputError("{} has {} lines, and `{}` must be one.", table.name, lines.size(),
                         parameter);
    }
    std::vector<Coordinates> vertices(lines.front().size());
    std::ranges::transform(lines.front(), vertices.begin(), &Vertex::at);
    return vertices;
}

Reprojection reprojection_to(const Georeference& grid, const InputTable& table, const Warn& warn) {
    const Crs own = Crs::parse(table.crs, "crs");
    const bool is_plain_table = !table.is_layer && !own;
    if (!is_plain_table && own.is_on_globe() != grid.crs.is_on_globe()) {
        warn(taken_to_match(table.name, own, grid.crs));
    }
    grid.check_datum_shift(own, table.name, warn);
    return {own, grid.crs};
}

void move_to(const Georeference& grid, InputTable& table, const Warn& warn, Progress& progress) {
    const Crs& crs = grid.crs;
    const bool may_wrap = crs.is_geographic();
    const Reprojection moved = reprojection_to(grid, table, warn);
    for (Row& row : table.rows) {
        row.shape = moved(row.shape);
        if (row.shape && may_wrap) {
            row.shape = row.shape.near_longitude(grid.centre_of({grid.cols / 2, grid.rows / 2}).x);
        }
        progress.poll();
    }
    table.crs = crs.wkt();
}

}  // namespace terracast::io
