#include "kernels/solar/sunlight.hpp"

#include "kernels/solar/tasks.hpp"

namespace terracast::kernels {

namespace {

template <class T, std::same_as<GridView<T>>... Grids>
std::array<Mirror<T>, sizeof...(Grids)> mirrors_of(const RayCaster& caster, Grids... grids) {
    return {Mirror<T>(caster.device(), grids)...};
}

}  // namespace

void shadow(RayCaster& caster, const ShadowJob& job, const ShadowGrids& grids) {
    const auto [density, undulation] =
        mirrors_of<const float>(caster, job.air.density, job.air.undulation);
    const auto results = mirrors_of<float>(caster, grids.lit, grids.azimuth, grids.elevation,
                                           grids.incidence, grids.air_height);
    const auto& [lit, azimuth, elevation, incidence, air_height] = results;
    ShadowTask task{
        caster.scene(),
        job,
        {lit.view(), azimuth.view(), elevation.view(), incidence.view(), air_height.view()}};
    task.job.air = {job.air.levels, density.view(), undulation.view()};
    caster.run(task, 1, 1);
    for (const Mirror<float>& result : results) result.fetch();
}

LightSum::LightSum(RayCaster& caster, const LightJob& job, const LightGrids& grids)
    : caster_(&caster),
      job_(job),
      inputs_(mirrors_of<const float>(caster, job.air.density, job.air.undulation, job.sky_view,
                                      job.albedos)),
      sums_(mirrors_of<float>(caster, grids.global, grids.direct, grids.diffuse, grids.reflected,
                              grids.sun_hours)) {
    const auto& [density, undulation, sky_view, albedos] = inputs_;
    job_.air = {job.air.levels, density.view(), undulation.view()};
    job_.sky_view = sky_view.view();
    job_.albedos = albedos.view();
}

void LightSum::use(const ClearSky& sky) {
    table_ = {caster_->device(), sky.table};
    albedos_ = sky.albedos;
}

void LightSum::add(std::span<const TimeStep> time_steps, float isotropic_light, int units) {
    const auto& [global, direct, diffuse, reflected, sun_hours] = sums_;
    LightTask task{
        .scene = caster_->scene(),
        .job = job_,
        .sky = {table_.view(), albedos_},
        .grids = {global.view(), direct.view(), diffuse.view(), reflected.view(), sun_hours.view()},
        .is_first = is_empty_,
        .isotropic_light = isotropic_light,
        .count = static_cast<int>(time_steps.size())};
    std::ranges::copy(time_steps, task.time_steps.begin());
    caster_->run(task, task.count, units);
    is_empty_ = false;
}

void LightSum::fetch() {
    for (const Mirror<float>& sum : sums_) sum.fetch();
    is_empty_ = true;
}

}  // namespace terracast::kernels
