#include "engine/tools/risk/zones/population.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "engine/io/named_units.hpp"
#include "engine/io/raster/align/dasymetric.hpp"
#include "engine/io/report/numbers.hpp"
#include "engine/io/table/number_columns.hpp"
#include "engine/io/vector/features.hpp"
#include "engine/text.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"

namespace terracast::risk {

namespace {

constexpr const char* any_time = "population|people|persons|inhabitants|residents|count|pop";
constexpr const char* by_day = "(pop(ulation)?_)?day|day_pop(ulation)?";
constexpr const char* by_night = "(pop(ulation)?_)?night|night_pop(ulation)?";
constexpr double seconds_per_cell_read = 14e-9;  ///< For an uncompressed GeoTIFF.

std::size_t count_column(const io::InputTable& table, const std::string& name) {
    if (const auto found = io::column_called(table.header, name)) return *found;
    throw InputError("`population_field` '{:.60}' is not a field of {}. It has: {:.300}.", name,
                     table.name, fmt::format("{}", fmt::join(table.header.cells, ", ")));
}

/// Returns the columns that hold the counts of people. `period` is the period that the layer is
/// for, or unset if it may hold both.
std::vector<std::size_t> count_columns(const io::InputTable& table,
                                       const std::vector<std::string>& fields,
                                       std::optional<Period> period) {
    if (fields.size() == 2 && !period) {
        return {count_column(table, fields[0]), count_column(table, fields[1])};
    }
    if (!fields.empty()) {
        return {count_column(table, period == Period::night ? fields.back() : fields.front())};
    }

    const std::optional<std::size_t> day = table.column(by_day);
    const std::optional<std::size_t> night = table.column(by_night);
    if (period == Period::day && day) return {*day};
    if (period == Period::night && night) return {*night};
    if (!period && day && night) return {*day, *night};
    if (!period && (day || night)) {
        throw InputError(
            "{} has only one of the fields day and night. Set `population_field` to one field, or "
            "to two.",
            table.name);
    }
    return {table.required(any_time,
                           "a field population, or day and night, or else set `population_field`")};
}

/// Empties the cells that hold one of the `nodata` codes, and refuses other negative counts.
void clear_codes(io::InputTable& table, std::size_t column, const std::vector<ValueRange>& nodata) {
    const io::NumberColumns numbers(table, {column});
    for (io::Row& row : table.rows) {
        const double count = numbers.at(row, column);
        if (std::ranges::any_of(
                nodata, [&](ValueRange code) { return count >= code.low && count <= code.high; })) {
            row.cells[column].clear();
        } else if (count < 0) {
            throw table.bad_cell(
                row, column,
                "is no count. If it means withheld or unknown, set `population_nodata` to it");
        }
    }
}

void place_on_mask(Population& population, const RasterInput& mask, const io::InputGrid& inputs) {
    const Georeference& grid = inputs.grid();
    Progress& progress = inputs.context().progress;
    // A district that sticks out of the grid also has people on its buildings out there.
    const Bounds on_grid = grid.bounds(grid.window());
    Bounds area = on_grid;
    std::vector<std::vector<io::Counted>> periods;
    for (const auto& period : population.periods) {
        std::vector<io::Counted>& parts = periods.emplace_back(period->parts(grid, progress));
        std::erase_if(parts, [&](const auto& part) { return !meet(part.shape.bounds(), on_grid); });
        for (const io::Counted& part : parts) area = enclosing(area, part.shape.bounds());
    }
    const io::Sites sites = io::read_sites(mask, "population_mask", area, inputs);
    for (std::size_t period = 0; period < periods.size(); ++period) {
        const io::Placed placed = io::placed_on(sites, periods[period], progress);
        population.periods[period] = io::counts_of(placed.parts);
        if (placed.from_beyond > 0.1 * placed.moved) {
            inputs.context().warn(
                fmt::format("{} people are in districts that lie mostly beyond all of "
                            "`population_mask`, and are all placed on it. If it was clipped, that "
                            "overstates them: give it for whole districts.",
                            io::rounded_count(placed.from_beyond)));
        }
        if (placed.left == 0) continue;
        inputs.context().warn(fmt::format(
            "{} of {} people{} are in districts or cells where `population_mask` marks nothing, or "
            "beyond it, and stay spread over those.",
            io::rounded_count(placed.left), io::rounded_count(placed.left + placed.moved),
            periods.size() > 1 ? fmt::format(" by {}", period_names.at(period)) : ""));
    }
    population.reading_seconds = 0;
    population.is_placed = true;
}

}  // namespace

Population Population::read(const ZoneOptions& options, const io::InputGrid& inputs) {
    const Georeference& grid = inputs.grid();
    const Warn& warn = inputs.context().warn;
    Population population;
    const auto add = [&](RasterInput input, std::string_view parameter,
                         std::optional<Period> period) {
        if (!io::is_vector(input)) {
            std::ranges::copy(options.population_nodata, std::back_inserter(input.nodata));
            io::ValueReader raster = inputs.open_values(input, parameter);
            io::check_counts(raster.name(), raster.unit());
            // A dialog offers the active layer, which is often the last result, so reject that.
            if (raster.mentions("TERRACAST_TOOL=")) {
                throw InputError("{} is a result of Terracast, and no count of people.",
                                 raster.name());
            }
            population.reading_seconds +=
                seconds_per_cell_read * static_cast<double>(raster.cells_under(grid));
            population.periods.push_back(io::counts_in(std::move(raster), grid, warn));
            return;
        }
        io::InputTable table = inputs.read_features(input.path, parameter, io::Keep::near_grid);
        for (const std::size_t column : count_columns(table, options.population_field, period)) {
            io::check_counts(table.name, table.header.cells[column]);
            clear_codes(table, column, options.population_nodata);
            population.periods.push_back(
                io::counts_in(table, column, warn, inputs.context().progress));
        }
    };
    if (options.population_field.size() > 2) {
        throw InputError("`population_field` must be one field, or that by day and that by night.");
    }
    if (options.night_population && !options.population) {
        throw InputError("`night_population` needs `population`, which is then that by day.");
    }
    if (options.population) {
        add(options.population, "population",
            options.night_population ? std::optional(Period::day) : std::nullopt);
    }
    if (options.night_population) add(options.night_population, "night_population", Period::night);
    if (options.population_mask && !options.population) {
        throw InputError("`population_mask` needs `population`, whose people it places.");
    }
    if (options.population_mask) place_on_mask(population, options.population_mask, inputs);
    return population;
}

}  // namespace terracast::risk
