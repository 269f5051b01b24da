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

void keep_airport(io::InputTable& input_table, const std::string& airport) {
    const std::optional<std::size_t> column = input_table.column("airport|airport_ident");
    if (!column || input_table.rows.empty()) return;
    std::set<std::string> codes;
    for (const io::Row& row : input_table.rows) codes.insert(upper_case(row.cells[*column]));
    if (airport.empty() ? codes.size() > 1 : !codes.contains(upper_case(airport))) {
        throw InputError("{} has {}. Set `airport` to {}.", input_table.name,
                         airport.empty() ? "several airports" : "no airport '" + airport + "'",
                         one_of(std::vector(codes.begin(), codes.end())));
    }
    std::erase_if(input_table.rows, [&](const io::Row& row) {
        return !airport.empty() && upper_case(row.cells[*column]) != upper_case(airport);
    });
}

/// Reads lines from four coordinate columns. A row with an empty coordinate gets no geometry.
class Ends {
public:
    Ends(const io::InputTable& input_table, std::initializer_list<std::string> names)
        : columns_(find(input_table, names)), numbers_(input_table, columns_) {}

    io::Shape of(const io::Row& row) const {
        const auto at = [&](int index) { return numbers_.at(row, columns_[index]); };
        if (!std::isfinite(at(0) + at(1) + at(2) + at(3))) return {};
        return io::Shape::from_wkt(
            fmt::format("LINESTRING({} {},{} {})", at(0), at(1), at(2), at(3)));
    }

private:
    static std::vector<std::size_t> find(const io::InputTable& input_table,
                                         std::initializer_list<std::string> names) {
        std::vector<std::size_t> columns;
        for (const std::string& name : names) {
            columns.push_back(input_table.required(name, "a column " + name));
        }
        return columns;
    }

    std::vector<std::size_t> columns_;
    io::NumberColumns numbers_;
};

/// Returns each row's threshold displacement in metres, or 0 where none is given.
std::vector<double> displacements(const io::InputTable& input_table, const std::string& pattern) {
    std::vector<double> metres(input_table.rows.size());
    const std::optional<std::size_t> column = input_table.column(pattern);
    if (!column) return metres;
    const bool in_feet =
        !io::columns_named(input_table.header, pattern + R"([_(\[](ft|feet).*)").empty();
    const io::NumberColumns numbers(input_table, {*column});
    std::ranges::transform(input_table.rows, metres.begin(), [&](const io::Row& row) {
        const double value = numbers.at(row, *column);
        return std::isnan(value) ? 0 : value * (in_feet ? metres_per_foot : 1);
    });
    return metres;
}

/// Converts OurAirports' runways.csv, in which each row holds both directions. Closed runways, and
/// those with no coordinates, are left out.
RunwayTable from_our_airports(io::InputTable input_table) {
    if (const std::optional<std::size_t> closed = input_table.column("closed")) {
        std::erase_if(input_table.rows,
                      [&](const io::Row& row) { return row.cells[*closed] == "1"; });
    }
    RunwayTable table{{.name = input_table.name, .header = {0, {"runway"}}, .crs = "EPSG:4326"}};
    for (const auto& [near, far] :
         {std::pair<std::string, std::string>{"le_", "he_"}, {"he_", "le_"}}) {
        const std::size_t name = input_table.required(near + "ident", "a column " + near + "ident");
        const Ends ends(input_table, {near + "longitude_deg", near + "latitude_deg",
                                      far + "longitude_deg", far + "latitude_deg"});
        const std::vector<double> displaced = displacements(input_table, near + "displaced.*");
        for (std::size_t index = 0; index < input_table.rows.size(); ++index) {
            const io::Row& row = input_table.rows[index];
            if (const io::Shape line = ends.of(row)) {
                table.input_table.rows.push_back({row.number, {row.cells[name]}, line});
                table.displaced.push_back(displaced[index]);
            }
        }
    }
    return table;
}

}  // namespace

RunwayTable read_runway_table(const std::string& source, std::string_view parameter,
                              const std::string& airport, const io::InputContext& context) {
    io::InputTable input_table = io::read_table(
        source, parameter,
        {[](const io::Row& row) {
             return row.cells.size() > 1 &&
                    !io::columns_named(row, std::string(name_pattern) + "|le_ident").empty();
         },
         "runway, and WKT or x_start, y_start, x_end and y_end"},
        context);
    keep_airport(input_table, airport);
    if (input_table.column("le_ident")) return from_our_airports(std::move(input_table));

    if (!input_table.is_layer && input_table.column("x_start")) {
        const Ends ends(input_table, {"x_start", "y_start", "x_end", "y_end"});
        for (io::Row& row : input_table.rows) row.shape = ends.of(row);
    } else {
        io::place_rows(input_table, nullptr, context);
    }
    const std::size_t name =
        input_table.required(name_pattern, "a field runway or helipad, with names such as 06");
    std::vector<double> displaced = displacements(input_table, "displaced.*");
    return {std::move(input_table), name, std::move(displaced)};
}

}  // namespace terracast::risk
