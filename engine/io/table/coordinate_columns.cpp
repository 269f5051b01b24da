#include "engine/io/table/coordinate_columns.hpp"

#include <GeographicLib/DMS.hpp>
#include <algorithm>
#include <cmath>
#include <regex>

#include "engine/io/table/number_columns.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

using GeographicLib::DMS;

struct AxisNames {
    const char* x;
    const char* y;
    bool in_degrees;
};

constexpr AxisNames any_degrees{
    "(.*_)?(decimal|gps)?(lon|long|longitude?|lng|l(ä|ae)nge(ngrad)?)(dd|deg|[0-9]+)?([_.].*)?",
    "(.*_)?(decimal|gps)?(lat|latitude?|breite(ngrad)?)(dd|deg|[0-9]+)?([_.].*)?", true};

/// Patterns for the names of coordinate columns. The plainest come first, and are preferred.
constexpr std::array axis_names{
    AxisNames{"x", "y", false}, AxisNames{"eastings?", "northings?", false},
    AxisNames{"lon|long|longitude|lng", "lat|latitude", true}, any_degrees,
    AxisNames{R"((.*[_.])?(x|east(ings?)?|rechtswert|ost(wert)?)([_.].*)?|(utm_?)?e|)"
              R"(x(coord|co|pos|utm).*|(coord|pos|utm|point|rd)x)",
              R"((.*[_.])?(y|north(ings?)?|hochwert|nord(wert)?)([_.].*)?|(utm_?)?n|)"
              R"(y(coord|co|pos|utm).*|(coord|pos|utm|point|rd)y)",
              false}};

struct ColumnPair {
    std::size_t x = 0;
    std::size_t y = 0;
    bool in_degrees = false;
};

std::vector<ColumnPair> pairs_in(const Row& header, const TableOptions& options) {
    if (options.x_field.empty() != options.y_field.empty()) {
        throw InputError("`x_field` and `y_field` must be given together.");
    }
    if (!options.x_field.empty()) {
        const std::optional<std::size_t> x = column_called(header, options.x_field);
        const std::optional<std::size_t> y = column_called(header, options.y_field);
        if (x && y) {
            return {{*x, *y, std::ranges::count(columns_named(header, any_degrees.x), *x) > 0}};
        }
    }
    std::vector<ColumnPair> pairs;
    for (const AxisNames& names : axis_names) {
        const std::vector<std::size_t> xs = columns_named(header, names.x);
        const std::vector<std::size_t> ys = columns_named(header, names.y);
        for (std::size_t index = 0; index < std::min(xs.size(), ys.size()); ++index) {
            if (xs[index] == ys[index] ||
                std::ranges::count(pairs, xs[index], &ColumnPair::x) > 0) {
                continue;
            }
            pairs.push_back({xs[index], ys[index], names.in_degrees});
        }
    }
    return pairs;
}

/// Parses an angle such as 45°09'03.6"N, N 45 09.06 or 45.151 N. Returns its degrees, and the axis
/// that its letter shows, if any.
std::optional<std::pair<double, DMS::flag>> parse_angle(std::string text) {
    static const std::regex between_numbers(R"((\d) +(?=\d))");
    if (text.size() > 60 || parse_number(text, DecimalMark::point) ||
        parse_number(text, DecimalMark::comma)) {
        return std::nullopt;
    }
    text = std::regex_replace(replaced(std::move(text), ",", "."), between_numbers, "$1:");
    std::erase(text, ' ');
    // GeographicLib would add up the parts of "45-09-03".
    if (text.empty() || text.find_first_of("+-", 1) != std::string::npos) return std::nullopt;
    try {
        DMS::flag axis = DMS::NONE;
        const double degrees = DMS::Decode(text, axis);
        return std::pair(degrees, axis);
    } catch (const GeographicLib::GeographicErr&) {
        return std::nullopt;
    }
}

/// The rows' coordinates from one pair of columns, with NaN where there are none.
struct RowPlaces {
    ColumnPair columns;
    std::vector<Coordinates> places;
    std::vector<std::optional<Cell>> cells;  ///< Each row's cell, if it is on the grid.

    std::ptrdiff_t on_grid() const {
        return std::ranges::count_if(cells, [](const auto& cell) { return cell.has_value(); });
    }
};

RowPlaces places_by(ColumnPair pair, const InputTable& table, Progress& progress) {
    const NumberColumns numbers(table, {pair.x, pair.y}, pair.in_degrees ? 360 : HUGE_VAL);
    RowPlaces found{pair};
    const auto value = [&](const Row& row, std::size_t column, DMS::flag other_axis) {
        const auto angle = parse_angle(row.cells[column]);
        if (!angle) return numbers.at(row, column);
        if (angle->second == other_axis) {
            throw table.bad_cell(row, column, "belongs to the other axis. Swap the columns' names");
        }
        found.columns.in_degrees = true;
        return angle->first;
    };
    for (const Row& row : table.rows) {
        found.places.push_back(
            {value(row, pair.x, DMS::LATITUDE), value(row, pair.y, DMS::LONGITUDE)});
        progress.poll();
    }
    return found;
}

std::string crs_of(const RowPlaces& found, const InputTable& table) {
    if (!found.columns.in_degrees) return table.crs;
    return Crs::parse(table.crs, "crs").is_geographic() ? table.crs : "EPSG:4326";
}

void locate(RowPlaces& found, const InputTable& table, const Georeference& grid,
            Progress& progress) {
    const Crs crs = Crs::parse(crs_of(found, table), "crs");
    std::optional<Transformation> to_grid;
    if (crs.is_on_globe() && grid.crs.is_on_globe()) to_grid.emplace(crs, grid.crs);
    found.cells.clear();
    for (const Coordinates place : found.places) {
        const std::optional<Coordinates> at = to_grid ? (*to_grid)(place) : place;
        found.cells.push_back(at ? grid.cell_under(*at) : std::nullopt);
        progress.poll();
    }
}

/// True if two sets of coordinates agree, allowing for rounded degrees and a datum shift.
bool agree(const RowPlaces& a, const RowPlaces& b, const Georeference& grid) {
    const double metres_per_unit =
        grid.crs.is_geographic() ? 111'000 : grid.crs.horizontal_unit().metres;
    const double cell_metres = metres_per_unit * std::sqrt(std::abs(grid.transform.determinant()));
    const double slack = a.columns.in_degrees != b.columns.in_degrees ? 1000 / cell_metres : 0;
    return std::ranges::equal(a.cells, b.cells, [&](auto one, auto other) {
        return !one || !other ||
               std::hypot(one->col - other->col, one->row - other->row) <= 1.5 + slack;
    });
}

std::string names_of(const RowPlaces& found, const InputTable& table) {
    return fmt::format("'{}' and '{}'", table.header.cells[found.columns.x],
                       table.header.cells[found.columns.y]);
}

RowPlaces best_of(std::vector<RowPlaces> all, const InputTable& table, const Georeference& grid,
                  const InputContext& context) {
    const auto best = std::ranges::max_element(all, {}, &RowPlaces::on_grid);
    for (auto other = best + 1; other != all.end(); ++other) {
        if (other->on_grid() < best->on_grid() || agree(*best, *other, grid)) continue;
        const std::string doubt = fmt::format("{} has other places in {} than in {}", table.name,
                                              names_of(*other, table), names_of(*best, table));
        if (columns_named({.cells = {table.header.cells[best->columns.x]}},
                          "x|easting|lon(gitude)?")
                .empty()) {
            throw InputError("{}. Name the right columns in `x_field` and `y_field`.", doubt);
        }
        context.warn(doubt + ", which are used. Name others in `x_field` and `y_field`.");
        break;
    }
    return std::move(*best);
}

/// Reads columns such as X and Y as WGS 84 degrees, with a warning, if only that puts any row
/// on the grid.
void try_as_degrees(RowPlaces& found, const InputTable& table, const Georeference& grid,
                    const InputContext& context) {
    const auto is_beyond_degrees = [](Coordinates at) {
        return std::abs(at.x) > 360 || std::abs(at.y) > 90;
    };
    if (found.columns.in_degrees || !table.crs.empty() || !grid.crs.is_on_globe() ||
        std::ranges::any_of(found.places, is_beyond_degrees)) {
        return;
    }
    locate(found, table, grid, context.progress);
    if (found.on_grid() > 0) return;
    found.columns.in_degrees = true;
    locate(found, table, grid, context.progress);
    found.columns.in_degrees = found.on_grid() > 0;
    if (!found.columns.in_degrees) return;
    context.warn(fmt::format("{} of {} lie on the grid only as WGS 84 degrees, and are read so.",
                             names_of(found, table), table.name));
}

}  // namespace

bool has_coordinate_columns(const Row& header, const TableOptions& options) {
    return !pairs_in(header, options).empty();
}

std::array<std::size_t, 2> place_by_coordinates(InputTable& table, const Georeference* grid,
                                                const InputContext& context) {
    const TableOptions& options = context.options;
    std::vector<ColumnPair> pairs = pairs_in(table.header, options);
    if (pairs.empty()) {
        throw table.lacks("geometry, or columns x and y, lon and lat, or WKT");
    }
    if (grid == nullptr) pairs.resize(1);

    std::vector<RowPlaces> all;
    for (const ColumnPair pair : pairs) {
        try {
            all.push_back(places_by(pair, table, context.progress));
        } catch (const InputError&) {
            // A typing error in the plainest pair is reported. The other pairs may just hold words.
            if (all.empty()) throw;
        }
    }
    for (RowPlaces& each : all) {
        if (all.size() > 1) locate(each, table, *grid, context.progress);
    }
    RowPlaces chosen =
        all.size() > 1 ? best_of(std::move(all), table, *grid, context) : std::move(all.front());
    if (grid != nullptr) try_as_degrees(chosen, table, *grid, context);
    if (!options.x_field.empty() &&
        column_called(table.header, options.x_field) != chosen.columns.x) {
        context.warn(fmt::format("{} lacks the columns of `x_field` and `y_field`, so {} are used.",
                                 table.name, names_of(chosen, table)));
    }

    table.crs = crs_of(chosen, table);
    for (auto row = table.rows.begin(); const Coordinates at : chosen.places) {
        if (std::isfinite(at.x + at.y)) row->shape = Shape::point(at);
        ++row;
    }
    return {chosen.columns.x, chosen.columns.y};
}

}  // namespace terracast::io
