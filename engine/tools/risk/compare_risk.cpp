#include "engine/tools/risk/compare_risk.hpp"

#include <algorithm>
#include <cmath>

#include "engine/catalogue/bindings.hpp"
#include "engine/execution/executors/executor.hpp"
#include "engine/tools/risk/comparison/comparison_report.hpp"
#include "engine/tools/risk/zones/risk_grid.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace {

/// Returns the graver of the two grids' caveats.
std::optional<Caveat> caveat_of_both(const io::ValueReader& one, const io::ValueReader& other) {
    const std::optional<Caveat> first = risk::caveat_of(one);
    const std::optional<Caveat> second = risk::caveat_of(other);
    return !first || (second && second->is_warning) ? second : first;
}

}  // namespace

Declaration declare(CompareRiskOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    const Parameters own{
        {"input", "Risk of the scenario", "A raster of yearly individual risk.",
         bind::raster_input(options.input), Presence::required},
        {"baseline", "Risk of the baseline", "The risk that it is compared with.",
         bind::raster_input(options.baseline), Presence::required},
        {"fn", "FN table of the scenario", "From societal risk, for the report.",
         bind::table_input(options.fn)},
        {"baseline_fn", "FN table of the baseline", "From societal risk, for the report.",
         bind::table_input(options.baseline_fn)},
        {"permitted", "Permitted contour",
         "Polygons that the scenario's contour must stay inside. A field level gives each its "
         "own level. By default, the baseline's contour.",
         bind::layer_input(options.permitted, {"polygon"})},
        {"permitted_level", "Level of the permitted contour",
         "The contour that is tested, and that the figures are for.",
         bind::number(options.permitted_level, "per year", {1e-12, 1})},
        {"output", "Difference in risk", "The scenario's risk less the baseline's.",
         bind::raster_output(options.output, "per year", styles::risk_difference),
         Presence::required},
        {"changes", "Changes by contour",
         "The area, buildings and people inside each contour of both, and their changes.",
         bind::table_output(options.changes)},
        {"exceedance", "Outside the permitted contour",
         "The ground where the scenario's contour lies outside it.",
         bind::layer_output(options.exceedance, Geometry::polygon, styles::exceedance),
         Presence::suggested},
        {"level_field", "Level field",
         "The field that gives each permitted polygon its yearly risk, if it is not level.",
         bind::field(options.level_field, "permitted"), advanced},
        {"baseline_name", "Baseline's name", "For the report, such as Permit of 2020.",
         bind::text(options.baseline_name, {}), advanced},
        {"band", "Band", "The band that holds the scenario's risk.",
         bind::band(options.input.band, "input"), advanced},
        crs_parameter(options.input, "scenario"),
        nodata_parameter(options.input, "scenario"),
    };
    return {
        .name = "compare_risk",
        .label = "Compare risk",
        .group = std::string(risk::tool_group),
        .summary = "Compares the risk of two scenarios, and tests one against a permitted contour.",
        .help =
            "It gives the difference of two risk grids, the changes in area and people inside each "
            "contour, and a report with both FN curves. It always runs on the CPU.",
        .tags = {"third-party risk", "airport", "scenario", "difference", "permit", "compliance"},
        .example = {{"input", "risk.tif"},
                    {"baseline", "baseline.tif"},
                    {"output", "difference.tif"},
                    {"report", "comparison.html"}},
        .parameters = with_run_parameters(
            options, risk::concatenated({own, risk::zone_parameters(options, Presence::usual),
                                         risk::report_parameters(options, Presence::suggested),
                                         risk::criterion_parameters(options)})),
        .figures = {{.key = "stays_inside",
                     .label = "Inside the permitted contour",
                     .is_text = true},
                    {"outside_km2", "Area outside it (km2)"},
                    {"area_change_km2", "Change in the contour's area (km2)"},
                    {"people_change", "Change in the people inside (by day)"},
                    {"largest_rise", "Largest rise in risk (a year)"},
                    {"largest_fall", "Largest fall in risk (a year)"}},
    };
}

Summary compare_risk(CompareRiskOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    const io::ValueReader scenario(options.input, "input", run.warn(), run.progress());
    run.inputs().note_files(scenario.files());
    const Georeference& grid = scenario.georeference();
    const io::InputGrid inputs(grid, run.inputs());
    const io::ValueReader baseline = inputs.open_values(options.baseline, "baseline");
    if (const auto caveat = caveat_of_both(scenario, baseline)) run.mark(*caveat);

    std::optional<risk::Comparison> comparison;
    std::optional<risk::ComparisonReport> report;
    run.read([&](Progress& /*progress*/) {
        comparison.emplace(options, inputs);
        report.emplace(options, run.inputs());
    });
    const Window other = baseline.georeference().window();
    const std::int64_t cells = 5 * grid.window().size() + other.size();
    Executor executor(run, {.reach = grid.window(),
                            .results = grid.window(),
                            .returned_bytes = sizeof(double) * static_cast<std::size_t>(cells),
                            .to_shrink = fmt::format("cut {} and {} down to the airport",
                                                     scenario.name(), baseline.name())});

    run.read([&](Progress& progress) { comparison->read(scenario, baseline, progress); });
    io::RasterSink* const sink =
        run.begin(options.output, grid, {{"Difference in risk"}}, io::CellFormat::float64());
    io::Statistics range;
    executor.compute_on_cpu([&](Progress& progress) {
        const Grid<double> difference = comparison->difference();
        range = io::Statistics::of(difference.view());
        if (sink != nullptr) sink->put(0, difference.view(), progress);
        comparison->evaluate(progress);
    });

    return run.finish([&](Progress& /*progress*/) {
        const auto& [now, before] = comparison->tested();
        run.summary().texts["stays_inside"] = comparison->verdict();
        Results results{{{options.changes, comparison->changes()},
                         {options.exceedance, comparison->exceedance()}},
                        {{"outside_km2", comparison->outside_km2()},
                         {"area_change_km2", now.km2 - before.km2},
                         {"people_change",
                          now.people.empty() ? std::nan("") : now.people[0] - before.people[0]},
                         {"largest_rise", std::max(0.0F, range.highest)},
                         {"largest_fall", std::max(0.0F, -range.lowest)}}};
        if (options.report) {
            results.outputs.emplace_back(options.report, report->of(*comparison, run));
        }
        return results;
    });
}

}  // namespace terracast
