#include "kernels/visibility/total.hpp"

#include "kernels/visibility/tasks.hpp"

namespace terracast::kernels {

void total_viewshed(RayCaster& caster, const TotalViewshedJob& job, GridView<float> areas) {
    const Mirror<float> areas_there(caster.device(), areas);
    areas_there.clear();
    for (int first = 0; first < job.directions; first += rays_per_pass) {
        const Fan fan = Fan::of(first, rays_per_pass, job.directions);
        caster.run(TotalViewshedTask{caster.scene(), fan, job, areas_there.view()}, fan.count,
                   fan.count);
    }
    areas_there.fetch();
}

}  // namespace terracast::kernels
