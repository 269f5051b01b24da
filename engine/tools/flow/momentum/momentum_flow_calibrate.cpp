#include "engine/tools/flow/momentum/momentum_flow_calibrate.hpp"

#include "engine/tools/flow/momentum/batches.hpp"
#include "engine/tools/flow/momentum/maps.hpp"
#include "engine/tools/flow/scores.hpp"

namespace terracast {

namespace momentum {
namespace {

/// With no range at all, each friction setting goes from half of its value to twice that.
void settle_ranges(MomentumFlowCalibrateOptions& options) {
    if (!std::ranges::all_of(checked_ranges(options, options), &std::vector<double>::empty)) return;
    const auto around = [](std::optional<double> value, Range allowed) {
        return value ? std::vector{std::max(*value / 2, allowed.min),
                                   std::min(*value * 2, allowed.max)}
                     : std::vector<double>();
    };
    options.mu_range = around(options.mu, mus);
    options.xi_range = around(options.xi, xis);
    options.manning_range = around(options.manning, mannings);
}

/// A flood may drain for days after its footprint has stopped growing.
bool has_final_footprint(const Outcome& outcome, const Scenario& scenario) {
    if (outcome.ending.has_stopped()) return true;
    if (friction_of(scenario.options()) != Friction::manning || scenario.cuts_hydrograph()) {
        return false;
    }
    double all = 0;
    double late = 0;
    outcome.arrival.for_each([&](Cell /*cell*/, float time) {
        ++all;
        late += time > 0.9 * outcome.ending.seconds ? 1 : 0;
    });
    return late <= 0.002 * all;
}

void warn_of_best(const slide::Scores& scores, Setting best, const MomentumRanges& ranges,
                  const Warn& warn) {
    if (!scores.best()) {
        return warn("No run stopped, so none is named as the best. Raise `duration`.");
    }
    if (scores.highest_score() > scores.best_score()) {
        return warn(
            fmt::format("A run that was cut short scores {:.2f}, which is more than the one named "
                        "as the best. Raise `duration`, and calibrate again.",
                        scores.highest_score()));
    }
    if (scores.best_score() == 0) {
        return warn(
            "No run reaches `observed`, so the best settings mean nothing. Check its place and "
            "CRS.");
    }
    slide::warn_of_end("mu_range", ranges.mu_range, best.mu, warn);
    slide::warn_of_end("xi_range", ranges.xi_range, best.xi, warn);
    slide::warn_of_end("manning_range", ranges.manning_range, best.manning, warn);
    slide::warn_of_end("volume_range", ranges.volume_range, best.volume_factor, warn);
}

}  // namespace
}  // namespace momentum

Declaration declare(MomentumFlowCalibrateOptions& options) {
    const Parameters own =
        slide::calibration_parameters(options.observed, momentum::range_parameters(options),
                                      options.samples, options.output, options.comparison);
    return {
        .name = "momentum_flow_calibrate",
        .label = "Momentum flow calibration",
        .group = std::string(momentum::tool_group),
        .summary =
            "Finds the friction and volume with which an avalanche, a debris flow or a flood best "
            "matches an observed one.",
        .help =
            "With no range given, it tries each friction setting from half of its value to twice "
            "that. Only a run that stopped, or a flood that no longer spreads, can be "
            "the best. A good score is a fit, not a validation. " +
            std::string(momentum::limits),
        .tags = {"avalanche", "debris flow", "back analysis", "calibration",
                 "intersection over union", "voellmy"},
        .example = {{"input", "hill.tif"},
                    {"source", "release.tif"},
                    {"material", "snow"},
                    {"observed", "observed.tif"},
                    {"mu_range", "0.1,0.7"},
                    {"output", "scores.csv"}},
        .parameters = momentum::with_momentum_parameters(options, own),
        .figures = {{"best_score", "Best intersection over union"},
                    {"best_mu", "Its mu"},
                    {"best_xi", "Its xi (m/s2)"},
                    {"best_manning", "Its Manning's n"},
                    {"best_volume_factor", "Its volume factor"}},
    };
}

Summary momentum_flow_calibrate(MomentumFlowCalibrateOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    momentum::settle(options, run.warn());
    momentum::settle_ranges(options);
    const std::vector<momentum::Setting> settings = values_of(
        slide::even_shares(momentum::checked_ranges(options, options), options.samples),
        [&](slide::Shares shares) { return momentum::setting_at(shares, options, options); });
    const auto count = static_cast<int>(settings.size());
    momentum::Scenario scenario(run, options);
    momentum::Bed& bed = scenario.bed();
    io::MaskReader reader = bed.inputs().open_mask(options.observed, "observed");
    BatchExecutor executor(run, scenario.plan(count, options.comparison.in_memory ? 1 : 0), count);
    scenario.read(count, {}, executor);
    SparseGrid<std::uint8_t> observed;
    run.read([&](Progress& progress) {
        observed = slide::read_observed(
            reader, bed.inputs(), [&](Cell cell) { return std::isnan(bed.height_at(cell)); },
            bed.grid().window().size(), progress);
    });

    slide::Scores scores(std::move(observed), options.threshold);
    momentum::RunTable runs;
    run_members(
        executor, scenario,
        momentum::Members::with_settings(settings, scenario, momentum::Outcome::Detail::all),
        [&](const momentum::Outcome& outcome) {
            scores.add(momentum::wet_cells_of(outcome.peak_thickness),
                       momentum::has_final_footprint(outcome, scenario));
            runs.add(outcome, scenario);
        });

    return run.finish([&](Progress& progress) -> Results {
        runs.warn(scenario, run.warn());
        const std::optional<std::size_t> index = scores.best();
        const momentum::Setting best =
            index ? settings.at(*index) : momentum::Setting{nodata, nodata, nodata, nodata};
        momentum::warn_of_best(scores, best, options, run.warn());

        SparseGrid<float> verdicts;
        verdicts.merge(scores.comparison(), [](float /*none*/, float verdict) { return verdict; });
        momentum::Rasters rasters(run, scenario, verdicts);
        rasters.add(
            run.begin(options.comparison, rasters.grid(), {},
                      {.type = io::DataType::uint8, .nodata = 255}),
            0, verdicts, index ? nullptr : +[](float /*verdict*/) { return nodata; });
        rasters.write(progress);
        Table table = scores.table();
        std::ranges::move(runs.table(settings), std::back_inserter(table));
        return {{{options.output, table}},
                {{"best_score", scores.best_score()},
                 {"best_mu", best.mu},
                 {"best_xi", best.xi},
                 {"best_manning", best.manning},
                 {"best_volume_factor", best.volume_factor}}};
    });
}

}  // namespace terracast
