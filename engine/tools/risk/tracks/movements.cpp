#include "engine/tools/risk/tracks/movements.hpp"

#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "engine/calendar.hpp"

namespace terracast::risk {

namespace {

/// In the order of Miss.
constexpr auto miss_texts = std::to_array<std::string_view>(
    {"starts and ends away from the runways",
     "does not leave the airport, or has too few positions",
     "passes over a runway, and has no altitudes that show a touch-and-go",
     "starts or ends near the airport, but not in line with a runway",
     "is too high where it is in line with a runway",
     "keeps jumping, as several aircraft under one name do"});

void add_movements(Track track, int index, const std::vector<FlightFacts>& facts,
                   const RunwayFinder& finder, const std::vector<Stations>& stations,
                   Movements& found) {
    const bool is_timed = track.is_timed;
    if (track.fixes.empty()) found.dropped.push_back({{index, std::nan("")}, Miss::elsewhere});
    for (Flight& flight : flights_of(std::move(track), facts)) {
        const FlightName name{index, is_timed ? flight.first_second : std::nan(""), flight.fixes};
        const int own_facts = flight.facts;
        const auto [uses, miss] =
            finder.uses_in(std::move(flight), is_timed, facts[own_facts].phase);
        if (miss) found.dropped.push_back({name, *miss});
        for (const RunwayUse& use : uses) {
            found.all.push_back({name, use.direction, own_facts, use.nearest,
                                 stations[use.direction].sampled(use.path)});
        }
    }
}

/// Drops the flights that only happen to be lost above a runway's axis. The field's own altitude,
/// and even the unit, are unknown, so they are judged against the lowest tenth of all movements.
void drop_the_high(Movements& found, const RunwayFinder& finder) {
    std::vector<double> altitudes;
    for (const Movement& each : found.all) {
        if (!std::isnan(each.nearest.altitude)) altitudes.push_back(each.nearest.altitude);
    }
    if (altitudes.empty()) return;
    const auto low = altitudes.begin() + std::ssize(altitudes) / 10;
    std::ranges::nth_element(altitudes, low);
    std::erase_if(found.all, [&](const Movement& each) {
        // In feet: a year's range of barometric altitudes and a steep climb over the runway, and a
        // climb of 20% beyond it.
        const double gap =
            std::max(0.0, finder.directions()[each.direction].past_end(each.nearest.at));
        const bool is_high = each.nearest.altitude > *low + 3000 + 0.65 * gap;
        if (is_high) found.dropped.push_back({each.flight, Miss::too_high});
        return is_high;
    });
}

std::string name_of(const FlightName& flight, const Tracks& tracks) {
    const std::string& name = tracks.all[flight.track].name;
    return name.empty() ? "(no name)" : name;
}

}  // namespace

Movements Movements::find(Tracks& tracks, const RunwayFinder& finder, double route_length,
                          Progress& progress) {
    Movements found{values_of(finder.directions(), [&](const Outward& outward) {
        return Stations(outward.length, route_length);
    })};
    constexpr int per_batch = 64;
    const int count = static_cast<int>(tracks.all.size());
    std::vector<Movements> batches(divide_up(count, per_batch));
    progress.expect(count);
    tbb::parallel_for(0, static_cast<int>(batches.size()), [&](int batch) {
        for (int index = batch * per_batch; index < std::min(count, (batch + 1) * per_batch);
             ++index) {
            Track& track = tracks.all[index];
            add_movements({{}, std::move(track.fixes), track.is_timed}, index, tracks.facts, finder,
                          found.stations, batches[batch]);
            progress.advance();
        }
    });
    for (Movements& batch : batches) {
        std::ranges::move(std::exchange(batch.all, {}), std::back_inserter(found.all));
        std::ranges::copy(batch.dropped, std::back_inserter(found.dropped));
    }
    drop_the_high(found, finder);
    // So that the routes do not depend on the order of the table's rows.
    std::ranges::stable_sort(found.all, {}, [&](const Movement& each) {
        return std::tie(tracks.all[each.flight.track].name, each.nearest.second);
    });
    return found;
}

void Movements::report(const Tracks& tracks, const Warn& warn) const {
    constexpr std::size_t most_named = 8;
    std::map<Miss, std::vector<std::string>> by_cause;
    for (const Dropped& each : dropped) by_cause[each.miss].push_back(name_of(each.flight, tracks));
    std::size_t mixed_fixes = 0;
    std::size_t kept_fixes = 0;
    for (const Dropped& each : dropped) {
        mixed_fixes += each.miss == Miss::mixed ? each.flight.fixes : 0;
    }
    for (const Movement& each : all) kept_fixes += each.flight.fixes;
    if (mixed_fixes > kept_fixes) {
        throw InputError(
            "The positions of {} keep jumping, as those of several aircraft under one name do. Set "
            "`flight_field` to the column that tells them apart. The columns used are: {}.",
            tracks.name, tracks.columns);
    }
    std::vector<std::string> causes;
    causes.reserve(by_cause.size());
    for (const auto& [miss, names] : by_cause) {
        causes.push_back(fmt::format("{} ({:.30}{}) {} {}", names.size(),
                                     fmt::join(names | std::views::take(most_named), ", "),
                                     names.size() > most_named ? " and more" : "",
                                     names.size() > 1 ? "of which each" : "that",
                                     name_in(miss_texts, miss)));
    }
    if (all.empty()) {
        throw InputError(
            "No flight of {} touches a runway or lines up with one. It has {}. Check `airport`, "
            "the tracks' CRS, and the columns used: {}.",
            tracks.name,
            causes.empty() ? "no positions" : fmt::format("{}", fmt::join(causes, "; ")),
            tracks.columns);
    }
    if (causes.empty()) return;
    warn(fmt::format("{}: dropped {} flight{}, which `dropped` lists: {}.", tracks.name,
                     dropped.size(), dropped.size() > 1 ? "s" : "", fmt::join(causes, "; ")));
}

Table Movements::dropped_table(const Tracks& tracks) const {
    const auto of = [&](auto value) { return values_of(dropped, value); };
    const auto start_of = [&](const Dropped& each) {
        const double second = tracks.epoch + each.flight.first_second;
        if (std::isnan(second)) return std::string();
        return tracks.has_clock ? terracast::Zone{tracks.utc_offset}.text_at(second)
                                : fmt::format("{}", second);
    };
    return {
        {"flight", of([&](const Dropped& each) { return name_of(each.flight, tracks); })},
        {"start", of(start_of)},
        {"positions", of([](const Dropped& each) { return static_cast<int>(each.flight.fixes); })},
        {"reason", of([](const Dropped& each) { return name_in(miss_texts, each.miss); })}};
}

}  // namespace terracast::risk
