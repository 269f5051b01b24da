#include "engine/tools/flock/flight_results.hpp"

#include <numeric>

#include "engine/geodesy/cell_areas.hpp"

namespace terracast::flocking {

namespace {

struct Trail {
    int bird;  ///< From 1
    const std::string* species;
    std::span<const TrailPoint> points;
    std::vector<io::Fix> fixes;
};

std::vector<Trail> trails_of(const FlightResults& results, Progress& progress) {
    const Flight& flight = results.flight;
    const auto points = static_cast<std::size_t>(flight.recording.points);
    std::vector<Trail> trails;
    for (int first = 0; const NamedSpecies& species : results.species) {
        for (int bird = first; bird < first + species.count && flight.starts[bird].trail >= 0;
             ++bird) {
            const std::span all = std::span(results.records.trails)
                                      .subspan(flight.starts[bird].trail * points, points);
            const std::span reached(all.begin(), std::ranges::find(all, 0, &TrailPoint::speed));
            trails.push_back(
                {bird + 1, &species.name, reached, values_of(reached, [&](const TrailPoint& point) {
                     return io::Fix{results.airspace.on_map(point.place),
                                    point.place.z / double{units_per_metre},
                                    results.start + point.step * flight.time_step};
                 })});
            progress.poll();
        }
        first += species.count;
    }
    return trails;
}

double kilometres_in(std::uint64_t length, int members) {
    return static_cast<double>(length) / lengths_per_metre / 1000 / members;
}

std::uint64_t all_flown(const Tally& tally) {
    return std::reduce(tally.flown.begin(), tally.flown.end());
}

}  // namespace

void FlightResults::write_density(std::span<const std::uint64_t> lengths,
                                  GridView<const float> heights, io::RasterSink& sink,
                                  Progress& progress) const {
    const Georeference& grid = airspace.grid();
    const CellAreas areas(grid, progress);
    Grid<float> density(grid.cols, grid.rows);
    auto length = lengths.begin();
    for_each_cell(density.view(), grid.window(), [&](Cell cell, float& value) {
        value = *length > 0
                    ? static_cast<float>(1e6 * kilometres_in(*length, members) / areas.at(cell))
                    : 0;
        if (heights && std::isnan(heights[cell])) value = nodata;
        ++length;
    });
    sink.put(0, std::as_const(density).view(), progress);
}

Features FlightResults::tracks(Progress& progress) const {
    const std::vector<Trail> trails = trails_of(*this, progress);
    return {
        {{"bird", values_of(trails, &Trail::bird)},
         {"species", values_of(trails, [](const Trail& each) { return *each.species; })},
         time_column("start",
                     values_of(trails, [](const Trail& each) { return each.fixes.front().time; })),
         time_column("end",
                     values_of(trails, [](const Trail& each) { return each.fixes.back().time; })),
         {"lowest", values_of(trails, [](const Trail& each) { return each.points.back().lowest; })},
         {"behaviour", std::vector<std::string>(trails.size(), "assumed")}},
        values_of(trails, [](const Trail& each) { return io::Shape::track(each.fixes); }),
        airspace.grid().crs.wkt(),
        Geometry::line};
}

Features FlightResults::positions(Progress& progress) const {
    struct Row {
        const Trail* trail;
        TrailPoint point;
        io::Fix fix;
        double end;
    };
    const std::vector<Trail> trails = trails_of(*this, progress);
    std::vector<Row> rows;
    for (const Trail& trail : trails) {
        for (std::size_t index = 0; index < trail.points.size(); ++index) {
            const double next = index + 1 < trail.fixes.size()
                                    ? trail.fixes[index + 1].time
                                    : trail.fixes[index].time + flight.time_step;
            rows.push_back({&trail, trail.points[index], trail.fixes[index], next});
        }
    }
    const auto altitude = [](const Row& each) { return each.fix.altitude.value_or(0); };
    return {
        {{"bird", values_of(rows, [](const Row& each) { return each.trail->bird; })},
         {"species", values_of(rows, [](const Row& each) { return *each.trail->species; })},
         time_column("start", values_of(rows, [](const Row& each) { return each.fix.time; })),
         time_column("end", values_of(rows, &Row::end)),
         {"x", values_of(rows, [](const Row& each) { return each.fix.at.x; })},
         {"y", values_of(rows, [](const Row& each) { return each.fix.at.y; })},
         {"altitude", values_of(rows, altitude)},
         {"height", values_of(rows, [](const Row& each) { return each.point.height; })},
         {"speed", values_of(rows, [](const Row& each) { return each.point.speed; })},
         {"behaviour", std::vector<std::string>(rows.size(), "assumed")}},
        values_of(rows,
                  [&](const Row& each) { return io::Shape::point(each.fix.at, altitude(each)); }),
        airspace.grid().crs.wkt(),
        Geometry::point};
}

Table FlightResults::heights() const {
    const std::span flown = std::span(records.tally.flown).first(height_classes);
    const auto known = static_cast<double>(std::reduce(flown.begin(), flown.end()));
    std::vector<int> classes(height_classes);
    std::iota(classes.begin(), classes.end(), 0);
    while (!classes.empty() && flown[classes.back()] == 0) classes.pop_back();
    const double step = flight.recording.class_height;
    return {
        {"bottom", values_of(classes, [&](int each) { return step * each; })},
        {"top", values_of(classes,
                          [&](int each) {
                              return each + 1 < height_classes ? step * (each + 1) : nodata;
                          })},
        {"km", values_of(classes, [&](int each) { return kilometres_in(flown[each], members); })},
        {"share",
         values_of(classes, [&](int each) { return static_cast<double>(flown[each]) / known; })},
        {"behaviour", std::vector<std::string>(classes.size(), "assumed")}};
}

double FlightResults::km_over_nodata() const {
    return kilometres_in(records.tally.flown.back(), members);
}

std::map<std::string, double> FlightResults::figures() const {
    const Tally& tally = records.tally;
    const auto mean = [&](std::uint64_t count) { return static_cast<double>(count) / members; };
    return {{"birds", mean(flight.starts.size())},
            {"flown_km", kilometres_in(all_flown(tally), members)},
            {"arrived", mean(tally.arrived)},
            {"left", mean(tally.left)},
            {"still_flying", mean(flight.starts.size() - tally.arrived - tally.left)},
            {"lifts", mean(tally.lifts)},
            {"all_transits", nodata},
            {"transits_sd", nodata},
            {"collisions", nodata}};
}

}  // namespace terracast::flocking
