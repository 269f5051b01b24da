#include "engine/geodesy/cartesian.hpp"

#include <GeographicLib/Geocentric.hpp>
#include <numbers>

namespace terracast {

Cartesian::Cartesian(const Crs& crs, std::optional<double> metres_per_unit)
    : metres_per_unit_(metres_per_unit.value_or(crs.horizontal_unit().metres)) {
    if (!crs.is_on_globe()) return;
    to_degrees_.emplace(crs, crs.longitude_latitude());
    ellipsoid_ = crs.ellipsoid();
    radius_ = ellipsoid_.equatorial_radius * (1 - ellipsoid_.flattening / 3);
}

std::optional<Vector3<double>> Cartesian::place_of(Coordinates at) const {
    if (!to_degrees_) return Vector3<double>{metres_per_unit_ * at.x, metres_per_unit_ * at.y};
    const std::optional<Coordinates> degrees = (*to_degrees_)(at);
    if (!degrees || std::abs(degrees->y) > 90) return std::nullopt;
    Vector3<double> place;
    GeographicLib::Geocentric(ellipsoid_.equatorial_radius, ellipsoid_.flattening)
        .Forward(degrees->y, degrees->x, 0, place.x, place.y, place.z);
    return place;
}

double Cartesian::chord_of(double arc) const {
    return to_degrees_ ? 2 * radius_ * std::sin(std::min(arc / radius_, std::numbers::pi) / 2)
                       : arc;
}

double Cartesian::arc_of(double chord) const {
    return to_degrees_ ? 2 * radius_ * std::asin(std::min(chord / radius_ / 2, 1.0)) : chord;
}

GroundOffset Cartesian::way_between(Vector3<double> from, Vector3<double> to) const {
    const Vector3<double> chord = to - from;
    if (!to_degrees_) return {chord.x, chord.y};
    const double longitude = std::atan2(from.y, from.x);
    const double latitude =
        std::atan2(from.z, std::hypot(from.x, from.y) * std::pow(1 - ellipsoid_.flattening, 2));
    const double outwards = std::cos(longitude) * chord.x + std::sin(longitude) * chord.y;
    const GroundOffset level{std::cos(longitude) * chord.y - std::sin(longitude) * chord.x,
                             std::cos(latitude) * chord.z - std::sin(latitude) * outwards};
    const double times =
        level.length() > 0 ? arc_of(std::sqrt(dot(chord, chord))) / level.length() : 0;
    return {times * level.east, times * level.north};
}

}  // namespace terracast
