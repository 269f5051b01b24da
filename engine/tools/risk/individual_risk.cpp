#include "engine/tools/risk/individual_risk.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/io/report/numbers.hpp"
#include "engine/tools/risk/calculation.hpp"
#include "resources/styles.hpp"

namespace terracast {

Declaration declare(IndividualRiskOptions& options) {
    const Parameters own{
        {"output", "Individual risk",
         "The yearly chance of death in each cell. With a split, the parts follow the whole as "
         "further bands.",
         bind::raster_output(options.output, "per year", styles::individual_risk),
         Presence::required},
    };
    return {
        .name = "individual_risk",
        .label = "Individual risk",
        .group = std::string(risk::tool_group),
        .summary = "Maps the yearly chance that an aircraft crash kills a person on the ground.",
        .help =
            "It follows the NLR method: accident rates, crash locations about each runway and "
            "route, and crash areas. Light aircraft and helicopters have crash-location models "
            "built in. Heavy aircraft need your own, since the official parameters are not "
            "included.",
        .tags = {"third-party risk", "airport", "external safety", "public safety zone",
                 "plaatsgebonden risico"},
        .example = {{"runways", "runways.geojson"},
                    {"traffic", "made_up_light_traffic.csv"},
                    {"output", "risk.tif"},
                    {"contours", "contours.gpkg"}},
        .parameters = risk::with_risk_parameters(options, own, Presence::usual, options.contours),
        .figures = risk::RiskCalculation::with_shared_figures(
            {{"max_risk", "Highest risk (a year)"},
             {"area_integral_m2", "Risk summed over the grid (m2 a year)"}}),
    };
}

Summary individual_risk(IndividualRiskOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    risk::RiskCalculation calculation(run, options);
    const risk::Split split(options.split_by, calculation.scenario(),
                            calculation.scenario().crashes);
    calculation.plan(
        split,
        {.grids = 1, .bands = std::ssize(split.parts), .returns_bands = options.output.in_memory});

    std::vector<io::BandLabel> labels{{"Individual risk"}};
    for (const risk::Part& part : std::span(split.parts).subspan(1)) labels.push_back({part.label});
    const io::RasterSink* const bands =
        run.begin(options.output, calculation.grid(), labels, io::CellFormat::float64());

    const auto read = [&](Window cells, Progress& /*reading*/) -> PartStep {
        return [&, tile = calculation.tile_of(cells)](Device device, Progress& progress,
                                                      const TileSink& sink) {
            progress.expect(tile->steps(split));
            Grid<double> risk(tile->cells.cols, tile->cells.rows);
            for (int band = 0; const risk::Part& part : split.parts) {
                const std::vector<double> shares = kernels::individual_risk(
                    tile->job, part.crashes, risk.view(), device, progress);
                if (band == 0) {
                    sink.add_partial(calculation.partial_result_of(*tile, shares, risk.view()));
                }
                sink(options.output, band++, risk.view());
            }
        };
    };
    calculation.executor().compute_tiles(
        read, std::bind_front(&risk::RiskCalculation::merge, &calculation));

    const auto integral = [&](std::size_t band) {
        return bands->statistics()[band].sum * options.cell_size * options.cell_size;
    };
    const auto write_parts = [&](Page& page) {
        if (split.keys.empty()) return;
        Page::Rows rows{{"Band", "Part", "Risk summed over the grid (m² a year)"}};
        for (std::size_t band = 0; band < split.parts.size(); ++band) {
            rows.push_back(
                {std::to_string(band + 1), split.parts[band].label, io::rounded(integral(band))});
        }
        page.heading("Parts");
        page.table(rows);
    };
    return run.finish([&](Progress& progress) {
        calculation.conclude(progress);
        return calculation.with_shared_results(
            {{}, {{"max_risk", calculation.highest_risk()}, {"area_integral_m2", integral(0)}}},
            write_parts);
    });
}

}  // namespace terracast
