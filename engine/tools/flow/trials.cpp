#include "engine/tools/flow/trials.hpp"

#include <numeric>

namespace terracast::slide {

Setting setting_at(Shares shares, const SlideRanges& ranges, Setting usual) {
    return {within(ranges.volume_range, shares[0], usual.volume_factor),
            within(ranges.friction_range, shares[1], usual.friction_angle),
            within(ranges.adherence_range, shares[2], usual.adherence)};
}

void check_friction(const std::vector<double>& range, const RasterInput& raster) {
    if (range.empty() || !raster) return;
    throw InputError(
        "`friction_range` and `friction_raster` both set the friction. Give one of them.");
}

PartialResult Trials::partial_result_of(const kernels::Flow& flow, Setting setting,
                                        const FlowSetup& setup) {
    const SlideOptions& options = setup.options();
    const Grid<double> peak = flow.values(kernels::Sciddica::peak);
    std::vector<WetCell> wet;
    for_each_cell(peak.view(), flow.reached(), [&](Cell cell, double thickness) {
        if (thickness > 0) wet.push_back({cell, thickness});
    });
    const bool touches = setup.touches_boundary(peak.view(), flow.reached(), setting.adherence);
    const auto covered = std::ranges::count_if(
        wet, [&](const WetCell& each) { return each.peak > options.threshold; });
    PartialResult partial;
    partial.add("steps", flow.rest().value_or(setup.most_steps(setting)));
    partial.add("at_rest", flow.rest() ? 1 : 0);
    partial.add("touches_boundary", touches ? 1 : 0);
    partial.add("footprint", static_cast<double>(covered) * setup.cell_area());
    partial.add("lost", touches ? flow.sum(kernels::Sciddica::lost) * setup.cell_area() : 0);
    partial.add("cols", values_of(wet, [](const WetCell& each) { return each.cell.col; }));
    partial.add("rows", values_of(wet, [](const WetCell& each) { return each.cell.row; }));
    partial.add("peaks", values_of(wet, &WetCell::peak));
    return partial;
}

void Trials::compute(BatchExecutor& executor, const FlowSetup& setup, const Take& take) {
    const auto steps_of = [&](Setting setting) { return setup.most_steps(setting); };
    const auto step = [&](Span some, Device device, Progress& progress, const TileSink& sink) {
        const auto batch = std::span(settings_).subspan(some.first, some.size());
        progress.expect(std::transform_reduce(batch.begin(), batch.end(), std::int64_t{0},
                                              std::plus(), steps_of));
        // Runs in one batch share a step limit, so group consecutive runs with the same limit.
        for (auto next = batch.begin(); next != batch.end();) {
            const int steps = steps_of(*next);
            const auto end = std::find_if(next, batch.end(),
                                          [&](Setting each) { return steps_of(each) != steps; });
            const auto rules =
                values_of(std::span(next, end), [&](Setting each) { return setup.rule_for(each); });
            for_each_flow(setup.ground(), rules, steps, device, progress,
                          [&](const kernels::Flow& flow) {
                              sink.add_partial(partial_result_of(flow, *next++, setup));
                          });
        }
    };
    executor.compute_batches(step, [&](const PartialResult& partial) {
        endings_.push_back({partial.value<int>("steps"), partial.value<int>("at_rest"),
                            partial.value<int>("touches_boundary") != 0,
                            partial.value<double>("footprint"), partial.value<double>("lost")});
        const std::span<const int> cols = partial.indices("cols", setup.grid().cols);
        const std::span<const int> rows = partial.indices("rows", setup.grid().rows);
        const std::span<const double> peaks =
            partial.list<double>("peaks", std::min(cols.size(), rows.size()));
        std::vector<WetCell> wet(peaks.size());
        for (std::size_t index = 0; index < wet.size(); ++index) {
            wet[index] = {{cols[index], rows[index]}, peaks[index]};
        }
        take(wet, endings_.back().at_rest == 1);
    });
}

void Trials::warn(const FlowSetup& setup) const {
    const int runs = static_cast<int>(endings_.size());
    setup.warn_of(runs - at_rest(),
                  static_cast<int>(std::ranges::count_if(endings_, &Ending::touches_boundary)),
                  runs);
}

int Trials::at_rest() const {
    return static_cast<int>(std::ranges::count(endings_, 1, &Ending::at_rest));
}

Table Trials::table() const {
    return {{"volume_factor", values_of(settings_, &Setting::volume_factor)},
            {"friction_angle", values_of(settings_, &Setting::friction_angle)},
            {"adherence", values_of(settings_, &Setting::adherence)},
            {"steps", values_of(endings_, &Ending::steps)},
            {"at_rest", values_of(endings_, &Ending::at_rest)},
            {"footprint_m2", values_of(endings_, &Ending::footprint)},
            {"volume_lost", values_of(endings_, &Ending::lost)}};
}

}  // namespace terracast::slide
