#include "engine/geodesy/height_unit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <regex>

#include "engine/errors.hpp"
#include "engine/text.hpp"

namespace terracast {

namespace {

constexpr double foot = 0.3048;
constexpr double us_foot = 1200.0 / 3937;

struct Spellings {
    double metres;
    std::string_view names;
};

constexpr std::array known_units{
    Spellings{1, "m, metre, metres, meter, meters"},
    Spellings{foot, "ft, foot, feet, international foot, international feet"},
    Spellings{us_foot,
              "us survey foot, us survey feet, us_survey_foot, us-ft, ftus, foot_us, us_foot"},
    Spellings{0.1, "dm, decimetre, decimetres, decimeter, decimeters"},
    Spellings{0.01, "cm, centimetre, centimetres, centimeter, centimeters"},
    Spellings{0.001, "mm, millimetre, millimetres, millimeter, millimeters"},
    Spellings{1000, "km, kilometre, kilometres, kilometer, kilometers"},
};

bool is_among(std::string_view name, std::string_view list) {
    return std::ranges::count(split_list(list), name) > 0;
}

bool is_silent(std::string_view band_unit) {
    const std::string name = lower_case(trimmed(band_unit));
    return name.empty() || is_among(name, "unknown, unspecified, none");
}

}  // namespace

std::optional<double> metres_in(std::string_view band_unit) {
    // A vertical datum may follow the unit, as in "m a.s.l." and "feet above NAVD88".
    static const std::regex datum(
        R"(^(m|ft)(am?sl|aod)$|^(.+?)[ _,]+\(?(above|a\.? ?(m\.? ?)?s\.? ?l|msl|aod|ahd|nap|nh?n|ngf|)"
        R"(navd|ngvd|egm|wgs|ü|s\.? ?[ln]\.? ?m|relative|wrt).*)");
    const std::string name =
        std::regex_replace(lower_case(trimmed(band_unit.substr(0, 100))), datum, "$1$3");
    for (const Spellings& unit : known_units) {
        if (is_among(name, unit.names)) return unit.metres;
    }
    return std::nullopt;
}

bool HeightClues::say_nothing() const {
    return !given && is_silent(band_unit) && !crs.vertical_unit();
}

double metres_per_height_unit(const HeightClues& clues) {
    const std::optional<LengthUnit> vertical = clues.crs.vertical_unit();
    if (clues.given) {
        const double metres =
            std::array{1.0, foot, us_foot}.at(static_cast<std::size_t>(*clues.given));
        return vertical ? std::copysign(metres, vertical->metres) : metres;
    }
    const auto unclear = [&](const std::string& why) {
        return InputError("{} {}. Set `{}` to metre, foot or us_foot.", clues.raster, why,
                          clues.parameter);
    };

    const std::string name = lower_case(trimmed(clues.band_unit));
    const bool band_is_silent = is_silent(name);
    if (vertical && (band_is_silent || name == lower_case(vertical->name))) return vertical->metres;

    if (band_is_silent) {
        const LengthUnit horizontal = clues.crs.horizontal_unit();
        if (horizontal.metres == 1) return 1;
        throw unclear(
            fmt::format("has x and y in {} and does not say what its heights are in; both feet and "
                        "metres occur",
                        horizontal.name));
    }

    const std::optional<double> metres = metres_in(name);
    if (!metres) {
        throw unclear(fmt::format("has values in '{}', which is no known length", clues.band_unit));
    }
    if (!vertical) return *metres;
    // "ft" is written for either foot, and they differ by two parts in a million.
    if (std::abs(*metres / std::abs(vertical->metres) - 1) < 1e-4) return vertical->metres;
    throw unclear(fmt::format("has heights in '{}' by its band, but in {} by its CRS",
                              clues.band_unit, vertical->name));
}

}  // namespace terracast
