#include "engine/tools/flow/momentum/hydrograph.hpp"

#include "engine/io/named_units.hpp"
#include "engine/io/table/number_columns.hpp"
#include "engine/io/table/read_table.hpp"

namespace terracast::momentum {

namespace {

constexpr const char* time_pattern = "(elapsed_time|time|t)(_.*)?|seconds|minutes|hours";
constexpr const char* discharge_pattern = "(discharge|inflow|flow|q)(_.*)?";

double unit_of(const io::InputTable& table, std::size_t column, const io::UnitFactors& units,
               std::string_view known) {
    return io::unit_factor(table.name, table.header.cells[column],
                           R"(elapsed.time|time|discharge|inflow|flow|q\(t\)|[tq]\b|[tq]_)", units,
                           known);
}

}  // namespace

std::vector<kernels::Discharge> read_hydrograph(const std::string& source,
                                                const io::InputContext& context) {
    if (source.empty()) return {};
    const auto is_header = [](const io::Row& row) {
        return !io::columns_named(row, time_pattern).empty() &&
               !io::columns_named(row, discharge_pattern).empty();
    };
    const io::InputTable table =
        io::read_table(source, "hydrograph", {is_header, "time and discharge"}, context);
    const std::size_t time = table.required(time_pattern, "a column time");
    const std::size_t discharge = table.required(discharge_pattern, "a column discharge");
    const double seconds =
        unit_of(table, time, {{"|s|sec(ond)?s?", 1}, {"min(ute)?s?", 60}, {"h|hrs?|hours?", 3600}},
                "s, min and h");
    const double cubic_metres = unit_of(table, discharge,
                                        {{"|m(3|³)s(ec)?(-1)?|cumecs|cms", 1},
                                         {"ls", 1e-3},
                                         {"cfs|ft(3|³)s", 0.3048 * 0.3048 * 0.3048}},
                                        "m3/s, l/s and cfs");

    const io::NumberColumns numbers(table, {time, discharge});
    std::vector<kernels::Discharge> rows;
    for (const io::Row& row : table.rows) {
        kernels::Discharge next{seconds * numbers.at(row, time),
                                cubic_metres * numbers.at(row, discharge)};
        if (!(next.time >= 0 && next.time <= 1e6)) {
            throw table.bad_cell(row, time, "must be from 0 to 1,000,000 s");
        }
        if (!(next.rate >= 0 && next.rate <= 1e8)) {
            throw table.bad_cell(row, discharge, "must be from 0 to 1e8 m3/s");
        }
        if (!rows.empty()) {
            // Two rows may have one time, for a sudden change.
            const kernels::Discharge& last = rows.back();
            if (next.time < last.time) {
                throw table.bad_cell(row, time, "must not be earlier than the row above");
            }
            next.volume = last.volume + (next.time - last.time) * (next.rate + last.rate) / 2;
        }
        rows.push_back(next);
    }
    if (rows.empty() || rows.back().volume == 0) {
        throw InputError("{} gives no volume. It needs rows at two times, and a discharge above 0.",
                         table.name);
    }
    while (rows[rows.size() - 2].volume == rows.back().volume) rows.pop_back();
    return rows;
}

}  // namespace terracast::momentum
