#include "engine/tools/risk/airport/departure.hpp"

#include <algorithm>
#include <span>

namespace terracast::risk {

namespace {

using kernels::Leg;
using kernels::Vector2;

/// A route's course is the direction to where it first gets this many metres away, past any jitter.
constexpr double course_length = 300;

// Thresholds on the cosine between a route's course and the runway's heading.
constexpr double lined_up = 0.7;
constexpr double not_turned_back = -0.1;

std::optional<Vector2> course_from(Vector2 from, std::span<const Leg> legs) {
    for (const Leg& leg : legs) {
        const int samples = leg.turn == 0 ? 1 : 32;
        for (int sample = 1; sample <= samples; ++sample) {
            const Vector2 step = leg.at(static_cast<double>(sample) / samples) - from;
            if (length_of(step) >= course_length) return 1 / length_of(step) * step;
        }
    }
    return std::nullopt;
}

std::vector<Leg> reversed(std::vector<Leg> legs) {
    std::ranges::reverse(legs);
    for (Leg& leg : legs) leg = {leg.to, leg.from, -leg.turn};
    return legs;
}

/// A runway in one direction of departure. Finds where routes leave it.
class Strip {
public:
    Strip(const Runway& runway, Vector2 heading, double tolerance)
        : heading_(heading),
          last_end_(dot(heading, runway.heading()) > 0 ? runway.end : runway.start),
          length_(runway.length()),
          tolerance_(tolerance) {}

    double distance_to(Vector2 at) const {
        return length_of(at - (last_end_ + std::clamp(past_end(at), -length_, 0.0) * heading_));
    }

    struct Exit {
        std::size_t leg = 0;
        double early = 0;   ///< Metres before the runway's end.
        double before = 0;  ///< Metres of the route before the exit leg.

        bool is_better_than(const std::optional<Exit>& other) const {
            return !other || std::pair(early, before) < std::pair(other->early, other->before);
        }
    };

    /// Returns the exit nearest to the runway's end, and the first of equals, because taxiing
    /// leaves the runway too.
    std::optional<Exit> best_exit(std::span<const Leg> legs) const {
        std::optional<Exit> best;
        bool began_here = true;
        double before = 0;
        for (std::size_t index = 0; index < legs.size(); ++index) {
            began_here = began_here && is_on(legs[index].from);
            const std::optional<Vector2> from =
                exit_on(legs[index], index == 0, began_here && index + 1 == legs.size());
            if (from && flies_on(*from, legs.subspan(index), began_here)) {
                const double early = -past_end(*from);
                const Exit exit{index, early < slack ? 0 : early, before};
                if (exit.is_better_than(best)) best = exit;
            }
            before += legs[index].length();
        }
        return best;
    }

private:
    double past_end(Vector2 at) const { return dot(at - last_end_, heading_); }
    bool is_on(Vector2 at) const { return distance_to(at) <= tolerance_; }
    bool is_alongside(Vector2 at) const { return is_on(at) && past_end(at) <= slack; }

    /// Returns where a leg leaves the runway, if it does: where it passes over the end, or else its
    /// start, if it turns off from there. A route may also begin just past the end, or be a stub
    /// that stays on the runway.
    std::optional<Vector2> exit_on(const Leg& leg, bool is_first, bool ends_stub) const {
        const double from = past_end(leg.from);
        const double to = past_end(leg.to);
        if (leg.turn == 0 && from <= slack && to > slack) {
            const Vector2 over_end = leg.at(std::max(0.0, from / (from - to)));
            if (is_on(over_end)) return over_end;
        }
        const bool leaves = is_alongside(leg.from) ? ends_stub || !is_alongside(leg.to) : is_first;
        return is_on(leg.from) && leaves ? std::optional(leg.from) : std::nullopt;
    }

    /// True if the route from `from` onward looks like flight. Only a route that was drawn from the
    /// runway may be short, or turn at once near the runway's end. On a longer track, that is how
    /// taxiing looks.
    bool flies_on(Vector2 from, std::span<const Leg> rest, bool began_here) const {
        std::optional<Vector2> course = course_from(from, rest);
        if (!course && began_here) course = rest.back().heading(1);
        const bool may_turn = began_here && past_end(from) > -length_ / 2;
        return course && dot(*course, heading_) > (may_turn ? not_turned_back : lined_up);
    }

    Vector2 heading_;
    Vector2 last_end_;
    double length_;
    double tolerance_;
};

}  // namespace

Departure departure_of(const Route& route, const Runway& runway, Vector2 heading,
                       double tolerance) {
    if (route.legs.empty()) throw InputError("{}", route.fault);
    const Strip strip(runway, heading, tolerance);
    std::vector<Leg> turned = reversed(route.legs);
    const auto as_drawn = strip.best_exit(route.legs);
    const auto other_way = strip.best_exit(turned);
    if (other_way && other_way->is_better_than(as_drawn)) {
        return {std::move(turned), other_way->leg};
    }
    if (as_drawn) return {route.legs, as_drawn->leg};

    double gap = strip.distance_to(route.legs.front().from);
    for (const Leg& leg : route.legs) gap = std::min(gap, strip.distance_to(leg.to));
    if (gap > tolerance) {
        throw InputError(
            "does not touch runway {}: it stays {:.0f} m away. {}", runway.name, gap,
            gap > 20'000 ? "Check its CRS" : "Draw it to the runway, or raise `route_tolerance`");
    }
    throw InputError(
        "touches runway {}, but does not {}. Check the row's runway and phase", runway.name,
        dot(heading, runway.heading()) > 0 ? "leave it over its far end, as a take-off does"
                                           : "come to it over its start, as a landing does");
}

}  // namespace terracast::risk
