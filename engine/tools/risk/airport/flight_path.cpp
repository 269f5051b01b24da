#include "engine/tools/risk/airport/flight_path.hpp"

#include "engine/tools/risk/airport/smoothing.hpp"

namespace terracast::risk {

namespace {

using kernels::Leg;
using kernels::Vector2;

/// A leg on the runway counts as flown, not taxied, if its cosine with the runway exceeds this.
constexpr double along_runway = 0.9;

Vector2 origin_of(const Location& location, const Runway& runway) {
    if (location.origin == Location::Origin::end) return runway.end;
    const bool is_threshold = location.origin == Location::Origin::threshold;
    return runway.start + (is_threshold ? runway.displaced : 0) * runway.heading();
}

/// Returns the legs that are flown: from the origin, or from as near to it as the route runs along
/// the runway.
std::vector<Leg> flown_part(const Departure& departure, Vector2 origin, Vector2 heading) {
    const auto ahead = [&](Vector2 at) { return dot(at - origin, heading); };
    auto first = departure.legs.begin() + static_cast<std::ptrdiff_t>(departure.leaving);
    while (first != departure.legs.begin() && ahead(first->from) > slack &&
           dot(std::prev(first)->heading(0.5), heading) > along_runway) {
        --first;
    }
    std::vector<Leg> legs(first, departure.legs.end());
    const double from = ahead(first->from);
    const double to = ahead(first->to);
    if (first->turn == 0 && from < 0 && to > slack) {
        legs.front().from = first->at(from / (from - to));
    }
    return legs;
}

}  // namespace

kernels::Path path_for(const Location& location, const Runway& runway, const Departure* departure) {
    const Vector2 heading = (location.backward ? -1 : 1) * runway.heading();
    const Vector2 origin = origin_of(location, runway) + location.offset * heading;
    if (departure == nullptr) return {{{origin, origin + runway.length() * heading}}};

    kernels::Path path{without_noise(flown_part(*departure, origin, heading))};
    const Vector2 first = path.legs.front().from;
    path.start = dot(first - origin, heading);
    if (path.start <= 0) return path;

    // Before the route's first point, the aircraft keeps to the runway's heading.
    const double before = path.start + runway.length();
    path.legs.insert(path.legs.begin(), {first - before * heading, first});
    path.start -= before;
    return path;
}

}  // namespace terracast::risk
