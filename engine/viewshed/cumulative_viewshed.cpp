#include "engine/viewshed/cumulative_viewshed.hpp"

#include <cmath>
#include <numeric>

#include "engine/catalogue/bindings.hpp"
#include "engine/geodesy/cell_areas.hpp"
#include "engine/viewshed/observers.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace {

using namespace visibility;

Plan plan_for(const CumulativeViewshedOptions& options, const Observers& observers, Window results,
              bool exact) {
    const Window ground = observers.ground_for(results);
    std::size_t per_cell = sizeof(double) + (options.nearest_observer ? sizeof(std::uint64_t) : 0);
    std::size_t returned_per_cell = options.output.in_memory ? sizeof(double) : 0;
    for (const RasterOutput* const more :
         {&options.required_height, &options.nearest_observer, &options.visible_height}) {
        per_cell += *more ? sizeof(float) : 0;
        returned_per_cell += more->in_memory ? sizeof(float) : 0;
    }
    const auto cells = static_cast<std::size_t>(results.size());
    return {.input_files = observers.files(),
            .reach = ground,
            .results = results,
            .returned_bytes = returned_per_cell * cells + observers.bytes(),
            .work = {kernels::Stage::bytes(ground, static_cast<bool>(options.screening), exact) +
                         per_cell * cells,
                     kernels::cumulative_cpu_seconds(
                         {.viewpoints = observers.viewpoints(), .algorithm = options.algorithm},
                         options.required_height || options.visible_height)},
            .to_shrink = "set a `max_distance` with `crop`, or a smaller `extent`"};
}

Table areas_of(const Observers& observers, std::span<const std::uint64_t> seen_cells) {
    std::vector<std::size_t> all(observers.size());
    std::iota(all.begin(), all.end(), 0);
    Table table = observers.table_of(all);
    table.push_back({"seen_cells", values_of(seen_cells, [](std::uint64_t cells) {
                         return static_cast<int>(cells);
                     })});
    table.push_back({"seen_km2", values_of(all, [&](std::size_t index) {
                         return static_cast<double>(seen_cells[index]) *
                                observers.viewpoints()[index].metric.cell_area() / 1e6;
                     })});
    return table;
}

struct Seen {
    double km2 = 0;
    double highest = 0;
};

Seen seen_in(GridView<const double> sums, const Georeference& grid, Progress& progress) {
    const CellAreas areas(grid, progress);
    Seen seen;
    for_each_cell(sums, sums.window(), [&](Cell cell, double sum) {
        if (sum > 0) seen = {seen.km2 + areas.at(cell) / 1e6, std::max(seen.highest, sum)};
    });
    return seen;
}

}  // namespace

Declaration declare(CumulativeViewshedOptions& options) {
    double any_weight = 1;
    Parameter weight = field_parameter(options, weight_setting(any_weight), "observers");
    weight.presence = Presence::usual;
    const Parameters first{
        {"observers", "Observers",
         "Points or lines in any CRS. Their fields may give each its own heights, limits and "
         "weight.",
         bind::points_input(options.observers, {"point", "line"}), Presence::required},
        algorithm_parameter(options.algorithm)};
    const Parameters last{
        weight,
        crop_parameter(options.crop),
        {"output", "Cumulative viewshed",
         "How many observers see the target on each cell or, if they have weights, the sum of "
         "those.",
         bind::raster_output(options.output, "", styles::observer_count), Presence::required},
        {"required_height", "Least required height",
         "How high above each cell a target must be for any observer to see it.",
         bind::raster_output(options.required_height, "m", styles::required_height)},
        {"nearest_observer", "Nearest observer",
         "The number of the nearest observer that sees each cell, counting from 1.",
         bind::raster_output(options.nearest_observer, "", styles::nearest_observer)},
        {"visible_height", "Visible height",
         "Each observer taken as a structure that reaches up to its eye, such as a turbine: the "
         "most metres of any that show from each cell. Always exact, also with r2.",
         bind::raster_output(options.visible_height, "m", styles::visible_height)},
        {"areas", "Areas seen", "A row for each observer, with the area that it sees.",
         bind::table_output(options.areas)},
    };
    return {
        .name = "cumulative_viewshed",
        .label = "Cumulative viewshed",
        .group = std::string(group),
        .summary = "Maps how many of any number of observers see each cell.",
        .help =
            "Each observer gets the same exact sight lines as in the viewshed tool. For the zone "
            "in which structures can be seen, make them the observers, and give a person's eye "
            "height as the target height.",
        .tags = {"visibility", "zone of theoretical visibility", "ztv", "zvi", "wind farm", "route",
                 "dem"},
        .example = {{"input", "dem.tif"},
                    {"observers", "-118.15,34.32;-118.18,34.35 [EPSG:4326]"},
                    {"observer_height", "150"},
                    {"output", "count.tif"}},
        .parameters = joined(options, {first, sight_parameters(options),
                                       observer_parameters(options, "observers"), last}),
        .figures = {{"observer_count", "Observers used", true},
                    {"seen_km2", "Area seen by any (km2)"},
                    {"highest", "Highest count or sum"}},
    };
}

Summary cumulative_viewshed(CumulativeViewshedOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    Scenery scenery(options, run);
    const Window extent = scenery.window_of(options.extent, run.warn());
    Observers observers(options.observers, "observers", Role::weighted_observers, options, scenery,
                        scenery.grid().window(), extent, run);
    const Window results = options.crop ? observers.enclosing_targets() : extent;
    const bool exact = options.algorithm == ViewshedAlgorithm::r3 || options.visible_height;
    const Plan plan = plan_for(options, observers, results, exact);
    run.plan(plan);
    scenery.read(plan.reach, run);
    observers.put_on_stage();

    const Georeference grid = scenery.grid().part(results);
    const std::vector<double> weights = observers.weights();
    io::BandStack* const totals =
        weights.empty()
            ? run.begin(options.output, grid, {{"Observers that see the cell"}})
            : run.begin(options.output, grid, {{"Weight of the observers that see the cell"}},
                        io::Precision::twofold);
    Grid<double> sums(results.cols, results.rows);
    Grid<float> required_height = grid_for(options.required_height, results);
    Grid<float> nearest = grid_for(options.nearest_observer, results);
    Grid<float> visible_height = grid_for(options.visible_height, results);
    const std::array more{
        std::pair(run.begin(options.required_height, grid), required_height.view()),
        std::pair(run.begin(options.nearest_observer, grid), nearest.view()),
        std::pair(run.begin(options.visible_height, grid), visible_height.view())};
    std::vector<std::uint64_t> seen_cells(observers.size());
    Seen seen;
    run.compute([&](Device device, Progress& progress) {
        kernels::cumulative_viewshed(
            scenery.stage(exact, device, progress),
            {observers.viewpoints(), weights, scenery.window().local(results), options.algorithm},
            {sums.view(), required_height.view(), nearest.view(), visible_height.view(),
             seen_cells},
            progress);
        for (float& index : nearest.view().cells()) {
            if (!std::isnan(index)) {
                index = static_cast<float>(observers.point(static_cast<std::size_t>(index)).number);
            }
        }
        seen = seen_in(sums.view(), grid, progress);
        totals->put(0, sums.view(), progress);
        for (const auto& [stack, cells] : more) {
            if (stack != nullptr) stack->put(0, cells, progress);
        }
    });
    if (seen.km2 == 0) {
        run.warn()(
            "No cell is seen. Check the limits of distance, azimuth and pitch, and any weights.");
    }

    return run.finish(
        {{options.areas, options.areas ? areas_of(observers, seen_cells) : Table{}}},
        {{"observer_count", observers.size()}, {"seen_km2", seen.km2}, {"highest", seen.highest}});
}

}  // namespace terracast
