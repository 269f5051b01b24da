#include "engine/tools/solar/light_maps.hpp"

#include <algorithm>

#include "engine/tools/solar/atmosphere/clear_sky.hpp"
#include "engine/tools/solar/sky_view_check.hpp"

namespace terracast::solar {

namespace {

/// The most time steps in a run: 19 years at one step a minute.
constexpr std::int64_t max_steps = 10'000'000;

/// Returns the band labels: one for each period, within each wavelength range.
std::vector<io::BandLabel> labels_for(const Schedule& schedule,
                                      const std::vector<Wavelengths>& ranges) {
    std::vector<io::BandLabel> labels;
    for (const Wavelengths& range : ranges) {
        for (const BandPeriod& band_period : schedule.band_periods) {
            // QGIS shows one band for each time, so only the first range's bands carry times.
            io::BandLabel label = &range == &ranges.front()
                                      ? band_period.label
                                      : io::BandLabel{band_period.label.description};
            if (!range.label.empty()) label.description += " " + range.label;
            labels.push_back(std::move(label));
        }
    }
    return labels;
}

}  // namespace

LightMaps::LightMaps(Run& run, const LightMapOptions& options, const RasterOutput& sun_hours)
    : run_(&run),
      options_(&options),
      sun_hours_(&sun_hours),
      receiver_(receiver_of(options)),
      ranges_(parse_wavelengths(options.wavelengths)),
      terrain_(run, options),
      auxiliary_(run, terrain_, options) {
    terrain_.require_place();
}

void LightMaps::prepare(const Schedule& schedule, std::string to_shrink) {
    if (schedule.steps() > max_steps) {
        throw InputError(
            "That is {} steps, and the limit is {}. Take a longer `step` or a shorter period.",
            schedule.steps(), max_steps);
    }
    const std::int64_t cells = terrain_.targets().size();
    const std::vector outputs{&options_->output, &options_->direct, &options_->diffuse,
                              &options_->reflected, sun_hours_};
    const auto sums =
        std::ranges::count_if(outputs, [](const RasterOutput* each) { return !!*each; });
    // Half of the time steps are at night, and cast no ray.
    const double rays =
        sky_view_rays() + 0.5 * static_cast<double>(schedule.steps() * std::ssize(ranges_));
    terrain_.plan(
        {.grids = auxiliary_.grids() + static_cast<int>(sums) + (options_->sky_view ? 0 : 1),
         .bytes = sizeof(kernels::TimeStep) * static_cast<std::size_t>(schedule.steps()),
         .rays = rays * static_cast<double>(cells),
         .bands = std::ssize(schedule.band_periods) * std::ssize(ranges_),
         .rasters = outputs,
         .to_shrink = std::move(to_shrink),
         .needs_heights = true});
    terrain_.read();
    run_->read([&](Progress& progress) { auxiliary_.read(progress); });
    if (options_->sky_view) {
        run_->check_inputs(std::bind_front(&LightMaps::check_given_sky_view, this));
    }
}

/// Checks the user's sky view raster, on the middle tile only.
void LightMaps::check_given_sky_view(Progress& progress) {
    const Tiling tiles = terrain_.executor().tiles_in_ram();
    const auto part = terrain_.part(tiles[tiles.size() / 2], progress);
    check_sky_view(auxiliary_.over(*part, progress)->sky_view.view(), part->setup,
                   {.directions = options_->directions, .receiver = receiver_}, progress,
                   run_->warn());
}

double LightMaps::even_share(const Wavelengths& range, Progress& progress) const {
    if (range.label.empty()) return 1;
    const auto diffuse_in = [&](const Wavelengths& part) {
        const kernels::ClearLight light =
            ClearSkyTable(*options_, kernels::AirLevels::only(0), part, options_->albedo, progress)
                .at(0.5);
        return light.circumsolar + light.isotropic;
    };
    return diffuse_in(range) / diffuse_in({});
}

/// The lookup tables and time steps that all tiles share.
struct LightMaps::Lighting {
    AirTable air;
    std::vector<std::vector<Pass>> band_periods;
    std::vector<ClearSkyTable> skies;  ///< One for each wavelength range, as is `even_shares`.
    std::vector<double> even_shares;
};

void LightMaps::compute_part(const Lighting& lighting, const AuxiliaryTile& auxiliary_tile,
                             kernels::RayCaster& caster, const Night& night,
                             const TileSink& sink) const {
    Grid<float> own_sky_view;
    if (!options_->sky_view) {
        own_sky_view = {caster.results().cols, caster.results().rows};
        kernels::sky_view(caster,
                          {.directions = options_->directions,
                           .receiver = receiver_,
                           .mask = auxiliary_tile.mask.view()},
                          own_sky_view.view(), {});
    }
    const kernels::LightJob job{
        lighting.air.air(auxiliary_tile.undulation.view()), receiver_,
        (options_->sky_view ? auxiliary_tile.sky_view : own_sky_view).view(),
        static_cast<float>(options_->albedo), auxiliary_tile.albedos.view()};
    Grid<float> global = grid_for(options_->output, caster.results());
    Grid<float> direct = grid_for(options_->direct, caster.results());
    Grid<float> diffuse = grid_for(options_->diffuse, caster.results());
    Grid<float> reflected = grid_for(options_->reflected, caster.results());
    Grid<float> sun_hours = grid_for(*sun_hours_, caster.results());
    kernels::LightSum sum(
        caster, job,
        {global.view(), direct.view(), diffuse.view(), reflected.view(), sun_hours.view()});

    int band = 0;
    for (std::size_t range = 0; range < ranges_.size(); ++range) {
        sum.use(lighting.skies[range].view());
        for (const std::vector<Pass>& passes : lighting.band_periods) {
            add_passes(sum, passes, night, lighting.even_shares[range]);
            sum.fetch();
            sink(options_->output, band, global.view());
            sink(options_->direct, band, direct.view());
            sink(options_->diffuse, band, diffuse.view());
            sink(options_->reflected, band, reflected.view());
            if (range == 0) sink(*sun_hours_, band, sun_hours.view());
            ++band;
        }
    }
}

void LightMaps::compute(const Schedule& schedule) {
    const auto begin = [&](const RasterOutput& output, const std::vector<Wavelengths>& ranges) {
        return run_->begin(output, terrain_.output_grid(), labels_for(schedule, ranges));
    };
    global_ = begin(options_->output, ranges_);
    for (const RasterOutput* const more :
         {&options_->direct, &options_->diffuse, &options_->reflected}) {
        begin(*more, ranges_);
    }
    begin(*sun_hours_, {Wavelengths{}});

    const auto [lowest, highest] = auxiliary_.altitudes();
    Lighting lighting{AirTable(*options_, lowest, highest)};
    run_->prepare([&](Progress& progress) {
        lighting.band_periods =
            values_of(schedule.band_periods, [&](const BandPeriod& band_period) {
                return passes_of(schedule, band_period, progress);
            });
        lighting.skies = values_of(ranges_, [&](const Wavelengths& range) {
            return ClearSkyTable(
                *options_, lighting.air.levels(), range,
                options_->albedo_raster ? std::nullopt : std::optional(options_->albedo), progress);
        });
        lighting.even_shares = values_of(
            ranges_, [&](const Wavelengths& range) { return even_share(range, progress); });
    });

    terrain_.executor().compute_tiles([&](Window targets, Progress& reading) -> PartStep {
        const std::shared_ptr<const DemTile> part = terrain_.part(targets, reading);
        return [&, part, auxiliary_tile = auxiliary_.over(*part, reading)](
                   Device device, Progress& progress, const TileSink& sink) {
            progress.expect(part->targets.size() *
                            (sky_view_rays() + schedule.steps() * std::ssize(ranges_)));
            kernels::RayCaster caster(part->setup, device, progress);
            compute_part(lighting, *auxiliary_tile, caster, Night(part->setup.sites.nodes), sink);
        };
    });
}

std::vector<io::Statistics> LightMaps::statistics(const Schedule& schedule) const {
    std::vector<io::Statistics> first_range = global_->statistics();
    first_range.resize(schedule.band_periods.size());
    if (first_range.front().count == 0) {
        run_->warn()("No cell has a height, a mark in `mask` and a sky view, so all are nodata.");
    }
    return first_range;
}

}  // namespace terracast::solar
