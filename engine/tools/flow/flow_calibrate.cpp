#include "engine/tools/flow/flow_calibrate.hpp"

#include "engine/io/raster/align/mask.hpp"
#include "engine/tools/flow/scores.hpp"
#include "engine/tools/flow/trials.hpp"

namespace terracast {

namespace {

constexpr std::uint8_t void_verdict = 255;

/// Returns a run for every combination of evenly spaced samples from the ranges.
slide::Trials trials_of(const FlowCalibrateOptions& options, const slide::FlowSetup& setup) {
    slide::check_friction(options.friction_range, options.friction_raster);
    const auto shares = slide::even_shares(
        {options.volume_range, options.friction_range, options.adherence_range}, options.samples);
    return slide::Trials(values_of(shares, [&](slide::Shares each) {
        return slide::setting_at(each, options, setup.usual_setting());
    }));
}

void warn_of_ends(slide::Setting best, const SlideRanges& ranges, const Warn& warn) {
    slide::warn_of_end("volume_range", ranges.volume_range, best.volume_factor, warn);
    slide::warn_of_end("friction_range", ranges.friction_range, best.friction_angle, warn);
    slide::warn_of_end("adherence_range", ranges.adherence_range, best.adherence, warn);
}

}  // namespace

Declaration declare(FlowCalibrateOptions& options) {
    const Parameters own =
        slide::calibration_parameters(options.observed, slide::range_parameters(options),
                                      options.samples, options.output, options.comparison);
    return {
        .name = "flow_calibrate",
        .label = "Flow calibration",
        .group = std::string(slide::tool_group),
        .summary =
            "Finds the friction, adherence and volume with which a flow best matches an observed "
            "landslide.",
        .help =
            "With no range given, it tries 0 to 20 degrees and 0 to 0.5 m of adherence, for "
            "whichever of the two is left at its default. Only a run that came to rest can be the "
            "best. A good score is a fit, not a "
            "validation. " +
            std::string(slide::limits),
        .tags = {"landslide", "back analysis", "calibration", "intersection over union",
                 "sciddica"},
        .example = {{"input", "hill.tif"},
                    {"source", "release.tif"},
                    {"observed", "observed.tif"},
                    {"friction_range", "10,20"},
                    {"output", "scores.csv"}},
        .parameters = slide::with_slide_parameters(options, own),
        .figures = {{"best_score", "Best intersection over union"},
                    {"best_friction_angle", "Its friction angle (degrees)"},
                    {"best_adherence", "Its adherence (m)"},
                    {"best_volume_factor", "Its volume factor"}},
    };
}

Summary flow_calibrate(FlowCalibrateOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    if (options.volume_range.empty() && options.friction_range.empty() &&
        options.adherence_range.empty()) {
        if (!options.friction_raster && options.friction_angle == 0) {
            options.friction_range = {0, 20};
        }
        if (options.adherence == SlideOptions().adherence) options.adherence_range = {0, 0.5};
    }
    slide::settle_steps(options, options.friction_range);
    slide::FlowSetup setup(run, options);
    slide::Trials trials = trials_of(options, setup);
    io::MaskReader reader = setup.inputs().open_mask(options.observed, "observed");
    const slide::FlowSetup::Needs needs{.runs = static_cast<int>(trials.settings().size()),
                                        .returned_bands = 1};
    BatchExecutor executor(run, setup.plan(needs), needs.runs);
    setup.read(needs, executor);
    SparseGrid<std::uint8_t> observed;
    run.read([&](Progress& progress) {
        const GridView<const double> surface = setup.ground().surface;
        observed = slide::read_observed(
            reader, setup.inputs(), [&](Cell cell) { return std::isnan(surface[cell]); },
            io::Statistics::of(surface).count, progress);
    });

    slide::Scores scores(std::move(observed), options.threshold);
    trials.compute(executor, setup, std::bind_front(&slide::Scores::add, &scores));

    return run.finish([&](Progress& /*progress*/) -> Results {
        trials.warn(setup);
        const std::optional<std::size_t> index = scores.best();
        const slide::Setting best =
            index ? trials.settings().at(*index) : slide::Setting{nodata, nodata, nodata};
        if (!index) {
            run.warn()(
                "No run came to rest, so none is named as the best. Give friction, and leave "
                "`steps` unset.");
        } else if (scores.best_score() == 0) {
            run.warn()(
                "No run reaches `observed`, so the best settings mean nothing. Check its place and "
                "CRS.");
        }
        warn_of_ends(best, options, run.warn());

        Table table = scores.table();
        std::ranges::move(trials.table(), std::back_inserter(table));
        const Window results = setup.results();
        const Grid<std::uint8_t> verdicts =
            setup.result<std::uint8_t>(scores.comparison().dense(results).view(),
                                       index ? results : Window{}, void_verdict, void_verdict);
        return {{{options.output, table},
                 {options.comparison,
                  io::PartialRaster::of(verdicts, void_verdict, setup.grid(), results, results)}},
                {{"best_score", scores.best_score()},
                 {"best_friction_angle", best.friction_angle},
                 {"best_adherence", best.adherence},
                 {"best_volume_factor", best.volume_factor}}};
    });
}

}  // namespace terracast
