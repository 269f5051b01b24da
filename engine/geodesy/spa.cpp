#include "engine/geodesy/spa.hpp"

#include <GeographicLib/Math.hpp>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "engine/calendar.hpp"

namespace terracast::solar {

namespace {

using GeographicLib::Math;

constexpr double radians = std::numbers::pi / 180;
constexpr double noon_of_2000 = 946'728'000;
constexpr double days_per_century = 36'525;
constexpr double parallax_at_1_au = 8.794 / 3600 * radians;

/// One periodic term of the paper's table A4.2: 1e-8 amplitude t^power cos(phase + frequency t),
/// for t in millennia.
struct EarthTerm {
    int power;
    double amplitude;
    double phase;
    double frequency;
};

/// One nutation term of the paper's table A4.3, in 0.0001 seconds of arc.
struct NutationTerm {
    std::array<int, 5> multiples;
    double longitude;
    double longitude_per_century;
    double obliquity;
    double obliquity_per_century;
};

constexpr auto longitude_terms = std::to_array<EarthTerm>({
#include "resources/spa_longitude.inc"
});
constexpr auto latitude_terms = std::to_array<EarthTerm>({
#include "resources/spa_latitude.inc"
});
constexpr auto radius_terms = std::to_array<EarthTerm>({
#include "resources/spa_radius.inc"
});
constexpr auto nutation_terms = std::to_array<NutationTerm>({
#include "resources/spa_nutation.inc"
});

/// Evaluates a polynomial whose coefficients start with the constant term.
template <std::size_t count>
double polynomial(double x, const std::array<double, count>& coefficients) {
    double sum = 0;
    for (std::size_t power = count; power-- > 0;) sum = sum * x + coefficients.at(power);
    return sum;
}

double sum_of(std::span<const EarthTerm> terms, double millennia) {
    std::array<double, 6> by_power{};
    for (const EarthTerm& term : terms) {
        by_power.at(term.power) +=
            term.amplitude * std::cos(term.phase + term.frequency * millennia);
    }
    return polynomial(millennia, by_power) / 1e8;
}

/// Nutation in longitude and obliquity, in radians.
struct Nutation {
    double longitude = 0;
    double obliquity = 0;
};

Nutation nutation_at(double centuries) {
    // Degrees: the Moon's elongation, the anomalies of the Sun and the Moon, and the Moon's
    // argument of latitude and ascending node.
    const std::array arguments{
        polynomial<4>(centuries, {297.85036, 445'267.111480, -0.0019142, 1.0 / 189'474}),
        polynomial<4>(centuries, {357.52772, 35'999.050340, -0.0001603, -1.0 / 300'000}),
        polynomial<4>(centuries, {134.96298, 477'198.867398, 0.0086972, 1.0 / 56'250}),
        polynomial<4>(centuries, {93.27191, 483'202.017538, -0.0036825, 1.0 / 327'270}),
        polynomial<4>(centuries, {125.04452, -1934.136261, 0.0020708, 1.0 / 450'000})};
    Nutation sum;
    for (const NutationTerm& term : nutation_terms) {
        const double angle = radians * std::inner_product(arguments.begin(), arguments.end(),
                                                          term.multiples.begin(), 0.0);
        sum.longitude +=
            (term.longitude + term.longitude_per_century * centuries) * std::sin(angle);
        sum.obliquity +=
            (term.obliquity + term.obliquity_per_century * centuries) * std::cos(angle);
    }
    constexpr double unit = radians / 36e6;
    return {unit * sum.longitude, unit * sum.obliquity};
}

double mean_obliquity(double centuries) {
    return radians / 3600 *
           polynomial<11>(centuries / 100, {84'381.448, -4680.93, -1.55, 1999.25, -51.38, -249.67,
                                            -39.05, 7.12, 27.87, 5.79, 2.45});
}

}  // namespace

double delta_t_at(double instant) {
    // Delta T in seconds, by year: Espenak and Meeus's fit to the record, and their forecast.
    constexpr auto record = std::to_array<Coordinates>(
        {{0, 10'583},  {250, 8163},  {500, 5710}, {750, 3373}, {1000, 1574}, {1250, 603},
         {1500, 198},  {1600, 120},  {1650, 50},  {1700, 9},   {1800, 14},   {1850, 7},
         {1900, -3},   {1920, 21},   {1940, 24},  {1960, 33},  {1980, 51},   {2000, 64},
         {2020, 72},   {2050, 93},   {2100, 203}, {2150, 329}, {2200, 442},  {2400, 1057},
         {2600, 1927}, {2800, 3054}, {3000, 4436}});
    const double year = 2000 + 100 * (instant - noon_of_2000) / seconds_per_day / days_per_century;
    const auto later =
        std::ranges::lower_bound(record.begin() + 1, record.end() - 1, year, {}, &Coordinates::x);
    const Coordinates earlier = *std::prev(later);
    return std::lerp(earlier.y, later->y, (year - earlier.x) / (later->x - earlier.x));
}

SunPosition sun_at(double instant, double delta_t) {
    const double days = (instant - noon_of_2000) / seconds_per_day;
    const double centuries = (days + delta_t / seconds_per_day) / days_per_century;
    const double distance = sum_of(radius_terms, centuries / 10);
    const Nutation nutation = nutation_at(centuries);
    const double obliquity = mean_obliquity(centuries) + nutation.obliquity;

    const double aberration = -20.4898 / 3600 * radians / distance;
    const double longitude = sum_of(longitude_terms, centuries / 10) + std::numbers::pi +
                             nutation.longitude + aberration;
    const double latitude = -sum_of(latitude_terms, centuries / 10);
    const double right_ascension = std::atan2(
        std::sin(longitude) * std::cos(obliquity) - std::tan(latitude) * std::sin(obliquity),
        std::cos(longitude));
    const double declination =
        std::asin(std::sin(latitude) * std::cos(obliquity) +
                  std::cos(latitude) * std::sin(obliquity) * std::sin(longitude));

    const double sidereal_time =
        360.98564736629 * days +
        polynomial<4>(days / days_per_century, {280.46061837, 0, 0.000387933, -1 / 38'710'000.0}) +
        nutation.longitude * std::cos(obliquity) / radians;
    return {{std::remainder(right_ascension / radians - sidereal_time, 360), declination / radians},
            distance};
}

SunPosition SunPosition::after(double seconds) const {
    return {{subsolar_point.x - 360 * seconds / seconds_per_day, subsolar_point.y}, distance};
}

AzimuthElevation SunPosition::seen_from(Coordinates place, double density) const {
    const double ahead = subsolar_point.x - place.x;
    const double outwards = Math::cosd(subsolar_point.y) * Math::cosd(ahead);
    const double east = Math::cosd(subsolar_point.y) * Math::sind(ahead);
    const double north =
        Math::sind(subsolar_point.y) * Math::cosd(place.y) - outwards * Math::sind(place.y);
    const double up =
        Math::sind(subsolar_point.y) * Math::sind(place.y) + outwards * Math::cosd(place.y);

    const double elevation =
        Math::atan2d(up - parallax_at_1_au / distance, std::hypot(east, north));
    const double refraction =
        elevation < -0.8334
            ? 0
            : density * 1.02 / 60 / Math::tand(elevation + 10.3 / (elevation + 5.11));
    return {std::fmod(Math::atan2d(east, north) + 360, 360), elevation + refraction};
}

kernels::Sun SunPosition::for_kernels() const {
    const double longitude = subsolar_point.x * radians;
    const double latitude = subsolar_point.y * radians;
    return {{static_cast<float>(std::cos(latitude) * std::cos(longitude)),
             static_cast<float>(std::cos(latitude) * std::sin(longitude)),
             static_cast<float>(std::sin(latitude))},
            static_cast<float>(parallax_at_1_au / distance)};
}

}  // namespace terracast::solar
