#include "tests/support/sunlight_runs.hpp"

#include <algorithm>

#include "engine/geodesy/spa.hpp"
#include "engine/io/raster/write/raster_sink.hpp"
#include "engine/tools/solar/light_job.hpp"
#include "kernels/core/cutting.hpp"

namespace terracast::test {

namespace {
constexpr double albedo = 0.2;
}  // namespace

LightRun light_of(Field& field, const LightCase& given, Device device) {
    const auto steps = std::make_shared<std::vector<kernels::TimeStep>>();
    for (const double instant : given.instants) {
        const solar::SunPosition sun = solar::sun_at(instant);
        const auto weight = static_cast<float>(sun.brightness());
        steps->push_back({sun.for_kernels(), {weight, weight, 0, weight, 0, 1}});
    }
    return light_of(field, given, {{}, steps, given.isotropic, given.is_binned}, device);
}

LightRun light_of(Field& field, const LightCase& given, kernels::SkyLight light, Device device) {
    Progress unwatched;
    const io::Statistics heights = io::Statistics::of(field.setup.heights);
    const solar::AirTable air({}, heights.lowest - 200, heights.highest + 200);
    const solar::ClearSkyTable sky({}, air.levels(), {},
                                   given.albedos ? std::nullopt : std::optional(albedo), unwatched);
    light.clear = sky.view();
    const Window all = field.grid().window();
    Grid<kernels::SiteNode> nodes;
    kernels::LightJob job{.directions = given.directions,
                          .reflection = given.reflection,
                          .surroundings = all,
                          .reflection_metres = static_cast<float>(
                              surrounding_metres(field.grid(), Globe(field.grid()))),
                          .air = air.air(given.undulation),
                          .albedo = albedo,
                          .albedos = given.albedos,
                          .with_details = given.with_details,
                          .bands = given.bands};
    if (given.panel) {
        job.receiver = {false,
                        kernels::Direction::towards(given.panel->azimuth, 90 - given.panel->tilt)};
    }
    if (light.is_binned) {
        job.lattice = solar::SunSites(field.grid()).lattice(all, all, nodes, unwatched);
    }

    LightRun run;
    kernels::RayCaster caster = field.caster(device);
    kernels::sunlight(
        caster, job, [&](int /*band*/) { return light; },
        [&](int /*band*/, const kernels::BandOfLight& band) {
            const auto copy = [](GridView<const float> grid) {
                return cut_out(grid, grid.window(), grid.window());
            };
            run = {copy(band.global),    copy(band.direct),    copy(band.diffuse),
                   copy(band.reflected), copy(band.sun_hours), caster.seconds()};
        });
    return run;
}

ExpectedLight reference_light(const Field& field, const LightCase& given, Cell cell) {
    const reference::Lookout lookout = field.lookout(cell);
    const reference::Plane receiver = given.panel.value_or(lookout.slope());
    const double sky_view = lookout.sky_view(given.directions, receiver).tilted;
    reference::Place place = field.place(cell);
    if (given.undulation) place.altitude -= given.undulation[cell];

    ExpectedLight sum;
    for (const double instant : given.instants) {
        const solar::SunPosition position = solar::sun_at(instant);
        const reference::Sun sun =
            place.sun(position.subsolar_point.x, position.subsolar_point.y, position.distance);
        const double clearance = 90 - sun.zenith -
                                 (sun.zenith < 96 ? std::max(lookout.dip(sun.azimuth),
                                                             lookout.horizon(sun.azimuth).angle)
                                                  : 0);
        const double incidence = reference::incidence_cosine(sun, receiver);
        const reference::Light light =
            reference::light_on(receiver, sun, clearance >= 0, sky_view, place.air_above({}),
                                given.albedos ? given.albedos[cell] : albedo);
        sum.light = {sum.light.direct + light.direct, sum.light.diffuse + light.diffuse,
                     sum.light.reflected + light.reflected};
        if (sun.zenith >= 90 && clearance >= 0 && incidence > 0) {
            sum.light.direct += incidence * reference::beam_from_below(sun, place);
        }
        sum.sun_hours += clearance >= 0 && incidence > 0 ? 1 : 0;
        sum.closest_shave =
            std::min({sum.closest_shave, std::abs(clearance), 57 * std::abs(incidence)});
    }
    return sum;
}

}  // namespace terracast::test
