#include "tests/support/sunlight_runs.hpp"

#include <algorithm>

#include "engine/geodesy/spa.hpp"
#include "engine/io/raster/write/raster_sink.hpp"
#include "engine/tools/solar/atmosphere/clear_sky.hpp"

namespace terracast::test {

namespace {
constexpr double albedo = 0.2;
}  // namespace

LightRun light_of(Field& field, const LightCase& given, Device device) {
    Progress unwatched;
    const kernels::Receiver receiver =
        given.panel ? kernels::Receiver{false, kernels::Direction::towards(given.panel->azimuth,
                                                                           90 - given.panel->tilt)}
                    : kernels::Receiver{};
    const Grid<float> sky_view =
        field.sky_view({.directions = given.directions, .receiver = receiver}, device);
    const io::Statistics heights = io::Statistics::of(field.setup.heights);
    const solar::AirTable air({}, heights.lowest - 200, heights.highest + 200);
    const solar::ClearSkyTable sky({}, air.levels(), {},
                                   given.albedos ? std::nullopt : std::optional(albedo), unwatched);

    LightRun run{field.blank(), field.blank(), field.blank(), field.blank(), field.blank()};
    kernels::RayCaster caster = field.caster(device);
    kernels::LightSum sum(
        caster, {air.air(given.undulation), receiver, sky_view.view(), albedo, given.albedos},
        {run.global.view(), run.direct.view(), run.diffuse.view(), run.reflected.view(),
         run.sun_hours.view()});
    sum.use(sky.view());

    // As the tools do, it leaves out the dead of night.
    const reference::Place middle =
        field.place({field.setup.heights.cols / 2, field.setup.heights.rows / 2});
    std::vector<kernels::TimeStep> time_steps;
    for (std::size_t index = 0; const double instant : given.instants) {
        ++index;
        const solar::SunPosition sun = solar::sun_at(instant);
        const auto weight = static_cast<float>(sun.brightness());
        if (sun.seen_from({middle.longitude, middle.latitude}, 1).elevation > -3) {
            time_steps.push_back({sun.for_kernels(), weight, weight, 0, 1, 1});
        }
        if (index % kernels::rays_per_pass != 0 && index < given.instants.size()) continue;
        sum.add(time_steps, 0, 1);
        time_steps.clear();
    }
    sum.fetch();
    run.seconds = caster.seconds();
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
        const double clearance =
            90 - sun.zenith -
            (sun.zenith < 91 ? std::max(0.0, lookout.horizon(sun.azimuth).angle) : 0);
        const double incidence = reference::incidence_cosine(sun, receiver);
        const reference::Light light =
            reference::light_on(receiver, sun, clearance >= 0, sky_view, place.air_above({}),
                                given.albedos ? given.albedos[cell] : albedo);
        sum.light = {sum.light.direct + light.direct, sum.light.diffuse + light.diffuse,
                     sum.light.reflected + light.reflected};
        sum.sun_hours += clearance >= 0 && incidence > 0 ? 1 : 0;
        sum.closest_shave =
            std::min({sum.closest_shave, std::abs(clearance), 57 * std::abs(incidence)});
    }
    return sum;
}

}  // namespace terracast::test
