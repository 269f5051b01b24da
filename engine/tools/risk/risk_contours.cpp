#include "engine/tools/risk/risk_contours.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/execution/executors/executor.hpp"
#include "engine/tools/risk/zones/risk_grid.hpp"
#include "engine/tools/risk/zones/zone_study.hpp"
#include "resources/styles.hpp"

namespace terracast {

Declaration declare(RiskContoursOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    const Parameters own{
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
        .parameters = with_run_parameters(
            options, risk::concatenated({own, risk::zone_parameters(options, Presence::usual),
                                         risk::breakdown_parameters(options)})),
        .figures = {{"contour_count", "Contours", true},
                    {"widest_km2", "Area within the widest (km2)"}},
    };
}

Summary risk_contours(RiskContoursOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    const io::ValueReader reader(options.input, "input", run.warn(), run.progress());
    run.inputs().note_files(reader.files());
    const Georeference& grid = reader.georeference();
    const std::optional<Caveat> caveat = risk::caveat_of(reader);
    if (caveat) run.mark(*caveat);

    std::unique_ptr<risk::ZoneStudy> study;
    run.read([&](Progress& /*progress*/) {
        study =
            std::make_unique<risk::ZoneStudy>(options, options, io::InputGrid(grid, run.inputs()));
    });
    Executor executor(
        run, {.reach = grid.window(),
              .returned_bytes = 2 * sizeof(double) * static_cast<std::size_t>(grid.window().size()),
              .to_shrink = "cut the grid down to the airport"});

    Grid<double> risk;
    run.read([&](Progress& progress) {
        risk = risk::read_risks(reader, "set `nodata` to it", run.warn(), progress);
    });
    const risk::Zoning& zoning = study->zoning();
    executor.compute_on_cpu([&](Progress& progress) {
        zoning.check_edge(zoning.highest_near_edge(risk.view(), grid.window()));
        study->evaluate(risk.view(), progress);
    });

    return run.finish([&](Progress& /*progress*/) {
        const Features polygons = zoning.polygons_of(study->zones, caveat ? caveat->word : "");
        Results results{{{options.output, polygons}},
                        {{"contour_count", static_cast<double>(polygons.shapes.size())},
                         {"widest_km2", study->zones.front().km2}}};
        study->add_results(results.outputs);
        return results;
    });
}

}  // namespace terracast
