#include "engine/tools/risk/tracks/track_columns.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/table/coordinate_columns.hpp"
#include "engine/io/vector/features.hpp"
#include "engine/text.hpp"

namespace terracast::risk {

namespace {

/// Flightradar24 has the latitude and the longitude in one cell.
constexpr const char* position_names = "position";

std::optional<std::size_t> name_column(const io::InputTable& table, const std::string& field) {
    if (!field.empty()) return table.named_by(field, "flight_field");
    // An address is steadier than a call sign, or than a receiver's own numbers. In ADS-B, `track`
    // is the course, and so comes last.
    const auto found = preferred_column(
        table,
        {"icao_?24|hex(_?id(ent)?)?|(icao_|aircraft_)?address|mode_?s|adshex|icao",
         "(.*_)?(flight|track|trajectory|ectrl|fr24)_?(id|key|number|no|nr)", "flight",
         "call_?sign|acid|ident", "registration|reg|tail(_number)?|aircraft", "route|name|id"});
    return found || !io::columns_named(table.header, "speed|ground_?speed|gs|velocity").empty()
               ? found
               : preferred_column(table, {"track"});
}

}  // namespace

bool TrackColumns::is_header(const io::Row& row, const TableOptions& options) {
    return io::has_place_columns(row, options) ||
           (row.cells.size() > 1 && !io::columns_named(row, position_names).empty());
}

TrackColumns::TrackColumns(io::InputTable first_part, const RoutesFromTracksOptions& options,
                           const Airport& airport, const io::InputContext& context)
    : head_(std::move(first_part)),
      table_options_(&options),
      warn_(context.warn),
      clock_(head_, options.time_field, options.date_order),
      name_(name_column(head_, options.flight_field)),
      altitude_(preferred_column(head_, {"alt|altitude", "(baro|geo|geom)?_?alt(itude)?(_.*)?",
                                         "flight_?level|fl|height(_.*)?|elevation|ele|z"})),
      category_(head_.column("category")),
      generation_(head_.column("generation")),
      type_(preferred_column(head_, {"icao_type", type_column_names})),
      period_(head_.column("period")),
      phase_(head_.column("phase")),
      weight_(WeightColumn::find(head_)) {
    if (head_.rows.empty()) throw InputError("{} has no rows below its header.", head_.name);
    // In readsb's files, `t` is the type.
    if (const OptionalColumn t = head_.column("t"); !type_ && t != clock_.column()) type_ = t;
    if (altitude_) altitudes_.emplace(head_, std::vector{*altitude_});
    if (weight_) weights_.emplace(head_, std::vector{weight_->index});
    find_places(airport, context);
}

void TrackColumns::find_places(const Airport& airport, const io::InputContext& context) {
    const bool has_pair =
        !head_.is_layer && io::has_coordinate_columns(head_.header, context.options);
    if (has_pair) {
        const std::array xy = io::place_by_coordinates(head_, &airport.grid(), context);
        const bool are_plain = std::ranges::all_of(head_.rows, [&](const io::Row& row) {
            const std::string& x = row.cells[xy[0]];
            return !row.shape || io::parse_number(x, DecimalMark::point) ||
                   io::parse_number(x, DecimalMark::comma);
        });
        if (are_plain) {
            const bool in_degrees = Crs::parse(head_.crs, "tracks").is_geographic();
            xy_numbers_.emplace(head_, std::vector{xy[0], xy[1]}, in_degrees ? 360 : HUGE_VAL);
            xy_ = xy;
        }
    } else if (!head_.is_layer && !io::has_place_columns(head_.header, context.options)) {
        position_ = head_.required(position_names, "columns lon and lat");
        head_.crs = "EPSG:4326";
    }
    io::reprojection_to(airport.grid(), head_, warn_);  // For its warnings.
}

void TrackColumns::place(io::InputTable& part) const {
    if (xy_ || position_) return;
    Progress unwatched;
    io::place_rows(part, nullptr, {*table_options_, warn_, unwatched});
}

Coordinates TrackColumns::point_in(const io::Row& row) const {
    if (xy_ && xy_numbers_) {
        return {xy_numbers_->at(row, (*xy_)[0]), xy_numbers_->at(row, (*xy_)[1])};
    }
    if (!position_ || row.cells[*position_].empty()) return {std::nan(""), std::nan("")};
    const std::vector<std::string_view> pair = split_list(row.cells[*position_]);
    const std::optional<double> latitude = to_number(pair.front());
    const std::optional<double> longitude = to_number(pair.back());
    if (pair.size() == 2 && latitude && longitude) return {*longitude, *latitude};
    throw head_.bad_cell(row, *position_, "must be a latitude and a longitude, as in 52.31,4.76");
}

const std::string& TrackColumns::name_in(const io::Row& row) const {
    static const std::string none;
    return name_ ? row.cells[*name_] : none;
}

double TrackColumns::altitude_in(const io::Row& row) const {
    if (!altitude_ || !altitudes_) return std::nan("");
    // Receivers write the word in place of an altitude.
    const std::string& cell = row.cells[*altitude_];
    if (cell.size() == 6 && lower_case(cell) == "ground") return std::nan("");
    constexpr double feet_per_flight_level = 100;
    if (cell.starts_with("FL")) {
        return feet_per_flight_level * to_number(cell.substr(2)).value_or(std::nan(""));
    }
    return altitudes_->at(row, *altitude_);
}

std::string TrackColumns::described() const {
    const auto called = [&](OptionalColumn column) {
        return column ? fmt::format("'{:.40}'", head_.header.cells[*column]) : "none";
    };
    return fmt::format("flight {}, time {}, altitude {}", called(name_), called(clock_.column()),
                       called(altitude_));
}

std::string TrackColumns::facts_key(const io::Row& row) const {
    std::string key;
    for (const OptionalColumn column : {category_, generation_, type_, period_, phase_,
                                        weight_ ? OptionalColumn(weight_->index) : std::nullopt}) {
        if (column) (key += row.cells[*column]) += '\n';
    }
    return key;
}

FlightFacts TrackColumns::facts_in(const io::Row& row) const {
    FlightFacts facts;
    if (category_ && !row.cells[*category_].empty()) {
        facts.aircraft.category = category_named(row.cells[*category_]);
        // ADS-B has a category of its own, such as A3.
        if (!facts.aircraft.category) {
            warn_(fmt::format("{}: categories other than {} are ignored.", head_.name,
                              one_of(std::span(category_names).first(4))));
        }
    }
    if (generation_) facts.aircraft.generation = generation_in(head_, row, *generation_);
    if (weight_ && weights_) {
        const double kg = weight_->kg_per_unit * weights_->at(row, weight_->index);
        if (kg > 0 && std::isfinite(kg)) facts.aircraft.mtow_kg = std::round(kg);
    }
    if (type_) facts.type = upper_case(row.cells[*type_]);
    if (period_ && !row.cells[*period_].empty()) {
        facts.period = period_named(row.cells[*period_]);
        if (!facts.period) throw head_.bad_cell(row, *period_, "must be day, evening or night");
    }
    if (phase_) facts.phase = phase_named(row.cells[*phase_]);
    return facts;
}

}  // namespace terracast::risk
