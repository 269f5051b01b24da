#include "engine/tools/risk/risk_contours.hpp"

#include <algorithm>

#include "engine/catalogue/bindings.hpp"
#include "engine/execution/executors/executor.hpp"
#include "engine/tools/risk/calculation.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace {

void check_risks(GridView<const double> risk, const io::ValueReader& reader, const Warn& warn) {
    const io::Statistics values = io::Statistics::of(risk);
    if (values.count == 0) throw InputError("{} is all nodata.", reader.name());
    if (values.lowest >= 0 && values.highest <= 1) return;
    warn(fmt::format(
        "{} holds {:g}, which is no yearly chance. If it marks voids, set `nodata` to it.",
        reader.name(), values.lowest < 0 ? values.lowest : values.highest));
}

}  // namespace

Declaration declare(RiskContoursOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    Parameters parameters{
        {"input", "Risk grid", "A raster of yearly risk, from Terracast or any other program.",
         bind::raster_input(options.input), Presence::required},
        {"output", "Risk contours",
         "For each level, all the ground where the risk is higher, with its area and the buildings "
         "and people inside.",
         bind::layer_output(options.output, Geometry::polygon, styles::risk_contours),
         Presence::required},
        {"band", "Band", "The band that holds the risk.", bind::band(options.input.band, "input"),
         advanced},
        {"crs", "Assign a CRS", "The grid's CRS, where it has none or a wrong one.",
         bind::crs(options.input.crs), advanced},
        {"nodata", "Further nodata values",
         "Stored values that mark voids but are not declared, such as -9999.",
         bind::value_ranges(options.input.nodata), advanced},
    };
    std::ranges::move(risk::zone_parameters(options, Presence::usual),
                      std::back_inserter(parameters));
    return {
        .name = "risk_contours",
        .label = "Risk contours",
        .group = std::string(risk::tool_group),
        .summary = "Draws the contours of a risk grid as polygons, and counts what lies inside.",
        .help =
            "The risk is interpolated linearly between the cells' centres. Each polygon includes "
            "those of the higher levels. It always runs on the CPU.",
        .tags = {"third-party risk", "airport", "iso-risk", "zones", "isolines"},
        .example = {{"input", "risk.tif"},
                    {"population", "made_up_population.geojson"},
                    {"output", "zones.gpkg"}},
        .parameters = with_run_parameters(options, std::move(parameters)),
        .figures = {{"contour_count", "Contours", true},
                    {"widest_km2", "Area within the widest (km2)"}},
    };
}

Summary risk_contours(RiskContoursOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    const io::ValueReader reader(options.input, "input", run.warn(), run.progress());
    run.inputs().note_files(reader.files());
    const Georeference& grid = reader.georeference();
    const Caveat caveat = risk::illustrative_caveat();
    const bool is_illustrative =
        reader.mentions("(" + caveat.word + ")") || reader.mentions("TERRACAST_CAVEAT");
    if (is_illustrative) run.mark(caveat);

    std::unique_ptr<risk::Zoning> zoning;
    run.read([&](Progress& /*progress*/) {
        zoning = std::make_unique<risk::Zoning>(options, io::InputGrid(grid, run.inputs()));
    });
    Executor executor(
        run, {.reach = grid.window(),
              .returned_bytes = 2 * sizeof(double) * static_cast<std::size_t>(grid.window().size()),
              .to_shrink = "cut the grid down to the airport"});

    Grid<double> risk;
    run.read([&](Progress& progress) { risk = reader.read(grid.window(), progress); });
    check_risks(risk.view(), reader, run.warn());
    std::vector<risk::Zone> zones;
    executor.compute_on_cpu([&](Progress& progress) {
        zoning->check_edge(zoning->highest_near_edge(risk.view(), grid.window()));
        zones = zoning->zones_of(risk.view(), progress);
    });

    return run.finish([&](Progress& /*progress*/) -> Results {
        const Features polygons = zoning->polygons_of(zones, is_illustrative ? caveat.word : "");
        return {{{options.output, polygons}},
                {{"contour_count", static_cast<double>(polygons.shapes.size())},
                 {"widest_km2", zones.front().km2}}};
    });
}

}  // namespace terracast
