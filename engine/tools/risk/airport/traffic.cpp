#include "engine/tools/risk/airport/traffic.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/table/number_columns.hpp"

namespace terracast::risk {

namespace {

using OptionalColumn = std::optional<std::size_t>;

/// Returns advice on encodings if `name` has bytes that io::Row escaped as \x, or else "".
std::string encoding_hint(const std::string& name) {
    return name.find("\\x") == std::string::npos ? "" : fmt::format(". {}", io::encoding_advice);
}

class TrafficReader {
public:
    TrafficReader(const io::InputTable& table, const Airport& airport, const Routes& routes,
                  const AircraftTypes& types)
        : input_table_(table), airport_(airport), routes_(routes), types_(types) {
        if (type_ && types.are_given) return;
        if (!category_) throw table.lacks("a column category");
        if (!mtow_) throw table.lacks("a column mtow_kg");
    }

    bool has_routes() const { return route_.has_value(); }

    Flights read(const io::Row& row) const {
        Flights flights{.row = row.number, .runway = &runway_in(row)};
        flights.route = route_in(row, *flights.runway);
        flights.phase = word(row, phase_, phase_named, phase_names);
        flights.aircraft = aircraft_in(row);
        flights.movements = number(row, movements_, {0, 1e7}, "movements a year");
        if (const OptionalColumn period = given(row, period_)) {
            flights.period = word(row, *period, period_named, period_names);
        }
        if (const OptionalColumn area = given(row, crash_area_)) {
            flights.crash_area = number(row, *area, {1, 1e5}, "m2");
        }

        const bool is_helicopter = flights.aircraft.group() == Group::helicopter;
        if (is_helicopter != flights.runway->is_pad()) {
            throw input_table_.bad_cell(
                row, runway_,
                is_helicopter ? "is a runway, and a helicopter needs a point of `helipads`"
                              : "is a helipad, and this is no helicopter");
        }
        if (given(row, sector_start_) || given(row, sector_end_)) read_sector(row, flights);
        return flights;
    }

private:
    /// Returns `column` if it exists and the row's cell in it is not empty.
    static OptionalColumn given(const io::Row& row, OptionalColumn column) {
        return column && !row.cells[*column].empty() ? column : std::nullopt;
    }

    std::size_t needed(const std::string& name) const {
        return input_table_.required(name, "a column " + name);
    }

    std::vector<std::size_t> numeric_columns() const {
        std::vector<std::size_t> columns{movements_};
        if (mtow_) columns.push_back(mtow_->index);
        for (const OptionalColumn column : {crash_area_, sector_start_, sector_end_}) {
            if (column) columns.push_back(*column);
        }
        return columns;
    }

    template <class Enum>
    Enum word(const io::Row& row, std::size_t column,
              std::optional<Enum> (&named)(std::string_view), Names names) const {
        if (const std::optional<Enum> value = named(row.cells[column])) return *value;
        throw input_table_.bad_cell(row, column, "must be " + one_of(names));
    }

    double number(const io::Row& row, std::size_t column, ValueRange range,
                  std::string_view unit) const {
        const double value = numbers_.at(row, column);
        if (value >= range.low && value <= range.high) return value;
        throw input_table_.bad_cell(
            row, column,
            fmt::format("{}must be from {} to {} {}", value < 0 ? "is negative, and " : "",
                        range.low, range.high, unit));
    }

    const Runway& runway_in(const io::Row& row) const {
        const std::string key = key_of(row.cells[runway_]);
        std::vector<std::string> names;
        for (const Runway& runway : airport_.runways()) {
            if (key_of(runway.name) == key) return runway;
            names.push_back(runway.name);
        }
        throw input_table_.bad_cell(
            row, runway_,
            "is not among `runways`. It must be " + one_of(names) + encoding_hint(key));
    }

    const Route* route_in(const io::Row& row, const Runway& runway) const {
        if (!route_ || row.cells[*route_].empty()) return nullptr;
        if (runway.is_pad()) {
            throw input_table_.bad_cell(
                row, *route_, "must be empty at a helipad. Give sector_start and sector_end");
        }
        const std::string& name = row.cells[*route_];
        if (const Route* const route = routes_.find(name, runway)) return route;
        if (!routes_.are_given()) {
            throw input_table_.bad_cell(row, *route_, "is a route, but `routes` is not given");
        }
        throw input_table_.bad_cell(row, *route_,
                                    "is not among `routes`. It must be empty, or " +
                                        one_of(routes_.names()) + encoding_hint(name));
    }

    /// Returns what `aircraft_types` says of the row's type. `lacking` is what the row needs of it.
    const AircraftFacts& facts_of_type(const io::Row& row, std::size_t column,
                                       std::string_view lacking) const {
        if (const AircraftFacts* const facts = types_.find(row.cells[column])) return *facts;
        throw input_table_.bad_cell(
            row, column,
            types_.are_given
                ? fmt::format("is not in `aircraft_types`. Add it, or give a {}", lacking)
                : fmt::format("needs the table `aircraft_types`, or a {}", lacking));
    }

    /// Returns a fact that the row leaves to its type.
    template <class Fact>
    Fact by_type(const io::Row& row, std::optional<Fact> AircraftFacts::* fact,
                 std::string_view name) const {
        const OptionalColumn type = given(row, type_);
        if (!type) {
            throw input_table_.bad_row(
                row, fmt::format("it needs a {}, or an icao_type that `aircraft_types` has", name));
        }
        if (const std::optional<Fact> value = facts_of_type(row, *type, name).*fact) return *value;
        throw input_table_.bad_cell(row, *type, fmt::format("has no {} in `aircraft_types`", name));
    }

    double weight_in(const io::Row& row, Group usual) const {
        // No aircraft weighs over 700 t, and none that carries freight or passengers under 700 kg.
        const ValueRange range{usual == Group::heavy ? 700.0 : 100.0, 700'000};
        const bool is_own = mtow_ && given(row, mtow_->index);
        const double kg = is_own ? mtow_->kg_per_unit * numbers_.at(row, mtow_->index)
                                 : by_type(row, &AircraftFacts::mtow_kg, "weight");
        const double most = usual == Group::light ? least_heavy_kg : range.high;
        const auto refusal = [&](const std::string& why) {
            return is_own ? input_table_.bad_cell(row, mtow_->index, why)
                          : input_table_.bad_row(
                                row, fmt::format("its type's weight, {:g} kg, {}", kg, why));
        };
        if (kg > 0 && kg < range.low && 1000 * kg < most) {
            throw refusal(
                fmt::format("looks like tonnes. Give kilograms, as in {:.0f}", 1000 * kg));
        }
        if (!(kg >= range.low && kg <= range.high)) {
            throw refusal(fmt::format("must be from {} to {} kg{}", range.low, range.high,
                                      kg > 0 && kg < 100 ? ". No model here is for drones" : ""));
        }
        if (usual == Group::light && kg >= least_heavy_kg) {
            throw refusal(fmt::format("is too heavy for the category light, which is under {} kg",
                                      least_heavy_kg));
        }
        return kg;
    }

    Aircraft aircraft_in(const io::Row& row) const {
        const OptionalColumn category = given(row, category_);
        Aircraft aircraft{category ? word(row, *category, category_named, category_names)
                                   : by_type(row, &AircraftFacts::category, "category")};
        aircraft.mtow_kg = weight_in(row, group_of(aircraft.category));
        const bool is_heavy = aircraft.group() == Group::heavy;
        if (const OptionalColumn column = given(row, generation_)) {
            aircraft.generation = generation_in(input_table_, row, *column);
            if (is_heavy && key_of(row.cells[*column]) == "4") {
                throw input_table_.bad_cell(row, *column,
                                            "is for light aircraft, and this is heavy");
            }
        } else if (is_heavy && given(row, type_)) {
            // The regional rates of business jets are the same for every generation.
            const AircraftFacts* const facts = types_.find(row.cells[type_.value_or(0)]);
            aircraft.generation = aircraft.category == Category::business_jet
                                      ? (facts != nullptr ? facts->generation : std::nullopt)
                                      : by_type(row, &AircraftFacts::generation, "generation");
        }
        return aircraft;
    }

    void read_sector(const io::Row& row, Flights& flights) const {
        if (!flights.runway->is_pad()) {
            throw input_table_.bad_row(row, "only a helicopter has a sector");
        }
        flights.sector_start = number(row, needed("sector_start"), {0, 360}, "degrees");
        const double width =
            number(row, needed("sector_end"), {0, 360}, "degrees") - flights.sector_start;
        flights.sector_width = width < 0 ? width + 360 : width;
        if (flights.sector_width < 1) {
            throw input_table_.bad_row(row, "its sector must be at least 1 degree wide");
        }
    }

    const io::InputTable& input_table_;
    const Airport& airport_;
    const Routes& routes_;
    const AircraftTypes& types_;

    std::size_t runway_ = needed("runway");
    std::size_t phase_ = needed("phase");
    OptionalColumn category_ = input_table_.column("category");
    std::optional<WeightColumn> mtow_ = WeightColumn::find(input_table_);
    // This column's header must not give another unit in brackets than per year.
    std::size_t movements_ = input_table_.required(
        R"(movements(?!_?[(\[](?!.*(year|yr|annu|jaar|/a))))", "a column movements, of a year");
    OptionalColumn route_ = input_table_.column("route");
    OptionalColumn generation_ = input_table_.column("generation");
    OptionalColumn type_ =
        input_table_.column(input_table_.column("icao_type") ? "icao_type" : type_column_names);
    OptionalColumn period_ = input_table_.column("period");
    OptionalColumn crash_area_ = input_table_.column("crash_area(_m2)?");
    OptionalColumn sector_start_ = input_table_.column("sector_start");
    OptionalColumn sector_end_ = input_table_.column("sector_end");
    io::NumberColumns numbers_{input_table_, numeric_columns()};
};

}  // namespace

Traffic read_traffic(const std::string& source, const Airport& airport, const Routes& routes,
                     const AircraftTypes& types, const io::InputContext& context,
                     FaultList& faults) {
    const io::InputTable table = io::read_table(
        source, "traffic",
        {[](const io::Row& row) {
             return io::columns_named(row, "runway|phase|category|mtow_kg|movements").size() > 1;
         },
         "runway, route, phase, category, generation, mtow_kg and movements"},
        context);
    const TrafficReader reader(table, airport, routes, types);
    if (table.rows.empty()) throw InputError("{} has no rows below its header.", table.name);
    if (routes.are_given() && !reader.has_routes()) {
        context.warn(table.name +
                     " has no column route, so all of it flies along the runways' axes.");
    }
    Traffic traffic{table.name};
    for (const io::Row& row : table.rows) {
        try {
            traffic.rows.push_back(reader.read(row));
        } catch (const InputError& error) {
            faults.add(error.what());
        }
        context.progress.poll();
    }
    return traffic;
}

}  // namespace terracast::risk
