#include "engine/tools/flow/momentum/momentum_flow_ensemble.hpp"

#include <deque>

#include "engine/catalogue/bindings.hpp"
#include "engine/tools/flow/momentum/batches.hpp"
#include "engine/tools/flow/momentum/maps.hpp"
#include "engine/tools/flow/peak_samples.hpp"
#include "resources/styles.hpp"

namespace terracast {

Declaration declare(MomentumFlowEnsembleOptions& options) {
    Parameters own = momentum::range_parameters(options);
    std::ranges::move(slide::ensemble_parameters(options.members, options.seed, options.percentiles,
                                                 options.output, options.thickness),
                      std::back_inserter(own));
    own.insert(
        own.end(),
        {
            {"pressure", "Pressure percentiles", "A band for each percentile of the peak pressure.",
             bind::raster_output(options.pressure, "kPa", styles::pressure)},
            {"runs", "Table of members", "Each one's settings, how it ended, and its runout.",
             bind::table_output(options.runs)},
        });
    return {
        .name = "momentum_flow_ensemble",
        .label = "Momentum flow ensemble",
        .group = std::string(momentum::tool_group),
        .summary =
            "Runs an avalanche, a debris flow or a flood many times over ranges of friction and "
            "volume, for a map of probability.",
        .help =
            "Give at least one range. The probability assumes that the event happens, and is only "
            "as good as the ranges. " +
            std::string(momentum::limits),
        .tags = {"avalanche", "debris flow", "flood", "runout", "monte carlo", "hazard",
                 "probability"},
        .example = {{"input", "hill.tif"},
                    {"source", "release.tif"},
                    {"material", "snow"},
                    {"mu_range", "0.2,0.4"},
                    {"members", "20"},
                    {"output", "probability.tif"}},
        .parameters = momentum::with_momentum_parameters(options, own),
        .figures = {{"reached_m2", "Area that any member reaches (m2)"},
                    {"members_stopped", "Members that stopped within the duration", true}},
    };
}

Summary momentum_flow_ensemble(MomentumFlowEnsembleOptions options, const Feedback& feedback) {
    using momentum::Outcome;
    Run run(declare(options), options, feedback);
    momentum::settle(options, run.warn());
    if (std::ranges::none_of(momentum::checked_ranges(options, options), slide::varies)) {
        throw InputError(
            "Every member would be the same. Give `mu_range`, `xi_range`, `manning_range` or "
            "`volume_range`.");
    }
    if (options.percentiles.empty()) throw InputError("`percentiles` is empty.");
    std::vector<momentum::Setting> settings(options.members);
    for (int member = 0; momentum::Setting& setting : settings) {
        setting =
            momentum::setting_at(slide::random_shares(options.seed, member++), options, options);
    }
    momentum::Scenario scenario(run, options);
    const auto in_memory = [&](const RasterOutput& output) {
        return output.in_memory ? std::ssize(options.percentiles) : 0;
    };
    BatchExecutor executor(run,
                           scenario.plan(options.members, (options.output.in_memory ? 1 : 0) +
                                                              in_memory(options.thickness) +
                                                              in_memory(options.pressure)),
                           options.members);
    scenario.read(options.members, {}, executor);

    SparseGrid<float> counts;
    SparseGrid<float> reached;
    momentum::RunTable runs;
    slide::PeakSamples thicknesses(run.memory_limit() / 2);
    slide::PeakSamples pressures(run.memory_limit() / 2);
    const auto detail = options.pressure ? Outcome::Detail::speed : Outcome::Detail::thickness;
    run_members(executor, scenario, momentum::Members::with_settings(settings, scenario, detail),
                [&](const Outcome& outcome) {
                    counts.merge(outcome.peak_thickness, [&](float count, float peak) {
                        return peak > options.threshold ? count + 1 : count;
                    });
                    reached.merge(outcome.peak_thickness, std::ranges::max);
                    runs.add(outcome, scenario);
                    if (options.thickness) {
                        thicknesses.add(momentum::wet_cells_of(outcome.peak_thickness));
                    }
                    if (options.pressure) {
                        pressures.add(momentum::wet_cells_of(momentum::pressures_of(
                            outcome.peak_speed, momentum::density_of(options))));
                    }
                });

    return run.finish([&](Progress& progress) -> Results {
        runs.warn(scenario, run.warn());
        counts.for_each(
            [&](Cell /*cell*/, float& count) { count /= static_cast<float>(options.members); });
        momentum::Rasters rasters(run, scenario, reached);
        rasters.add(run.begin(options.output, rasters.grid(),
                              {{fmt::format("Probability of over {} m", options.threshold)}}),
                    0, counts);
        const auto labels = values_of(options.percentiles, [](double percent) {
            return io::BandLabel{fmt::format("Percentile {}", percent)};
        });
        std::deque<SparseGrid<float>> ranked;
        for (const auto& [output, samples] :
             {std::pair(&options.thickness, &thicknesses), {&options.pressure, &pressures}}) {
            io::RasterSink* const sink = run.begin(*output, rasters.grid(), labels);
            for (int band = 0; sink != nullptr && band < std::ssize(labels); ++band) {
                rasters.add(
                    sink, band,
                    ranked.emplace_back(samples->percentile(options.percentiles[band], progress)));
            }
        }
        rasters.write(progress);
        return {{{options.runs, runs.table(settings)}},
                {{"reached_m2",
                  scenario.bed().area_where(counts, [](float share) { return share > 0; })},
                 {"members_stopped",
                  std::ranges::count_if(runs.endings, &momentum::Ending::has_stopped)}}};
    });
}

}  // namespace terracast
