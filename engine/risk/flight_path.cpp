#include "engine/risk/flight_path.hpp"

#include <algorithm>

namespace terracast::risk {

namespace {

using kernels::Leg;
using kernels::Place;

Place nearest_on(Place from, Place to, Place at) {
    return from + std::clamp(dot(at - from, to - from) / dot(to - from, to - from), 0.0, 1.0) *
                      (to - from);
}

double distance_to(const Runway& runway, Place at) {
    return length_of(at - nearest_on(runway.start, runway.end, at));
}

std::vector<Leg> reversed(std::vector<Leg> legs) {
    std::ranges::reverse(legs);
    for (Leg& leg : legs) leg = {leg.to, leg.from, -leg.turn};
    return legs;
}

struct Departure {
    std::vector<Leg> legs;
    double cut_off = 0;  ///< Metres.
};

/// From the first place where the legs are on the runway and head that way, if they then leave it.
std::optional<Departure> departure_in(std::vector<Leg> legs, const Runway& runway, Place heading,
                                      double tolerance) {
    const auto is_on = [&](Place at) { return distance_to(runway, at) <= tolerance; };
    const Place last_end = dot(heading, runway.heading()) > 0 ? runway.end : runway.start;
    double cut_off = 0;
    for (auto leg = legs.begin(); leg != legs.end(); cut_off += leg++->length()) {
        const Place from = is_on(leg->from) || leg->turn != 0
                               ? leg->from
                               : nearest_on(leg->from, leg->to, last_end);
        // A route may begin with a turn. Later, it must line up to be told from a crossing.
        const double least_cosine = leg == legs.begin() && is_on(leg->from) ? -0.1 : 0.95;
        if (!is_on(from) || length_of(leg->to - from) < 1e-3 ||
            dot(leg->heading(0), heading) < least_cosine) {
            continue;
        }
        cut_off += length_of(from - leg->from);
        leg->from = from;
        const bool leaves =
            !std::all_of(leg, legs.end(), [&](const Leg& each) { return is_on(each.to); });
        if (!leaves && cut_off > 0) break;
        return Departure{{leg, legs.end()}, cut_off};
    }
    return std::nullopt;
}

std::vector<Leg> legs_from(const Runway& runway, Place heading, const Route& route,
                           double tolerance) {
    const auto as_drawn = departure_in(route.legs, runway, heading, tolerance);
    const auto turned = departure_in(reversed(route.legs), runway, heading, tolerance);
    if (as_drawn && (!turned || as_drawn->cut_off <= turned->cut_off)) return as_drawn->legs;
    if (turned) return turned->legs;

    const double gap = std::min(distance_to(runway, route.legs.front().from),
                                distance_to(runway, route.legs.back().to));
    if (gap > tolerance) {
        throw InputError(
            "does not touch runway {}: its nearer end is {:.0f} m away. Draw it to the runway, "
            "or raise `route_tolerance`",
            runway.name, gap);
    }
    throw InputError(
        "touches runway {}, but does not {}. Check the row's runway and phase", runway.name,
        dot(heading, runway.heading()) > 0 ? "leave it over its far end, as a take-off does"
                                           : "come to it over its start, as a landing does");
}

Place origin_of(const Location& location, const Runway& runway) {
    if (location.origin == Location::Origin::end) return runway.end;
    const bool is_threshold = location.origin == Location::Origin::threshold;
    return runway.start + (is_threshold ? runway.displaced : 0) * runway.heading();
}

}  // namespace

kernels::Path path_for(const Location& location, const Runway& runway, const Route* route,
                       double tolerance) {
    const Place heading = (location.backward ? -1 : 1) * runway.heading();
    const Place origin = origin_of(location, runway) + location.offset * heading;
    if (route == nullptr) return {{{origin, origin + runway.length() * heading}}};

    kernels::Path path{legs_from(runway, heading, *route, tolerance)};
    const Place first = path.legs.front().from;
    path.start = dot(first - origin, heading);
    if (path.start >
        0) {  // Up to where the route begins, the aircraft keeps to the runway's heading.
        const double before = path.start + runway.length();
        path.legs.insert(path.legs.begin(), {first - before * heading, first});
        path.start -= before;
    }
    return path;
}

}  // namespace terracast::risk
