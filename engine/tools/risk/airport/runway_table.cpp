#include "engine/tools/risk/airport/runway_table.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/io/table/number_columns.hpp"
#include "engine/io/vector/features.hpp"
#include "engine/text.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"

namespace terracast::risk {

namespace {

constexpr double metres_per_foot = 0.3048;
constexpr const char* name_pattern = "runway|helipad";

void keep_airport(io::Sheet& sheet, const std::string& airport) {
    const std::optional<std::size_t> column = sheet.column("airport|airport_ident");
    if (!column || sheet.rows.empty()) return;
    std::set<std::string> codes;
    for (const io::Row& row : sheet.rows) codes.insert(upper_case(row.cells[*column]));
    if (airport.empty() ? codes.size() > 1 : !codes.contains(upper_case(airport))) {
        throw InputError("{} has {}. Set `airport` to {}.", sheet.name,
                         airport.empty() ? "several airports" : "no airport '" + airport + "'",
                         one_of(std::vector(codes.begin(), codes.end())));
    }
    std::erase_if(sheet.rows, [&](const io::Row& row) {
        return !airport.empty() && upper_case(row.cells[*column]) != upper_case(airport);
    });
}

/// Reads lines from four columns. A row with an empty one has no shape.
class Ends {
public:
    Ends(const io::Sheet& sheet, std::initializer_list<std::string> names)
        : columns_(find(sheet, names)), numbers_(sheet, columns_) {}

    io::Shape of(const io::Row& row) const {
        const auto at = [&](int index) { return numbers_.at(row, columns_[index]); };
        if (!std::isfinite(at(0) + at(1) + at(2) + at(3))) return {};
        return io::Shape::from_wkt(
            fmt::format("LINESTRING({} {},{} {})", at(0), at(1), at(2), at(3)));
    }

private:
    static std::vector<std::size_t> find(const io::Sheet& sheet,
                                         std::initializer_list<std::string> names) {
        std::vector<std::size_t> columns;
        for (const std::string& name : names) {
            columns.push_back(sheet.required(name, "a column " + name));
        }
        return columns;
    }

    std::vector<std::size_t> columns_;
    io::NumberColumns numbers_;
};

/// In metres, for each row.
std::vector<double> displacements(const io::Sheet& sheet, const std::string& pattern) {
    std::vector<double> metres(sheet.rows.size());
    const std::optional<std::size_t> column = sheet.column(pattern);
    if (!column) return metres;
    const bool in_feet = !io::columns_named(sheet.header, pattern + R"([_(\[](ft|feet).*)").empty();
    const io::NumberColumns numbers(sheet, {*column});
    std::ranges::transform(sheet.rows, metres.begin(), [&](const io::Row& row) {
        const double value = numbers.at(row, *column);
        return std::isnan(value) ? 0 : value * (in_feet ? metres_per_foot : 1);
    });
    return metres;
}

/// Each of its rows is both directions. Closed runways, and those with no place, are left out.
RunwayTable from_our_airports(io::Sheet sheet) {
    if (const std::optional<std::size_t> closed = sheet.column("closed")) {
        std::erase_if(sheet.rows, [&](const io::Row& row) { return row.cells[*closed] == "1"; });
    }
    RunwayTable table{
        {.name = sheet.name, .files = sheet.files, .header = {0, {"runway"}}, .crs = "EPSG:4326"}};
    for (const auto& [near, far] :
         {std::pair<std::string, std::string>{"le_", "he_"}, {"he_", "le_"}}) {
        const std::size_t name = sheet.required(near + "ident", "a column " + near + "ident");
        const Ends ends(sheet, {near + "longitude_deg", near + "latitude_deg",
                                far + "longitude_deg", far + "latitude_deg"});
        const std::vector<double> displaced = displacements(sheet, near + "displaced.*");
        for (std::size_t index = 0; index < sheet.rows.size(); ++index) {
            const io::Row& row = sheet.rows[index];
            if (const io::Shape line = ends.of(row)) {
                table.sheet.rows.push_back({row.number, {row.cells[name]}, line});
                table.displaced.push_back(displaced[index]);
            }
        }
    }
    return table;
}

}  // namespace

RunwayTable read_runway_table(const std::string& source, std::string_view parameter,
                              const std::string& airport, const io::TableContext& context) {
    io::Sheet sheet = io::read_sheet(
        source, parameter,
        {[](const io::Row& row) {
             return row.cells.size() > 1 &&
                    !io::columns_named(row, std::string(name_pattern) + "|le_ident").empty();
         },
         "runway, and WKT or x_start, y_start, x_end and y_end"},
        context);
    keep_airport(sheet, airport);
    if (sheet.column("le_ident")) return from_our_airports(std::move(sheet));

    if (!sheet.is_layer && sheet.column("x_start")) {
        const Ends ends(sheet, {"x_start", "y_start", "x_end", "y_end"});
        for (io::Row& row : sheet.rows) row.shape = ends.of(row);
    } else {
        io::place_rows(sheet, nullptr, context);
    }
    const std::size_t name =
        sheet.required(name_pattern, "a field runway or helipad, with names such as 06");
    std::vector<double> displaced = displacements(sheet, "displaced.*");
    return {std::move(sheet), name, std::move(displaced)};
}

}  // namespace terracast::risk
