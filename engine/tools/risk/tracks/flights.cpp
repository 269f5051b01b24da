#include "engine/tools/risk/tracks/flights.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace terracast::risk {

namespace {

using kernels::Vector2;

constexpr int longest_silence = 600;  ///< Seconds. A turnaround takes longer.

/// Metres between the points that are kept. ADS-B positions scatter by 10 to 30 m, so shorter steps
/// have no sure direction.
constexpr double least_step = 150;
constexpr double longest_step = 300;

// Ground speeds in m/s. Taxiing is slower than the one, and no aircraft is faster than the other.
constexpr double least_speed = 15;
constexpr double greatest_speed = 400;

double distance_between(const TrackPoint& a, const TrackPoint& b) {
    const Vector2 step = b.at - a.at;
    return std::sqrt(dot(step, step));
}

Polyline thinned(std::span<const Fix> fixes) {
    Polyline points;
    for (const Fix& fix : fixes) {
        const TrackPoint point{
            {fix.x, fix.y},
            static_cast<double>(fix.second),
            fix.altitude == Fix::no_altitude ? std::nan("") : Fix::altitude_step * fix.altitude};
        if (points.empty() || distance_between(points.back(), point) >= least_step) {
            points.push_back(point);
        }
    }
    return points;
}

/// Removes the points at which the line turns back faster than an aircraft can: stale positions,
/// and wrongly decoded ones. Of two such in a row, it keeps the second.
Polyline without_spikes(const Polyline& points, bool is_timed) {
    Polyline kept;
    bool removed_last = false;
    for (std::size_t index = 0; index < points.size(); ++index) {
        bool is_spike = false;
        if (index > 0 && index + 1 < points.size() && !removed_last) {
            const TrackPoint& before = points[index - 1];
            const TrackPoint& here = points[index];
            const TrackPoint& after = points[index + 1];
            const double in = distance_between(before, here);
            const double out = distance_between(here, after);
            const bool is_sudden =
                is_timed ? after.second - before.second < 60 : std::min(in, out) < 2 * longest_step;
            constexpr double cosine_of_100_degrees = -0.17;
            is_spike = is_sudden && dot(here.at - before.at, after.at - here.at) <
                                        cosine_of_100_degrees * in * out;
        }
        if (!is_spike) kept.push_back(points[index]);
        removed_last = is_spike;
    }
    return kept;
}

/// Moves each point halfway to the chord between its neighbours, if it is within noise of that, and
/// fills long steps with points along them.
Polyline smoothed(std::span<const TrackPoint> points) {
    constexpr double noise = 60;
    Polyline line{points.front()};
    for (std::size_t index = 1; index < points.size(); ++index) {
        TrackPoint point = points[index];
        if (index + 1 < points.size()) {
            const Vector2 chord = points[index + 1].at - points[index - 1].at;
            const double squared = std::max(dot(chord, chord), 1.0);
            const Vector2 off =
                dot(point.at - points[index - 1].at, left_of(chord)) / squared * left_of(chord);
            const bool is_noise =
                dot(off, off) < noise * noise && squared < 16 * longest_step * longest_step;
            if (is_noise) point.at = point.at - 0.5 * off;
        }
        const TrackPoint from = line.back();
        const int steps = 1 + static_cast<int>(distance_between(from, point) / longest_step);
        for (int step = 1; step < steps; ++step) {
            const double share = static_cast<double>(step) / steps;
            line.push_back({from.at + share * (point.at - from.at),
                            std::lerp(from.second, point.second, share),
                            from.altitude + share * (point.altitude - from.altitude)});
        }
        line.push_back(point);
    }
    return line;
}

bool is_flown(const TrackPoint& from, const TrackPoint& to) {
    constexpr double clock_slack = 10;  // Seconds for which a receiver may repeat a position.
    const double metres = distance_between(from, to);
    const double seconds = to.second - from.second;
    return metres >= least_speed * seconds && metres <= greatest_speed * (seconds + clock_slack);
}

int fullest_facts(std::span<const Fix> fixes, const std::vector<FlightFacts>& all) {
    const auto known = [&](const Fix& fix) {
        const FlightFacts& facts = all[fix.facts];
        return std::ranges::count(
            std::array{facts.aircraft.category.has_value(), facts.aircraft.generation.has_value(),
                       facts.aircraft.mtow_kg.has_value(), !facts.type.empty(),
                       facts.period.has_value()},
            true);
    };
    return std::ranges::max(fixes, {}, known).facts;
}

/// True if over a tenth of the steps are beyond any aircraft. Stray positions are far rarer.
bool keeps_jumping(std::span<const Fix> fixes) {
    constexpr double stale_metres = 1000;
    std::size_t jumps = 0;
    for (std::size_t next = 1; next < fixes.size(); ++next) {
        const Fix& from = fixes[next - 1];
        const Fix& to = fixes[next];
        const Vector2 step{to.x - from.x, to.y - from.y};
        const double reach = stale_metres + greatest_speed * (to.second - from.second);
        if (dot(step, step) > reach * reach) ++jumps;
    }
    return jumps > 4 + fixes.size() / 10;
}

Flight flight_of(std::span<const Fix> fixes, bool is_timed, const std::vector<FlightFacts>& facts) {
    Flight flight{static_cast<double>(fixes.front().second), fixes.size(),
                  fullest_facts(fixes, facts), is_timed && keeps_jumping(fixes)};
    if (flight.is_mixed) return flight;
    const Polyline points = without_spikes(without_spikes(thinned(fixes), is_timed), is_timed);
    for (auto first = points.begin(); first != points.end();) {
        auto last = is_timed ? std::adjacent_find(first, points.end(), std::not_fn(is_flown))
                             : points.end();
        if (last != points.end()) ++last;
        if (last - first > 1) flight.stretches.push_back(smoothed({first, last}));
        first = last;
    }
    return flight;
}

}  // namespace

std::vector<Flight> flights_of(Track track, const std::vector<FlightFacts>& facts) {
    std::vector<Fix>& fixes = track.fixes;
    // Fixes of one second keep the table's order, so a table that has the newest first is turned.
    if (!fixes.empty() && fixes.front().second > fixes.back().second) std::ranges::reverse(fixes);
    std::ranges::stable_sort(fixes, {}, &Fix::second);
    std::vector<Flight> flights;
    for (auto first = fixes.begin(); first != fixes.end();) {
        auto last = std::adjacent_find(first, fixes.end(), [](const Fix& a, const Fix& b) {
            return std::int64_t{b.second} - a.second > longest_silence;
        });
        if (last != fixes.end()) ++last;
        flights.push_back(flight_of({first, last}, track.is_timed, facts));
        first = last;
    }
    return flights;
}

}  // namespace terracast::risk
