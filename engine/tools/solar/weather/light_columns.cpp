#include "engine/tools/solar/weather/light_columns.hpp"

#include <cmath>
#include <regex>

namespace terracast::solar {

namespace {

// Column names: the usual words first, then those of PVGIS, NASA POWER and UMEP.
constexpr const char* global_names =
    R"(ghi|global|global_horizontal|shortwave|solar_radiation|g\([hi]\)|allsky_sfc_sw_dwn|kdown)";
constexpr const char* diffuse_names =
    R"(dhi|diffuse|diffuse_horizontal|gd\([hi]\)|allsky_sfc_sw_diff|kdiff)";
constexpr const char* direct_names = R"(bhi|direct|direct_horizontal|gb\(i\))";
constexpr const char* direct_normal_names =
    R"(dni|bni|direct_normal|gb\(n\)|allsky_sfc_sw_dni|kdir)";

std::string light_named(const std::string& names, bool instants) {
    return fmt::format("({})(_irradiance|_radiation|_radiation_sum)?{}(_w/?m2|_w_m2)?", names,
                       instants ? "_instant" : "");
}

bool has_enough_light(const io::Row& header, bool instants) {
    const auto has = [&](const char* names) {
        return !io::columns_named(header, light_named(names, instants)).empty();
    };
    return has(global_names) ||
           (has(diffuse_names) && (has(direct_names) || has(direct_normal_names)));
}

}  // namespace

bool LightColumns::are_in(const io::Row& header) {
    return has_enough_light(header, false) || has_enough_light(header, true);
}

LightColumns::LightColumns(const io::InputTable& table, const WeatherPreamble& preamble)
    : input_table_(table),
      instants_(!has_enough_light(table.header, false)),
      global_(find(global_names, preamble)),
      diffuse_(find(diffuse_names, preamble)),
      direct_(find(direct_names, preamble)),
      direct_normal_(find(direct_normal_names, preamble)),
      numbers_(table, columns_, 10'000) {}

std::optional<LightColumns::Light> LightColumns::find(const char* names,
                                                      const WeatherPreamble& preamble) {
    constexpr auto any_case = std::regex::icase;
    static const std::regex power("|w(atts?)? ?[/ .*]? ?m.*", any_case);
    static const std::array energies{
        std::pair(std::regex("w[- ]?hr? ?[/ .*]? ?m.*", any_case), 3600.0),
        std::pair(std::regex("kw[- ]?hr? ?[/ .*]? ?m.*", any_case), 3.6e6),
        std::pair(std::regex("mj ?[/ .*]? ?(m.*|hr)", any_case), 1e6)};

    const std::optional<std::size_t> column = input_table_.column(light_named(names, instants_));
    if (!column) return std::nullopt;
    columns_.push_back(*column);
    const std::string& name = input_table_.header.cells[*column];
    const std::string unit = preamble.unit_of(name).substr(0, 40);
    if (std::regex_match(unit, power)) return Light{*column};
    for (const auto& [spelling, joules] : energies) {
        if (std::regex_match(unit, spelling)) return Light{*column, joules};
    }
    throw InputError(
        "{} has the column '{}', and needs mean W/m2, or Wh, kWh or MJ per m2 in each row. Convert "
        "it, and its name.",
        input_table_.name, name);
}

double LightColumns::value_in(const io::Row& row, const std::optional<Light>& light,
                              double interval) const {
    if (!light) return std::nan("");
    const double scale = light->joules.value_or(interval) / interval;
    if (const auto value = as_irradiance(numbers_.at(row, light->column), scale)) return *value;
    throw input_table_.bad_cell(row, light->column,
                                "must be from 0 to 2000 W/m2, or empty where it is missing");
}

Reading LightColumns::reading_in(const io::Row& row, double interval) const {
    Reading reading{.global = value_in(row, global_, interval),
                    .diffuse = value_in(row, diffuse_, interval),
                    .direct_normal = value_in(row, direct_normal_, interval)};
    const double direct = value_in(row, direct_, interval);
    const double most = 1.2 * reading.global + 50;  // Two sensors can disagree by a little.
    if (diffuse_ && reading.diffuse > most) {
        throw input_table_.bad_cell(row, diffuse_->column,
                                    "is far more than the global light. Check the columns");
    }
    if (direct_ && direct > most) {
        throw input_table_.bad_cell(
            row, direct_->column,
            "is far more than the global light. If it was measured facing the "
            "Sun, name the column dni");
    }
    if (std::isnan(reading.global)) reading.global = reading.diffuse + direct;
    if (std::isnan(reading.diffuse)) reading.diffuse = std::fdim(reading.global, direct);
    return reading;
}

}  // namespace terracast::solar
