#include "engine/tools/risk/tracks/runway_use.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::risk {

namespace {

// A flight has left the airport this many metres from every runway. A circuit lies further out than
// the first, and no taxiway further than the second.
constexpr double airport_reach = 600;
constexpr double reach_with_taxiing = 2000;

/// Returns the unit direction over the two steps after a point.
kernels::Vector2 course_at(const Polyline& line, std::size_t point) {
    const kernels::Vector2 step = line[std::min(point + 2, line.size() - 1)].at - line[point].at;
    return 1 / std::max(length_of(step), 1e-9) * step;
}

/// True if the line comes down to about the lowest that it ever flies between `first` and `end`,
/// and climbs again: a touch-and-go or a go-around. Returns nothing if it has no altitudes.
std::optional<bool> dips(const Polyline& line, std::size_t first, std::size_t end) {
    const auto range_in = [&](std::size_t from, std::size_t to) {
        ValueRange range{HUGE_VAL, -HUGE_VAL};
        for (const TrackPoint& point : std::span(line).subspan(from, to - from)) {
            range = {std::fmin(range.low, point.altitude), std::fmax(range.high, point.altitude)};
        }
        return range;
    };
    const double here = range_in(first, end).low;
    const ValueRange before = range_in(0, first);
    const ValueRange after = range_in(end, line.size());
    if (std::isinf(here) || std::isinf(before.low) || std::isinf(after.low)) return std::nullopt;
    // The limits serve for feet and for metres, and shrink with the range for any larger unit.
    const double lowest = std::min({here, before.low, after.low});
    const double range = std::max(before.high, after.high) - lowest;
    return std::min(before.high, after.high) > here + std::min(100.0, 0.1 * range) &&
           here <= lowest + std::min(300.0, 0.3 * range);
}

void note(FlightUses& found, Miss miss) { found.miss = std::max(found.miss.value_or(miss), miss); }

}  // namespace

RunwayFinder::RunwayFinder(const Airport& airport, Tolerance tolerance) : tolerance_(tolerance) {
    for (const Phase phase : {Phase::takeoff, Phase::landing}) {
        for (const Runway& runway : airport.runways()) {
            if (!runway.is_pad()) directions_.emplace_back(runway, phase);
        }
    }
    if (directions_.empty()) throw InputError("`runways` has only helipads, which take no routes.");
}

double RunwayFinder::distance_to_runways(kernels::Vector2 at) const {
    double least_squared = HUGE_VAL;
    for (const Outward& outward : std::span(directions_).first(directions_.size() / 2)) {
        const double past = outward.past_end(at);
        const double along = past - std::clamp(past, -outward.length, 0.0);
        least_squared =
            std::min(least_squared, along * along + outward.aside(at) * outward.aside(at));
    }
    return std::sqrt(least_squared);
}

/// Finds the runway along which the points from `first` to `end` run. Past a runway's end, only the
/// line's first two points count, since those are where reception began.
std::optional<RunwayFinder::Exit> RunwayFinder::exit_among(const Polyline& line, std::size_t first,
                                                           std::size_t end, Phase phase) const {
    struct Candidate {
        Exit exit;
        int points = 0;
        double misfit = 0;  ///< The mean.
    };
    std::vector<Candidate> candidates;
    for (int direction = 0; direction < std::ssize(directions_); ++direction) {
        if (phase_of(direction) != phase) continue;
        const Outward& outward = directions_[direction];
        Candidate candidate{{direction}};
        for (std::size_t point = first; point < end && point + 1 < line.size(); ++point) {
            const kernels::Vector2 at = line[point].at;
            if (outward.aside(at) > tolerance_.across) continue;
            if (outward.past_end(at) > 0 && (point > 1 || candidate.points > 0)) continue;
            const auto misfit = misfit_of(at, course_at(line, point), outward, tolerance_);
            if (!misfit) continue;
            candidate.exit.point = point;
            candidate.misfit += (*misfit - candidate.misfit) / ++candidate.points;
        }
        if (candidate.points > 0) candidates.push_back(candidate);
    }
    if (candidates.empty()) return std::nullopt;

    // A crossing runway has few points. Of the others, one that was left earlier was taxied along,
    // and one that lies close beside the right one fits worse.
    const int most = std::ranges::max(candidates, {}, &Candidate::points).points;
    std::erase_if(candidates, [&](const Candidate& each) { return 2 * each.points < most; });
    std::size_t latest = 0;
    for (const Candidate& each : candidates) latest = std::max(latest, each.exit.point);
    std::erase_if(candidates, [&](const Candidate& each) {
        return each.exit.point + each.points / 2 + 1 < latest;
    });
    return std::ranges::min(candidates, {}, &Candidate::misfit).exit;
}

RunwayUse RunwayFinder::use_of(const Polyline& line, Exit exit, std::size_t end) const {
    const Outward& outward = directions_[exit.direction];
    const double past = outward.past_end(line[exit.point].at);
    RunwayUse use{exit.direction,
                  line[exit.point],
                  {outward.on_axis(-outward.length), outward.on_axis(std::min(past, 0.0))}};
    for (std::size_t point = exit.point + (past > 0 ? 0 : 1); point < end; ++point) {
        use.path.push_back(line[point].at);
    }
    return use;
}

void RunwayFinder::add_departures(const Polyline& line, const std::vector<bool>& is_away,
                                  Phase phase, FlightUses& found) const {
    // With no altitudes, the passes of a flight that starts or ends here are taken as circuits.
    const bool is_local = std::min(distance_to_runways(line.front().at),
                                   distance_to_runways(line.back().at)) < tolerance_.gap;
    std::vector<Exit> exits;
    // Each visit to the airport after which the line goes away. Its start counts as one.
    for (auto visit = is_away.begin(); visit != is_away.end();) {
        const auto leaves = std::find(visit + 1, is_away.end(), true);
        if (leaves == is_away.end()) break;
        const auto first = static_cast<std::size_t>(visit - is_away.begin());
        const auto end = static_cast<std::size_t>(leaves - is_away.begin());
        const auto exit = exit_among(line, first, std::max<std::size_t>(end, 2), phase);
        if (exit && (first == 0 || dips(line, first, end).value_or(is_local))) {
            exits.push_back(*exit);
        } else if (exit) {
            note(found, Miss::passes_over);
        } else if (first == 0 &&
                   distance_to_runways(line.front().at) < tolerance_.gap + airport_reach) {
            note(found, Miss::beside_the_axis);
        }
        visit = std::find(leaves, is_away.end(), false);
    }
    for (std::size_t index = 0; index < exits.size(); ++index) {
        const std::size_t end = index + 1 < exits.size() ? exits[index + 1].point + 1 : line.size();
        found.uses.push_back(use_of(line, exits[index], end));
    }
}

FlightUses RunwayFinder::uses_as_ordered(const Flight& flight, bool is_timed) const {
    FlightUses found;
    bool has_flown = false;
    for (Polyline line : flight.stretches) {
        const std::vector<double> distances =
            values_of(line, [&](const TrackPoint& point) { return distance_to_runways(point.at); });
        const double farthest = std::ranges::max(distances);
        if (farthest <= airport_reach) continue;
        has_flown = true;
        const double reach =
            is_timed ? airport_reach : std::clamp(farthest / 2, airport_reach, reach_with_taxiing);
        std::vector<bool> is_away = values_of(distances, [&](double each) { return each > reach; });
        add_departures(line, is_away, Phase::takeoff, found);
        std::ranges::reverse(line);
        is_away = {is_away.rbegin(), is_away.rend()};
        add_departures(line, is_away, Phase::landing, found);
    }
    if (found.uses.empty()) note(found, has_flown ? Miss::elsewhere : Miss::on_the_ground);

    // A jump in the positions cuts one approach or climb in two. Keep the part nearest the runway.
    constexpr double least_seconds_apart = 90;
    const std::vector<RunwayUse> all = std::move(found.uses);
    found.uses.clear();
    for (const RunwayUse& use : all) {
        const Outward& outward = directions_[use.direction];
        const bool is_repeat =
            is_timed && std::ranges::any_of(all, [&](const RunwayUse& other) {
                return other.direction == use.direction &&
                       std::abs(other.nearest.second - use.nearest.second) < least_seconds_apart &&
                       outward.past_end(other.nearest.at) < outward.past_end(use.nearest.at);
            });
        if (!is_repeat) found.uses.push_back(use);
    }
    if (!found.uses.empty()) found.miss.reset();
    return found;
}

FlightUses RunwayFinder::uses_in(Flight flight, bool is_timed, std::optional<Phase> stated) const {
    if (flight.is_mixed) return {{}, Miss::mixed};
    FlightUses found = uses_as_ordered(flight, is_timed);
    const auto is_as_stated = [&](const RunwayUse& use) {
        return phase_of(use.direction) == stated;
    };
    if (is_timed || !stated || std::ranges::any_of(found.uses, is_as_stated)) return found;
    for (Polyline& line : flight.stretches) std::ranges::reverse(line);
    return uses_as_ordered(flight, is_timed);
}

}  // namespace terracast::risk
