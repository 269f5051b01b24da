#include "engine/tools/solar/weather/weather_services.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "engine/text.hpp"

namespace terracast::solar {

namespace {

/// The regular expressions that identify one weather service's files and extract their metadata.
/// They are searched in the preamble (the header and the rows above it, in lower case, with a space
/// between cells). N stands for a number, and a null pattern never matches.
struct Service {
    const char* signature = "";
    std::optional<WeatherStamp> stamp;
    bool is_typical = false;
    const char* unit = "";  ///< Irradiance unit, where neither the header nor a note states one.

    const char* utc = nullptr;             ///< Matches if the times are in UTC.
    const char* offset_hours = nullptr;    ///< Captures the UTC offset in hours.
    const char* offset_seconds = nullptr;  ///< Captures the UTC offset in seconds.
    const char* nautical_time = nullptr;   ///< Matches if the zone is the station's 15 degree band.
    const char* solar_time = nullptr;      ///< Matches if the times are true solar time.
    const char* lag_hours = nullptr;       ///< Captures the hours to add to each time.
    const char* tilt = nullptr;            ///< Captures the receiving plane's tilt in degrees.

    const char* latitude = R"(latitude(?: \([^)]*\))?:? +(N))";
    const char* longitude = R"(longitude(?: \([^)]*\))?:? +(N))";
    const char* height = R"((?:altitude|elevation)(?: \(m\))?:? +(N))";
};

// PVGIS and NSRDB give the light at an instant, which stands for the interval around it.
constexpr std::array services{
    // PVGIS's typical year
    Service{.signature = R"(time\(utc\).* g\(h\))",
            .stamp = WeatherStamp::middle,
            .is_typical = true,
            .lag_hours = R"(irradiance time offset \(h\): *(N))"},
    // PVGIS's hourly series
    Service{.signature = R"( gb?\(i\))",
            .stamp = WeatherStamp::middle,
            .utc = "",
            .tilt = "slope: *(N)"},
    // NREL's TMY3, whose first line is: number, name, state, zone, latitude, longitude, height.
    // SolarAnywhere adds notes to it.
    Service{.signature = R"(^\d+ .* N N N N\b.*\n(.*\n)?date \(mm/dd/yyyy\))",
            .stamp = WeatherStamp::end,
            .is_typical = true,
            .offset_hours = R"(^.*? (N) N N N(?:\n| [a-z]))",
            .latitude = R"(^.*? N (N) N N(?:\n| [a-z]))",
            .longitude = R"(^.*? N N (N) N(?:\n| [a-z]))",
            .height = R"(^.*? N N N (N)(?:\n| [a-z]))"},
    // NREL's NSRDB
    Service{.signature = "\nlocation id: ",
            .stamp = WeatherStamp::middle,
            .offset_hours = "\ntime zone: (N)"},
    // NASA POWER, whose "local solar time" is that of the middle of a 15 degree band
    Service{.signature = "allsky_sfc_sw_",
            .stamp = WeatherStamp::start,
            .utc = R"(\butc\b)",
            .nautical_time = R"(\blst\b)",
            .height = R"(elevation.* = (N) met)"},
    // Open-Meteo
    Service{.signature = "\nutc_offset_seconds: ", .offset_seconds = "\nutc_offset_seconds: (N)"},
    // The CAMS Radiation Service
    Service{.signature = "observation period toa",
            .unit = "Wh/m2",
            .utc = "time reference: universal",
            .solar_time = "time reference: true solar"},
    // Any other table. Only the time zone is taken from its notes, because a location in them need
    // not be the station's.
    Service{.utc =
                R"((?:^|\n)[# ]*(?:time ?zone|(?:all )?time(?:stamp)?s)(?: are| is)?(?: in)?:? *)"
                R"((?:utc|gmt)\.? *\n)",
            .offset_hours =
                R"((?:^|\n)[# ]*(?:time ?zone|(?:all )?time(?:stamp)?s)(?: are| is)?(?: in)?:? *)"
                R"((?:utc|gmt) ?([-+][\d:.]*\d)\.? *\n)",
            .latitude = nullptr,
            .longitude = nullptr,
            .height = nullptr}};

/// Returns the preamble as lower-case text. A row of names above a row of their values, as NSRDB
/// and Open-Meteo write, also gives a line "name: value" for each.
std::string text_of_preamble(const io::InputTable& table) {
    constexpr std::size_t longest_line = 400;  // std::regex recurses on each letter.
    const auto line_of = [](const io::Row& row) {
        return fmt::format("{}", fmt::join(row.cells, " ")).substr(0, longest_line) + "\n";
    };
    std::string text;
    const io::Row* above = nullptr;
    for (const io::Row& row : table.notes) {
        text += line_of(row);
        const bool is_below_names = above != nullptr && above->cells.size() >= 4 &&
                                    row.cells.size() >= 4 &&
                                    !io::columns_named(*above, "latitude").empty();
        for (std::size_t cell = 0; is_below_names && cell < row.cells.size(); ++cell) {
            if (cell >= above->cells.size()) break;
            text += fmt::format("{:.40}: {:.40}\n", above->cells[cell], row.cells[cell]);
        }
        above = &row;
    }
    return lower_case(text + std::string(trimmed(line_of(table.header))));
}

/// Returns the first group of the pattern's first match, or the whole match if it has no group.
std::optional<std::string> search(const std::string& text, const char* pattern) {
    if (pattern == nullptr) return std::nullopt;
    const std::regex compiled(replaced(pattern, "N", R"([-+]?\d+(?:[.,]\d+)?)"));
    std::smatch found;
    if (!std::regex_search(text, found, compiled)) return std::nullopt;
    return found[found.size() > 1 ? 1 : 0].str();
}

std::optional<double> number_in(const std::string& text, const char* pattern, double largest) {
    const auto number = to_number(replaced(search(text, pattern).value_or(""), ",", "."));
    return number && std::abs(*number) <= largest ? number : std::nullopt;
}

std::optional<double> offset_in(const std::string& text, const Service& service,
                                const std::optional<Coordinates>& place) {
    if (const auto hours = number_in(text, service.offset_hours, 14)) {
        return *hours * seconds_per_hour;
    }
    if (const auto written = search(text, service.offset_hours)) return parse_utc_offset(*written);
    if (place && search(text, service.nautical_time)) {
        return std::round(place->x / 15) * seconds_per_hour;
    }
    if (search(text, service.utc)) return 0;
    return number_in(text, service.offset_seconds, 14 * seconds_per_hour);
}

}  // namespace

std::string WeatherPreamble::unit_of(const std::string& column) const {
    const auto in_brackets = [](std::string_view words) {
        const std::size_t open = words.find_last_of("([");
        if (open == std::string_view::npos) return std::string();
        return std::string(trimmed(words.substr(open + 1, words.find_last_of(")]") - open - 1)));
    };
    if (std::string own = in_brackets(column); own.size() > 1) return own;  // Not PVGIS's G(h).
    const std::size_t note = text.find("\n" + lower_case(column) + " ");
    const std::size_t end = note == std::string::npos ? note : text.find('\n', note + 1);
    if (!is_from_service || end == std::string::npos) return usual_unit;
    const std::string noted = in_brackets(std::string_view(text).substr(note, end - note));
    return noted.empty() ? usual_unit : noted;
}

WeatherPreamble preamble_of(const io::InputTable& table) {
    const std::string text = text_of_preamble(table);
    const Service& service = *std::ranges::find_if(
        services, [&](const Service& each) { return search(text, each.signature).has_value(); });
    if (service.tilt != nullptr && number_in(text, service.tilt, 90) != 0) {
        throw InputError("{} has the light on a tilted plane. Download it for a slope of 0.",
                         table.name);
    }

    WeatherPreamble preamble{
        .is_from_service = &service != &services.back(),
        .stamp = service.stamp,
        .is_typical = service.is_typical,
        .lag = std::round(number_in(text, service.lag_hours, 24).value_or(0) * seconds_per_hour),
        .height = number_in(text, service.height, 9000),
        .text = text,
        .usual_unit = service.unit};
    const std::optional<double> longitude = number_in(text, service.longitude, 360);
    const std::optional<double> latitude = number_in(text, service.latitude, 90);
    if (longitude && latitude) preamble.place = {std::remainder(*longitude, 360), *latitude};
    if (preamble.height < -500) preamble.height.reset();
    preamble.offset = offset_in(text, service, preamble.place);
    preamble.in_solar_time = preamble.place && search(text, service.solar_time);
    return preamble;
}

}  // namespace terracast::solar
