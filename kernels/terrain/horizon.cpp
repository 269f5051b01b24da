#include "kernels/terrain/horizon.hpp"

#include "kernels/terrain/tasks.hpp"

namespace terracast::kernels {

namespace {

template <bool with_distances>
void horizons_by_pass(RayCaster& caster, int directions, const HorizonTaker& take) {
    const Window results = caster.results();
    const int held = std::min(horizons_held(results), directions);
    Grid<float> angles(results.cols, results.rows * held);
    Grid<float> metres = with_distances ? Grid<float>(angles.cols(), angles.rows()) : Grid<float>();
    const Mirror<float> angles_there(caster.device(), angles.view());
    const Mirror<float> metres_there(caster.device(), metres.view());

    for (int first = 0; first < directions; first += held) {
        const Fan fan = Fan::of(first, held, directions);
        caster.run(HorizonTask<with_distances>{caster.scene(), fan, angles_there.view(),
                                               metres_there.view()},
                   fan.count, fan.count);
        angles_there.fetch();
        metres_there.fetch();
        for (int ray = 0; ray < fan.count; ++ray) {
            const auto part_of = [&](GridView<const float> all) {
                return all ? GridView{all.row(ray * results.rows), results.cols, results.rows}
                           : all;
            };
            take(first + ray, part_of(angles.view()), part_of(metres.view()));
        }
    }
}

}  // namespace

void slope_aspect(RayCaster& caster, GridView<float> slope, GridView<float> aspect) {
    const Mirror<float> slope_there(caster.device(), slope);
    const Mirror<float> aspect_there(caster.device(), aspect);
    caster.run(SlopeTask{caster.scene(), slope_there.view(), aspect_there.view()}, 0, 1);
    slope_there.fetch();
    aspect_there.fetch();
}

int horizons_held(Window results) {
    // Directions in one pass share the work of locating a cell, and each gives the next
    // its likely blocker.
    constexpr std::int64_t most_cells = 1 << 24;
    return static_cast<int>(std::clamp<std::int64_t>(most_cells / results.size(), 1, 12));
}

void horizons(RayCaster& caster, int directions, bool with_distances, const HorizonTaker& take) {
    (with_distances ? horizons_by_pass<true> : horizons_by_pass<false>)(caster, directions, take);
}

void sky_view(RayCaster& caster, const SkyViewJob& job, GridView<float> shares,
              GridView<float> openness) {
    const Mirror<const float> mask(caster.device(), job.mask);
    const Mirror<float> shares_there(caster.device(), shares);
    const Mirror<float> openness_there(caster.device(), openness);
    SkyViewTask task{.scene = caster.scene(),
                     .job = job,
                     .shares = shares_there.view(),
                     .openness = openness_there.view()};
    task.job.mask = mask.view();

    for (int first = 0; first < job.directions; first += rays_per_pass) {
        task.fan = Fan::of(first, rays_per_pass, job.directions);
        task.is_first = first == 0;
        task.is_last = first + task.fan.count == job.directions;
        caster.run(task, task.fan.count, task.fan.count);
    }
    shares_there.fetch();
    openness_there.fetch();
}

}  // namespace terracast::kernels
