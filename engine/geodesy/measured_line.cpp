#include "engine/geodesy/measured_line.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace terracast {

MeasuredLine::MeasuredLine(const std::vector<Coordinates>& vertices, const GroundFrame& frame)
    : vertices_{vertices.front()}, distances_{0} {
    for (const Coordinates at : vertices) {
        const double metres = frame.metres_between(vertices_.back(), at);
        if (!(metres > 0)) continue;
        vertices_.push_back(at);
        distances_.push_back(length() + metres);
    }
}

Coordinates MeasuredLine::place_at(double distance) const {
    const auto after = std::lower_bound(distances_.begin() + 1, distances_.end() - 1, distance) -
                       distances_.begin();
    const double share =
        (distance - distances_[after - 1]) / (distances_[after] - distances_[after - 1]);
    return {std::lerp(vertices_[after - 1].x, vertices_[after].x, share),
            std::lerp(vertices_[after - 1].y, vertices_[after].y, share)};
}

MeasuredLine::Foot MeasuredLine::foot_of(Coordinates place, const Georeference& grid,
                                         const GroundMetric& metric) const {
    const Coordinates origin = grid.transform.to_grid(place);
    const auto from_place = [&](Coordinates vertex) {
        const Coordinates cell = grid.transform.to_grid(vertex);
        return metric.offset(cell.x - origin.x, cell.y - origin.y);
    };
    double least = HUGE_VAL;  // The square of the offset
    double distance = 0;
    GroundOffset end = from_place(vertices_.front());
    for (std::size_t index = 1; index < vertices_.size(); ++index) {
        const GroundOffset start = std::exchange(end, from_place(vertices_[index]));
        const GroundOffset way{end.east - start.east, end.north - start.north};
        const double share = -(start.east * way.east + start.north * way.north) /
                             (way.east * way.east + way.north * way.north);
        const double within = std::clamp(share, 0.0, 1.0);
        const double squared = std::pow(start.east + within * way.east, 2) +
                               std::pow(start.north + within * way.north, 2);
        if (squared >= least) continue;
        const bool is_beyond =
            (index == 1 && share < 0) || (index + 1 == vertices_.size() && share > 1);
        least = squared;
        distance = std::lerp(distances_[index - 1], distances_[index], is_beyond ? share : within);
    }
    return {distance, std::sqrt(least)};
}

}  // namespace terracast
