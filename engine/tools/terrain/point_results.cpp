#include "engine/tools/terrain/point_results.hpp"

namespace terracast {

Table point_columns(std::span<const io::PlacedPoint> points, std::size_t rows_each,
                    const PlaceOf& place_of) {
    std::vector<int> numbers;
    std::vector<std::string> names;
    std::vector<double> x;
    std::vector<double> y;
    for (const io::PlacedPoint& point : points) {
        numbers.insert(numbers.end(), rows_each, point.number);
        names.insert(names.end(), rows_each, point.name);
        x.insert(x.end(), rows_each, place_of(point).x);
        y.insert(y.end(), rows_each, place_of(point).y);
    }
    return {{"point", std::move(numbers)},
            {"name", std::move(names)},
            {"x", std::move(x)},
            {"y", std::move(y)}};
}

std::span<const io::PlacedPoint> plotted(std::span<const io::PlacedPoint> points,
                                         const Warn& warn) {
    constexpr std::size_t most = 50;
    if (points.size() <= most) return points;
    warn(fmt::format("`plot` shows only the first {} of the {} points.", most, points.size()));
    return points.first(most);
}

std::string title_of(const io::PlacedPoint& point) {
    return point.name == std::to_string(point.number) ? "Point " + point.name : point.name;
}

}  // namespace terracast
