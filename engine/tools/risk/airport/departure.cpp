#include "engine/tools/risk/airport/departure.hpp"

#include <algorithm>
#include <array>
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
    Strip(const Outward& outward, double tolerance) : outward_(outward), tolerance_(tolerance) {}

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
    double past_end(Vector2 at) const { return outward_.past_end(at); }
    bool is_on(Vector2 at) const { return outward_.distance_to(at) <= tolerance_; }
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
        const bool may_turn = began_here && past_end(from) > -outward_.length / 2;
        return course && dot(*course, outward_.heading) > (may_turn ? not_turned_back : lined_up);
    }

    Outward outward_;
    double tolerance_;
};

/// A route as it is drawn, and the other way.
using BothWays = std::array<std::vector<Leg>, 2>;

std::optional<Departure> from_the_strip(const BothWays& ways, const Strip& strip) {
    const auto as_drawn = strip.best_exit(ways[0]);
    const auto other_way = strip.best_exit(ways[1]);
    if (other_way && other_way->is_better_than(as_drawn)) return Departure{ways[1], other_way->leg};
    return as_drawn ? std::optional(Departure{ways[0], as_drawn->leg}) : std::nullopt;
}

/// The end of a route that lies best on a runway's axis.
struct EndOnAxis {
    const std::vector<Leg>* legs = nullptr;  ///< From that end on, or null if neither end does.
    double misfit = HUGE_VAL;

    EndOnAxis(const BothWays& ways, const Outward& outward, Tolerance tolerance) {
        for (const std::vector<Leg>& way : ways) {
            const Vector2 first = way.front().from;
            const Vector2 course = course_from(first, way).value_or(way.front().heading(0));
            const double own = misfit_of(first, course, outward, tolerance).value_or(HUGE_VAL);
            if (own < misfit) std::tie(legs, misfit) = std::pair(&way, own);
        }
    }
};

void refuse_if_of_another_runway(const BothWays& ways, const Outward& own, Phase phase,
                                 const Airport& airport, double gap) {
    const Tolerance strict{.gap = gap};
    if (from_the_strip(ways, Strip(own, strict.across))) return;
    const Runway* best = own.runway;
    double least = EndOnAxis(ways, own, strict).misfit;
    for (const Runway& runway : airport.runways()) {
        // For the same strip the other way, why_it_misses() has the clearer words.
        if (runway.is_pad() || dot(runway.heading(), own.runway->heading()) < -0.99) continue;
        const double misfit = EndOnAxis(ways, Outward(runway, phase), strict).misfit;
        if (misfit < least) std::tie(best, least) = std::pair(&runway, misfit);
    }
    if (best == own.runway) return;
    throw InputError("lines up with runway {}, not {}. Check the row's runway and phase",
                     best->name, own.runway->name);
}

InputError why_it_misses(const Route& route, const Outward& outward, Phase phase,
                         Tolerance tolerance) {
    const std::string& name = outward.runway->name;
    Vector2 nearest = route.legs.front().from;
    for (const Leg& leg : route.legs) {
        if (outward.distance_to(leg.to) < outward.distance_to(nearest)) nearest = leg.to;
    }
    const double distance = outward.distance_to(nearest);
    if (distance <= tolerance.across) {
        return InputError("touches runway {}, but does not {}. Check the row's runway and phase",
                          name,
                          phase == Phase::takeoff ? "leave it over its far end, as a take-off does"
                                                  : "come to it over its start, as a landing does");
    }
    std::string cause = ", and does not line up with it. Check the row's runway and phase";
    if (distance > 20'000) {
        cause = ". Check its CRS";
    } else if (outward.aside(nearest) > tolerance.across) {
        cause =
            fmt::format(", and {:.0f} m to the side of its axis. Correct it, or set `bad_routes`",
                        outward.aside(nearest));
    } else if (outward.past_end(nearest) > tolerance.gap) {
        cause = ". Draw it nearer, or raise `route_gap`";
    }
    return InputError("does not touch runway {}: it stays {:.0f} m away{}", name, distance, cause);
}

}  // namespace

Departure departure_of(const Route& route, const Runway& runway, Phase phase,
                       const Airport& airport, Tolerance tolerance) {
    if (route.legs.empty()) throw InputError("{}", route.fault);
    const Outward outward(runway, phase);
    const BothWays ways{route.legs, reversed(route.legs)};
    refuse_if_of_another_runway(ways, outward, phase, airport, tolerance.gap);
    if (auto departure = from_the_strip(ways, Strip(outward, tolerance.across))) return *departure;

    const EndOnAxis end(ways, outward, tolerance);
    if (end.legs == nullptr || outward.past_end(end.legs->front().from) < slack) {
        throw why_it_misses(route, outward, phase, tolerance);
    }
    Departure bridged{{{outward.last_end, end.legs->front().from}}};
    std::ranges::copy(*end.legs, std::back_inserter(bridged.legs));
    return bridged;
}

}  // namespace terracast::risk
