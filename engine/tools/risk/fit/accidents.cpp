#include "engine/tools/risk/fit/accidents.hpp"

#include <fmt/ranges.h>
#include <cmath>
#include <map>

#include "engine/io/named_units.hpp"
#include "engine/io/table/number_columns.hpp"
#include "engine/io/table/read_table.hpp"
#include "engine/text.hpp"

namespace terracast::risk {

namespace {

/// Seven parameters describe the density past a runway's end, and so need about this many accidents
/// there. A share needs fewer.
constexpr int least_past_an_end = 30;
constexpr int least_severe = 10;

enum class FlightPhase : std::uint8_t { takeoff, climb, approach, go_around, landing };

std::optional<FlightPhase> flight_phase_named(std::string_view text) {
    using enum FlightPhase;
    const std::initializer_list<std::pair<FlightPhase, std::vector<std::string_view>>> words{
        {takeoff, {"takeoff", "departure", "takeoff_overrun"}},
        {climb, {"climb", "initial_climb", "takeoff_overshoot", "overshoot"}},
        {approach, {"approach", "final_approach", "landing_undershoot", "undershoot"}},
        {go_around, {"go_around", "missed_approach"}},
        {landing, {"landing", "arrival", "landing_overrun"}}};
    for (const auto& [phase, names] : words) {
        if (find_word(names, text)) return phase;
    }
    return std::nullopt;
}

/// Returns the stages, with no sites yet, and the stage of each FlightPhase.
std::pair<std::vector<Stage>, std::array<int, 5>> stages_for(FittedAircraft aircraft) {
    using enum Accident;
    if (aircraft == FittedAircraft::light) {
        return {{{"take-off and climb", light_takeoff},
                 {"approach", light_landing, true},
                 {"landing and go-around", light_landing}},
                {0, 0, 1, 2, 2}};
    }
    return {{{"take-off", takeoff_overrun},
             {"climb", takeoff_overshoot},
             {"approach", landing_undershoot, true},
             {"landing and go-around", landing_overrun}},
            {0, 1, 2, 3, 3}};
}

class SiteReader {
public:
    explicit SiteReader(const io::InputTable& table) : table_(table) {
        if (!along_ && !from_start_) throw table.lacks("a column along_m or from_start_m");
        for (const std::size_t column : numeric_columns()) {
            io::check_unit(table.name, table.header.cells[column], "m");
        }
    }

    bool tells_severe() const { return severe_.has_value(); }

    bool is_of(const io::Row& row, FittedAircraft aircraft) const {
        constexpr auto names = std::to_array<std::string_view>({"light", "heavy"});
        if (!aircraft_) return true;
        const std::optional<std::size_t> index = find_word(names, row.cells[*aircraft_]);
        if (!index) throw table_.bad_cell(row, *aircraft_, "must be light or heavy");
        return static_cast<FittedAircraft>(*index) == aircraft;
    }

    std::optional<FlightPhase> phase_in(const io::Row& row) const {
        return flight_phase_named(row.cells[phase_]);
    }

    /// With no airport, each accident counts as at one of its own.
    std::string airport_in(const io::Row& row) const {
        return airport_ && !row.cells[*airport_].empty() ? upper_case(row.cells[*airport_])
                                                         : fmt::format("row {:09}", row.number);
    }

    AccidentSite site_in(const io::Row& row) const {
        AccidentSite site{.length = numbers_.at(row, length_), .is_severe = is_severe(row)};
        if (!(site.length >= 50 && site.length <= 20'000)) {
            throw table_.bad_cell(row, length_, "must be the runway's length, from 50 to 20000 m");
        }
        double along = along_ ? numbers_.at(row, *along_) : std::nan("");
        if (const double x = from_start_ ? numbers_.at(row, *from_start_) : std::nan("");
            !std::isnan(x)) {
            site.from_start = x;
            along = std::max(-x, x - site.length);
        }
        const double across = std::abs(numbers_.at(row, across_));
        if (std::isnan(along) != std::isnan(across)) {
            throw table_.bad_row(row, "it must have both of its distances, or neither");
        }
        constexpr double rounding = 0.51;
        if (along_ && along < -rounding * site.length - 1) {
            throw table_.bad_cell(row, *along_,
                                  "lies beyond the runway's middle. Count it from the nearer end");
        }
        if (!std::isnan(along)) std::tie(site.along, site.across) = std::pair(along, across);
        return site;
    }

private:
    using OptionalColumn = std::optional<std::size_t>;

    bool is_severe(const io::Row& row) const {
        constexpr auto yes = std::to_array<std::string_view>({"1", "true", "yes", "y"});
        constexpr auto no = std::to_array<std::string_view>({"0", "false", "no", "n", ""});
        if (!severe_ || find_word(no, key_of(row.cells[*severe_]))) return false;
        if (find_word(yes, key_of(row.cells[*severe_]))) return true;
        throw table_.bad_cell(row, *severe_, "must be 1 or 0");
    }

    std::vector<std::size_t> numeric_columns() const {
        std::vector<std::size_t> columns{length_, across_};
        for (const OptionalColumn column : {along_, from_start_}) {
            if (column) columns.push_back(*column);
        }
        return columns;
    }

    const io::InputTable& table_;
    std::size_t phase_ = table_.required("phase", "a column phase");
    std::size_t length_ =
        table_.required("(runway_)?length(_m)?", "a column length_m, of the runway in metres");
    std::size_t across_ = table_.required("across(_m)?", "a column across_m");
    OptionalColumn along_ = table_.column("along(_m)?");
    OptionalColumn from_start_ = table_.column("from_start(_m)?");
    OptionalColumn airport_ = table_.column("airport");
    OptionalColumn aircraft_ = table_.column("aircraft");
    OptionalColumn severe_ = table_.column("severe");
    io::NumberColumns numbers_{table_, numeric_columns()};
};

/// Removes the stages of accident types that have no accidents, and refuses those with too few.
void check_counts_of(Accidents& accidents, const FitLocationModelOptions& options) {
    std::map<Accident, std::size_t> by_type;
    for (const Stage& stage : accidents.stages) by_type[stage.accident] += stage.sites.size();
    std::erase_if(accidents.stages,
                  [&](const Stage& stage) { return by_type[stage.accident] == 0; });
    const char* const kind = options.aircraft == FittedAircraft::light ? "light" : "heavy";
    if (accidents.stages.empty()) {
        throw InputError(
            "{} has no accidents of {} aircraft to fit. Check `aircraft` and `window`.",
            accidents.name, kind);
    }
    std::vector<std::string> few;
    for (const Stage& stage : accidents.stages) {
        const auto past = std::ranges::count_if(stage.sites, &AccidentSite::is_past_an_end);
        if (past < least_past_an_end) few.push_back(fmt::format("{} in {}", past, stage.label));
    }
    if (!few.empty()) {
        throw InputError(
            "{} has too few accidents of {} aircraft past a runway's end: {}. A fit needs {} in "
            "each. Add accidents, or remove all the rows of {}.",
            accidents.name, kind, fmt::join(few, ", "), least_past_an_end,
            options.aircraft == FittedAircraft::light
                ? "that accident type: approaches and landings go together"
                : "those phases");
    }
    for (const Stage& stage : accidents.stages) {
        const auto severe = std::ranges::count_if(stage.sites, &AccidentSite::is_severe);
        if (!accidents.shares_are_of_severe || severe >= least_severe) continue;
        throw InputError(
            "{} has too few severe accidents: {} in {}, and a share needs {}. Set `shares` to all.",
            accidents.name, severe, stage.label, least_severe);
    }
    if (accidents.airports < options.folds) {
        throw InputError("{} has {} airports, and `folds` holds out {} groups of them. Lower it.",
                         accidents.name, accidents.airports, options.folds);
    }
}

}  // namespace

Accidents Accidents::read(const FitLocationModelOptions& options, const io::InputContext& context) {
    const io::InputTable table = io::read_table(
        options.accidents, "accidents",
        {[](const io::Row& row) {
             return io::columns_named(row, "phase|(length|along|across)(_.*)?").size() > 1;
         },
         "airport, length_m, phase, along_m and across_m"},
        context);
    const SiteReader reader(table);
    if (options.shares == ShareBasis::severe && !reader.tells_severe()) {
        throw table.lacks("a column severe, or else set `shares` to all");
    }
    auto [stages, stage_of] = stages_for(options.aircraft);
    std::vector<std::tuple<std::string, int, AccidentSite>> sites;
    std::vector<int> of_other_phases;
    int beyond = 0;
    for (const io::Row& row : table.rows) {
        context.progress.poll();
        if (!reader.is_of(row, options.aircraft)) continue;
        const AccidentSite site = reader.site_in(row);
        const std::optional<FlightPhase> phase = reader.phase_in(row);
        if (!phase) {
            of_other_phases.push_back(row.number);
        } else if (std::max(site.along, site.across) >= options.window) {
            ++beyond;
        } else {
            sites.emplace_back(reader.airport_in(row),
                               stage_of.at(static_cast<std::size_t>(*phase)), site);
        }
    }
    if (!of_other_phases.empty()) {
        context.warn(
            fmt::format("{}: left out {} whose phase is not takeoff, climb, approach, "
                        "go_around or landing, the first in row {}.",
                        table.name, of_other_phases.size(), of_other_phases.front()));
    }
    if (beyond > 0) {
        context.warn(
            fmt::format("{}: left out {} that lie beyond the `window` of {:g} m. The fit "
                        "allows for that.",
                        table.name, beyond, options.window));
    }

    std::ranges::stable_sort(sites, {}, [](const auto& each) { return std::get<0>(each); });
    Accidents accidents{table.name, std::move(stages)};
    for (const std::string* last = nullptr; auto& [airport, stage, site] : sites) {
        if (last == nullptr || *last != airport) ++accidents.airports;
        last = &airport;
        site.airport = accidents.airports - 1;
        accidents.stages[stage].sites.push_back(site);
    }
    accidents.shares_are_of_severe = options.aircraft == FittedAircraft::light &&
                                     reader.tells_severe() && options.shares != ShareBasis::all;
    check_counts_of(accidents, options);
    const int on_strip = accidents.count(&AccidentSite::is_on_strip);
    if (options.aircraft == FittedAircraft::light && 20 * on_strip < std::ssize(sites)) {
        context.warn(fmt::format(
            "{} has only {} accidents on the runway's strip, where most light aircraft crash. If "
            "those were left out, the model overstates the risk off the airport.",
            table.name, on_strip));
    }
    return accidents;
}

}  // namespace terracast::risk
