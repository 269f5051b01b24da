#include "engine/tools/risk/tracks/route_set.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace terracast::risk {

RouteSet::RouteSet(const Movements& movements, const RunwayFinder& finder,
                   const RoutesFromTracksOptions& options, Progress& progress)
    : movements_(&movements),
      finder_(&finder),
      options_(&options),
      by_direction_(finder.directions().size()),
      samples_(by_direction_.size()) {
    for (const Movement& each : movements.all) {
        by_direction_[each.direction].push_back(&each);
        samples_[each.direction].push_back(&each.samples);
    }
    const std::optional<int> most =
        options.cluster ? std::optional(options.max_routes) : std::nullopt;
    std::vector<std::vector<Cluster>> clusters(samples_.size());
    tbb::parallel_for(std::size_t{0}, clusters.size(), [&](std::size_t direction) {
        if (samples_[direction].empty()) return;
        clusters[direction] =
            clusters_of(samples_[direction], movements.stations[direction], most, progress);
    });
    for (int direction = 0; direction < std::ssize(clusters); ++direction) {
        for (int number = 0; Cluster& cluster : clusters[direction]) {
            routes_.push_back(
                {fmt::format("{}-{}-{}", finder.directions()[direction].runway->name,
                             name_in(phase_names, finder.phase_of(direction)), ++number),
                 direction, std::move(cluster)});
        }
    }
}

io::Shape RouteSet::line_of(const ClusteredRoute& route, const Airport& airport) const {
    const Stations& stations = movements_->stations[route.direction];
    float length = 0;
    for (const int member : route.cluster.members) {
        length = std::max(length, movement(route, member).samples.length);
    }
    std::vector<Coordinates> points;
    for (std::size_t station = 0; station < stations.size(); ++station) {
        points.push_back(airport.on_map(route.cluster.at(station)));
        if (stations.metres_at(station) > length) break;
    }
    if (finder_->phase_of(route.direction) == Phase::landing) std::ranges::reverse(points);
    constexpr double metres_unseen = 2;
    return io::Shape::line(io::simplified(points, metres_unseen));
}

Features RouteSet::features(const Airport& airport, const Tracks& tracks,
                            Progress& progress) const {
    using Each = const ClusteredRoute&;
    const auto of = [&](auto value) { return values_of(routes_, value); };
    const auto spread = [&](double past_end) {
        return of([&](Each route) {
            const auto [station, share] = movements_->stations[route.direction].place_of(past_end);
            const auto at = [&](std::size_t each) {
                return spread_at(each, route.cluster, samples_[route.direction]);
            };
            return std::round(10 * std::lerp(at(station), at(station + 1), share)) / 10;
        });
    };
    const auto share_of = [&](Each route) {
        return static_cast<double>(route.cluster.members.size()) /
               static_cast<double>(by_direction_[route.direction].size());
    };
    const auto only_flight_of = [&](Each route) {
        const std::vector<int>& members = route.cluster.members;
        return members.size() == 1 ? tracks.all[movement(route, members[0]).flight.track].name : "";
    };
    return {
        {{"route", of(&ClusteredRoute::name)},
         {"runway",
          of([&](Each route) { return finder_->directions()[route.direction].runway->name; })},
         {"phase",
          of([&](Each route) { return name_in(phase_names, finder_->phase_of(route.direction)); })},
         {"flights", of([](Each route) { return static_cast<int>(route.cluster.members.size()); })},
         {"share", of(share_of)},
         {"spread_2km", spread(2000)},
         {"spread_5km", spread(5000)},
         {"flight", of(only_flight_of)}},
        of([&](Each route) { return progress.poll(), line_of(route, airport); }),
        airport.grid().crs.wkt(),
        Geometry::line};
}

FlightFacts RouteSet::facts_of(const Movement& movement, const Tracks& tracks,
                               const AircraftTypes& types) const {
    FlightFacts facts = tracks.facts[movement.facts];
    facts.phase.reset();
    AircraftFacts& aircraft = facts.aircraft;
    if (const AircraftFacts* const of_type = types.find(facts.type)) {
        aircraft = aircraft.or_else(*of_type);
    }
    if (!aircraft.mtow_kg) aircraft.mtow_kg = options_->mtow_kg;
    const bool is_light = aircraft.mtow_kg.value_or(least_heavy_kg) < least_heavy_kg;
    aircraft = aircraft.or_else(is_light ? AircraftFacts{Category::light}
                                         : AircraftFacts{options_->category, options_->generation});

    if (const std::vector<double>& day = options_->day_hours; !facts.period && !day.empty()) {
        const double clock = tracks.epoch + facts.utc_offset + movement.nearest.second;
        const double hour = std::fmod(clock, seconds_per_day) / seconds_per_hour;
        // On a clock far from the airport's own, the day may run over midnight.
        const bool is_day =
            day[0] < day[1] ? hour >= day[0] && hour < day[1] : hour >= day[0] || hour < day[1];
        facts.period = is_day ? Period::day : Period::night;
    }
    facts.utc_offset = 0;
    return facts;
}

void RouteSet::warn_of_unknown_types(const Tracks& tracks, const AircraftTypes& types,
                                     const Warn& warn) const {
    if (!options_->mtow_kg) return;
    std::set<std::string> unknown;
    for (const Movement& each : movements_->all) {
        const FlightFacts& facts = tracks.facts[each.facts];
        if (facts.type.empty() || facts.aircraft.mtow_kg) continue;
        const AircraftFacts* const of_type = types.find(facts.type);
        if (of_type == nullptr || !of_type->mtow_kg) unknown.insert(facts.type);
    }
    if (unknown.empty()) return;
    warn(fmt::format("`aircraft_types` gives no weight for {}, so those take `mtow_kg`, {:g} kg.",
                     one_of(std::vector(unknown.begin(), unknown.end())), *options_->mtow_kg));
}

Table RouteSet::traffic(const Tracks& tracks, const AircraftTypes& types, const Warn& warn) const {
    struct Line {
        const ClusteredRoute* route;
        FlightFacts facts;
        int flights;
    };
    std::vector<Line> lines;
    int incomplete = 0;
    for (const ClusteredRoute& route : routes_) {
        std::map<FlightFacts, int> counts;
        for (const int member : route.cluster.members) {
            ++counts[facts_of(movement(route, member), tracks, types)];
        }
        for (const auto& [facts, count] : counts) {
            lines.push_back({&route, facts, count});
            if (!facts.aircraft.category || !facts.aircraft.mtow_kg) incomplete += count;
        }
    }
    warn_of_unknown_types(tracks, types, warn);
    const auto total = static_cast<double>(movements_->all.size());
    if (incomplete > 0 && options_->traffic) {
        warn(
            fmt::format("{} of {} movements have no category or no weight, so those cells of "
                        "`traffic` are empty. Fill them in, or set `aircraft_types`, or `category` "
                        "and `mtow_kg`.",
                        incomplete, total));
    }

    using Each = const Line&;
    const auto of = [&](auto value) { return values_of(lines, value); };
    const auto word = [](Names names, auto value) { return value ? name_in(names, *value) : ""; };
    const double scale = options_->movements.value_or(total) / total;
    return {{"runway", of([&](Each line) {
                 return finder_->directions()[line.route->direction].runway->name;
             })},
            {"route", of([](Each line) { return line.route->name; })},
            {"phase", of([&](Each line) {
                 return name_in(phase_names, finder_->phase_of(line.route->direction));
             })},
            {"category",
             of([&](Each line) { return word(category_names, line.facts.aircraft.category); })},
            {"generation", of([](Each line) {
                 const std::optional<int> generation = line.facts.aircraft.generation;
                 return generation ? std::to_string(*generation) : "";
             })},
            {"mtow_kg", of([](Each line) {
                 return std::round(line.facts.aircraft.mtow_kg.value_or(std::nan("")));
             })},
            {"movements", of([&](Each line) { return scale * line.flights; })},
            {"period", of([&](Each line) { return word(period_names, line.facts.period); })},
            {"icao_type", of([](Each line) { return line.facts.type; })},
            {"flights", of(&Line::flights)}};
}

}  // namespace terracast::risk
