#include "engine/flow/trials.hpp"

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

void Trials::run(const Hillside& hillside, const SlideOptions& options, Device device,
                 Progress& progress, const Take& take) {
    *this = Trials(std::move(settings_));  // A failed card may have left some.
    std::vector<kernels::FlowRule> rules(settings_.size());
    std::ranges::transform(settings_, rules.begin(),
                           [&](Setting setting) { return hillside.rule_for(setting); });

    int touching = 0;
    auto rule = rules.begin();
    progress.expect(std::ssize(rules) * options.steps);
    for_each_flow(
        hillside.ground(), rules, options.steps, device, progress, [&](const kernels::Flow& flow) {
            const Grid<double> peak = flow.values(kernels::Sciddica::peak);
            const bool touches =
                hillside.touches_boundary(peak.view(), flow.reached(), rule++->adherence);
            touching += touches ? 1 : 0;
            const auto covered = std::ranges::count_if(peak.view().cells(), [&](double thickness) {
                return thickness > options.threshold;
            });
            steps_.push_back(flow.rest().value_or(options.steps));
            at_rest_.push_back(flow.rest() ? 1 : 0);
            footprints_.push_back(static_cast<double>(covered) * hillside.cell_area());
            lost_.push_back(touches ? flow.sum(kernels::Sciddica::lost) * hillside.cell_area() : 0);
            take(peak.view(), flow.reached());
        });
    const int runs = static_cast<int>(rules.size());
    hillside.warn_of(runs - at_rest(), touching, runs);
}

int Trials::at_rest() const { return static_cast<int>(std::ranges::count(at_rest_, 1)); }

Table Trials::table() const {
    const auto column = [&](const char* name, double Setting::* part) {
        std::vector<double> values(settings_.size());
        std::ranges::transform(settings_, values.begin(), part);
        return Column{name, std::move(values)};
    };
    return {column("volume_factor", &Setting::volume_factor),
            column("friction_angle", &Setting::friction_angle),
            column("adherence", &Setting::adherence),
            {"steps", steps_},
            {"at_rest", at_rest_},
            {"footprint_m2", footprints_},
            {"volume_lost", lost_}};
}

}  // namespace terracast::slide
