#include "kernels/visibility/total.hpp"

#include "kernels/visibility/tasks.hpp"

namespace terracast::kernels {

void total_viewshed(RayCaster& caster, const TotalViewshedJob& job, GridView<float> areas) {
    const Mirror<float> areas_on_device(caster.device(), areas);
    areas_on_device.clear();
    for (int first = 0; first < job.directions; first += rays_per_pass) {
        const Fan fan = Fan::of(first, rays_per_pass, job.directions);
        caster.run(TotalViewshedTask{caster.scene(), fan, job, areas_on_device.view()}, fan.count,
                   fan.count);
    }
    areas_on_device.fetch();
}

}  // namespace terracast::kernels
