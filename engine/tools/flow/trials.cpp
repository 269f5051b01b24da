#include "engine/tools/flow/trials.hpp"

#include <numeric>

namespace terracast::slide {

Setting setting_at(Shares shares, const SlideRanges& ranges, Setting usual) {
    const auto within = [](const std::vector<double>& range, double share, double otherwise) {
        return range.empty() ? otherwise : std::lerp(range.front(), range.back(), share);
    };
    return {within(ranges.volume_range, shares[0], usual.volume_factor),
            within(ranges.friction_range, shares[1], usual.friction_angle),
            within(ranges.adherence_range, shares[2], usual.adherence)};
}

bool varies(const std::vector<double>& range) {
    return !range.empty() && range.front() < range.back();
}

void check_friction(const std::vector<double>& range, const RasterInput& raster) {
    if (range.empty() || !raster) return;
    throw InputError(
        "`friction_range` and `friction_raster` both set the friction. Give one of them.");
}

Packet Trials::partial_result_of(const kernels::Flow& flow, Setting setting,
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
    return Packet::of(
        Ending{.steps = flow.rest().value_or(setup.most_steps(setting)),
               .at_rest = flow.rest() ? 1 : 0,
               .touches_boundary = touches,
               .footprint = static_cast<double>(covered) * setup.cell_area(),
               .lost = touches ? flow.sum(kernels::Sciddica::lost) * setup.cell_area() : 0},
        wet);
}

void Trials::compute(Run& run, const FlowSetup& setup, const Take& take) {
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
    run.compute_in_batches(step, [&](Packet& partial) {
        endings_.push_back(partial.take<Ending>());
        take(partial.take_list<WetCell>(), endings_.back().at_rest == 1);
    });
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
