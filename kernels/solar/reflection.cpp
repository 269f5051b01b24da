#include "kernels/solar/reflection.hpp"

namespace terracast::kernels {

namespace {

void run_fans(RayCaster& caster, ReflectionTask task, int units_per_ray) {
    const Mirror<const float> mask(caster.device(), task.job.mask);
    task.job.mask = mask.view();
    for (int first = 0; first < task.job.directions; first += rays_per_pass) {
        task.fan = Fan::of(first, rays_per_pass, task.job.directions);
        task.first_ray = first;
        task.is_last = first + task.fan.count == task.job.directions;
        const int rays = task.fan.count;
        if (task.job.is_far) {
            caster.run(FarReflectionTask{task}, 2 * rays, units_per_ray * rays);
        } else {
            caster.run(task, rays, units_per_ray * rays);
        }
    }
}

}  // namespace

void mark_seen(RayCaster& caster, const ReflectionJob& job, GridView<float> seen) {
    const Mirror<float> on_device(caster.device(), seen);
    on_device.send();
    run_fans(caster, {.scene = caster.scene(), .job = job, .seen = on_device.view().data}, 0);
    on_device.fetch();
}

void reflect(RayCaster& caster, const ReflectionJob& job, const Walls& walls,
             const Exitance& exitance, GridView<float> reflected, GridView<float> unblocked) {
    const Device device = caster.device();
    const Mirror<const int> numbers(device, walls.numbers());
    const Mirror<const Wall> all_walls(device, walls.all());
    const auto [of_cells, of_walls] =
        mirrors_of<const float>(device, exitance.of_cells, exitance.of_walls);
    const auto results = mirrors_of<float>(device, reflected, unblocked);
    run_fans(caster,
             {.scene = caster.scene(),
              .job = job,
              .wall_numbers = numbers.view().data,
              .walls = all_walls.view().data,
              .exitance = {exitance.bands, of_cells.view(), of_walls.view()},
              .reflected = results[0].view(),
              .unblocked = results[1].view()},
             1);
    for (const Mirror<float>& result : results) result.fetch();
}

}  // namespace terracast::kernels
