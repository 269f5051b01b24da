#include "engine/tools/solar/time_steps.hpp"

namespace terracast::solar {

std::vector<Pass> passes_of(const Schedule& schedule, const BandPeriod& band_period,
                            Progress& progress) {
    const std::int64_t steps = schedule.steps_in(band_period);
    std::vector<Pass> passes;
    for (std::int64_t step = 0; step < steps; ++step) {
        if (step % kernels::rays_per_pass == 0) {
            passes.emplace_back().time_steps.reserve(
                std::min<std::int64_t>(kernels::rays_per_pass, steps - step));
            progress.poll();
        }
        const double start = band_period.start + static_cast<double>(step) * schedule.step;
        const double end = step + 1 < steps ? start + schedule.step : band_period.end;
        const double hours = (end - start) / seconds_per_hour;
        const double weight = hours > 0 ? hours / 1000 : 1;
        const SunPosition sun = sun_at((start + end) / 2);
        const Cloudiness sky = schedule.clouds ? schedule.clouds(start, end, sun) : Cloudiness{};
        const auto scaled = [&](double share) {
            return static_cast<float>(weight * sun.brightness() * share);
        };
        passes.back().isotropic_light += weight * sky.isotropic_light;
        passes.back().time_steps.push_back(
            {sun.for_kernels(), scaled(sky.direct), scaled(sky.diffuse), scaled(sky.cloud),
             static_cast<float>(sky.circumsolar_scale), static_cast<float>(hours)});
    }
    return passes;
}

void add_passes(kernels::LightSum& sum, const std::vector<Pass>& passes, const Night& night,
                double even_share) {
    std::vector<kernels::TimeStep> by_day;
    for (const Pass& pass : passes) {
        by_day = pass.time_steps;
        std::erase_if(by_day, [&](const kernels::TimeStep& time_step) {
            return night.holds_for(time_step.sun);
        });
        sum.add(by_day, static_cast<float>(even_share * pass.isotropic_light),
                static_cast<int>(pass.time_steps.size()));
    }
}

}  // namespace terracast::solar
