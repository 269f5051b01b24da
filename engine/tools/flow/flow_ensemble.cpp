#include "engine/tools/flow/flow_ensemble.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/tools/flow/peak_samples.hpp"
#include "engine/tools/flow/trials.hpp"

namespace terracast {

namespace {

slide::Trials members_of(const FlowEnsembleOptions& options, const slide::FlowSetup& setup) {
    if (std::ranges::none_of(
            std::array{options.volume_range, options.friction_range, options.adherence_range},
            slide::varies)) {
        throw InputError(
            "Every member would be the same. Give `volume_range`, `friction_range` or "
            "`adherence_range`.");
    }
    slide::check_friction(options.friction_range, options.friction_raster);
    std::vector<slide::Setting> settings(options.members);
    for (int member = 0; slide::Setting& setting : settings) {
        setting = slide::setting_at(slide::random_shares(options.seed, member++), options,
                                    setup.usual_setting());
    }
    return slide::Trials(std::move(settings));
}

}  // namespace

Declaration declare(FlowEnsembleOptions& options) {
    Parameters own = slide::range_parameters(options);
    std::ranges::move(slide::ensemble_parameters(options.members, options.seed, options.percentiles,
                                                 options.output, options.thickness),
                      std::back_inserter(own));
    own.insert(own.end(), {
                              {"runs", "Table of members", "Each one's settings, and how it ended.",
                               bind::table_output(options.runs)},
                          });
    return {
        .name = "flow_ensemble",
        .label = "Flow ensemble",
        .group = std::string(slide::tool_group),
        .summary =
            "Runs a landslide many times over ranges of volume, friction and adherence, for a map "
            "of probability.",
        .help =
            "Give at least one range. The probability assumes that the slide happens, and is only "
            "as good as the ranges. " +
            std::string(slide::limits),
        .tags = {"landslide", "runout", "monte carlo", "hazard", "probability", "sciddica"},
        .example = {{"input", "hill.tif"},
                    {"source", "release.tif"},
                    {"friction_range", "10,20"},
                    {"volume_range", "0.5,1.5"},
                    {"output", "probability.tif"}},
        .parameters = slide::with_slide_parameters(options, own),
        .figures = {{"reached_m2", "Area that any member reaches (m2)"},
                    {"members_at_rest", "Members that came to rest", true}},
    };
}

Summary flow_ensemble(FlowEnsembleOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    slide::settle_steps(options, options.friction_range);
    slide::FlowSetup setup(run, options);
    slide::Trials members = members_of(options, setup);
    if (options.percentiles.empty()) throw InputError("`percentiles` is empty.");
    const auto bands = std::ssize(options.percentiles);
    const slide::FlowSetup::Needs needs{
        .runs = options.members,
        .bands = bands,
        .returned_bands = 1 + (options.thickness.in_memory ? bands : 0)};
    BatchExecutor executor(run, setup.plan(needs), needs.runs);
    setup.read(needs, executor);

    const Georeference grid = setup.grid().part(setup.results());
    const auto labels = values_of(options.percentiles, [](double percent) {
        return io::BandLabel{fmt::format("Percentile {}", percent)};
    });
    io::RasterSink* const probability = run.begin(
        options.output, grid, {{fmt::format("Probability of over {} m", options.threshold)}});
    io::RasterSink* const thickness = run.begin(options.thickness, grid, labels);

    const Window all = setup.grid().window();
    Grid<double> shares(all.cols, all.rows, 0);
    slide::PeakSamples samples(run.memory_limit());
    members.compute(executor, setup, [&](std::span<const slide::WetCell> wet, bool /*at_rest*/) {
        for (const auto& [cell, peak] : wet) shares[cell] += peak > options.threshold ? 1 : 0;
        if (thickness != nullptr) samples.add(wet);
    });
    return run.finish([&](Progress& progress) -> Results {
        members.warn(setup);
        const auto reached_cells =
            static_cast<double>(all.size() - std::ranges::count(shares.view().cells(), 0));
        for (double& count : shares.view().cells()) count /= options.members;

        const Grid<float> cells = setup.result<float>(shares.view(), all);
        probability->put(0, cells.view(), progress);
        for (int band = 0; thickness != nullptr && band < bands; ++band) {
            const Grid<float> ranked =
                setup.result(samples.percentile(options.percentiles[band], progress));
            thickness->put(band, ranked.view(), progress);
        }
        return {{{options.runs, members.table()}},
                {{"reached_m2", reached_cells * setup.cell_area()},
                 {"members_at_rest", members.at_rest()}}};
    });
}

}  // namespace terracast
