#include "engine/io/features.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/number_columns.hpp"

namespace terracast::io {

namespace {

constexpr const char* wkt_names = "wkt|wkt_geom|geometry|geom";
constexpr const char* x_names = "x|easting";
constexpr const char* y_names = "y|northing";
constexpr const char* longitude_names = "lon|long|longitude|lng";
constexpr const char* latitude_names = "lat|latitude";

bool has_both(const Row& header, const char* first, const char* second) {
    return !columns_named(header, first).empty() && !columns_named(header, second).empty();
}

bool has_coordinates(const Row& header) {
    return !columns_named(header, wkt_names).empty() || has_both(header, x_names, y_names) ||
           has_both(header, longitude_names, latitude_names);
}

void place_by_numbers(Sheet& sheet, const char* x_name, const char* y_name) {
    const std::size_t x =
        sheet.required(x_name, "geometry, or columns x and y, lon and lat, or WKT");
    const std::size_t y = sheet.required(y_name, "a column lat");
    const NumberColumns numbers(sheet, {x, y});
    for (Row& row : sheet.rows) {
        const Coordinates at{numbers.at(row, x), numbers.at(row, y)};
        if (std::isfinite(at.x + at.y)) row.shape = Shape::point(at);
    }
}

}  // namespace

void place_rows(Sheet& sheet) {
    if (sheet.is_layer) return;
    const std::optional<std::size_t> wkt = sheet.column(wkt_names);
    const bool has_numbers = has_both(sheet.header, x_names, y_names) ||
                             has_both(sheet.header, longitude_names, latitude_names);
    // Beside coordinates, a column named geometry may hold anything.
    if (wkt && (!has_numbers || std::ranges::any_of(sheet.rows, [&](const Row& row) {
            return static_cast<bool>(Shape::from_wkt(row.cells[*wkt]));
        }))) {
        for (Row& row : sheet.rows) {
            const std::string& text = row.cells[*wkt];
            row.shape = Shape::from_wkt(text);
            if (!row.shape && !text.empty() && !text.ends_with(" EMPTY")) {
                throw sheet.bad_cell(row, *wkt, "is not WKT");
            }
        }
    } else if (has_both(sheet.header, x_names, y_names)) {
        place_by_numbers(sheet, x_names, y_names);
    } else {
        place_by_numbers(sheet, longitude_names, latitude_names);
        sheet.crs = "EPSG:4326";
    }
}

Sheet read_features(const std::string& source, std::string_view parameter, Progress& progress,
                    const Georeference* near) {
    Sheet sheet = read_sheet(source, parameter, has_coordinates, "x and y, lon and lat, or WKT",
                             progress, near);
    place_rows(sheet);
    return sheet;
}

Reprojection reprojection_to(const Crs& crs, const Sheet& sheet, const Warn& warn) {
    const Crs own = Crs::parse(sheet.crs, "crs");
    const bool is_plain_table = !sheet.is_layer && !own;
    if (!is_plain_table && own.is_on_globe() != crs.is_on_globe()) {
        warn(taken_to_match(sheet.name, own, crs));
    }
    return {own, crs};
}

void move_to(const Georeference& grid, Sheet& sheet, const Warn& warn, Progress& progress) {
    const Crs& crs = grid.crs;
    const bool may_wrap = crs.is_geographic();
    const Reprojection moved = reprojection_to(crs, sheet, warn);
    for (Row& row : sheet.rows) {
        row.shape = moved(row.shape);
        if (row.shape && may_wrap) {
            row.shape = row.shape.near_longitude(grid.centre_of({grid.cols / 2, grid.rows / 2}).x);
        }
        progress.poll();
    }
    sheet.crs = crs.wkt();
}

}  // namespace terracast::io
