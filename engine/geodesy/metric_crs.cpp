#include "engine/geodesy/metric_crs.hpp"

#include <GeographicLib/UTMUPS.hpp>

#include "engine/geodesy/ground_frame.hpp"

namespace terracast {

GroundMetric ground_metric_at(const Crs& crs, Coordinates at) {
    return GroundFrame({1, 1, {at.x - 0.5, 1, 0, at.y - 0.5, 0, 1}, crs}, {}).metric();
}

bool is_true_to_scale(const Crs& crs, Coordinates at) {
    if (crs.is_geographic()) return false;
    const auto [x, y] = ground_metric_at(crs, at);
    // A mirrored map would swap left and right.
    const double area = x.east * y.north - x.north * y.east;
    return std::max({std::abs(x.length() - 1), std::abs(y.length() - 1), std::abs(area - 1) / 2}) <
           0.003;
}

std::string utm_code_at(const Crs& crs, Coordinates at) {
    const auto degrees = Transformation(crs, Crs::parse("EPSG:4326", "crs"))(at);
    if (!degrees || std::abs(degrees->y) > 90) {
        throw InputError("{},{} is no place in {}. Check the layer's CRS.", at.x, at.y, crs.name());
    }
    using GeographicLib::UTMUPS;
    const int code =
        UTMUPS::EncodeEPSG(UTMUPS::StandardZone(degrees->y, degrees->x), degrees->y >= 0);
    return fmt::format("EPSG:{}", code);
}

}  // namespace terracast
