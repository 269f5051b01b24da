#include "engine/io/vector/line_walk.hpp"

#include <cmath>

namespace terracast::io {

void LineWalk::along(const Line& line, const std::function<void(Coordinates)>& stop) {
    const auto same = [](Coordinates a, Coordinates b) { return a.x == b.x && a.y == b.y; };
    if (starts_ == 0 || !same(line.front().at, end_)) {
        ++starts_;
        start_ = line.front().at;
        to_next_ = spacing_;
        stop(start_);
    }
    end_ = line.back().at;

    for (std::size_t next = 1; next < line.size(); ++next) {
        const Coordinates from = line[next - 1].at;
        const Coordinates to = line[next].at;
        const double length = frame_.metres_between(from, to);
        if (!(length > 0)) continue;
        const double slack = (same(to, start_) ? -1e-6 : 1e-6) * spacing_;
        while (to_next_ <= length + slack) {
            const double share = std::min(to_next_ / length, 1.0);
            stop({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)});
            ++later_stops_;
            to_next_ += spacing_;
        }
        to_next_ -= length;
    }
}

double LineWalk::length_of(const Line& line) {
    double metres = 0;
    for (std::size_t next = 1; next < line.size(); ++next) {
        metres += std::fmax(frame_.metres_between(line[next - 1].at, line[next].at), 0);
    }
    return metres;
}

}  // namespace terracast::io
