#include "engine/tools/solar/light_maps.hpp"

#include <algorithm>

#include "engine/tools/solar/sky_view_check.hpp"
#include "engine/tools/solar/time_steps.hpp"
#include "kernels/solar/reflection.hpp"
#include "kernels/solar/sun_path.hpp"

namespace terracast::solar {

namespace {

/// The most time steps in a run: 570 years at the default `step`.
constexpr std::int64_t max_steps = 100'000'000;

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

/// Returns about how many rays a cell casts towards the Sun for each band.
int sun_rays_of(const Schedule& schedule) {
    std::int64_t sum = 0;
    for (const BandPeriod& each : schedule.band_periods) {
        sum += kernels::sun_rays(schedule.steps_in(each), each.hours());
    }
    return static_cast<int>(sum / std::ssize(schedule.band_periods));
}

/// Returns the RAM that the bands' time steps and the tables of the Sun's path take.
std::size_t bytes_of(const Schedule& schedule, std::int64_t ranges) {
    std::int64_t most_steps = 0;
    bool is_binned = false;
    for (const BandPeriod& each : schedule.band_periods) {
        most_steps = std::max(most_steps, std::min(schedule.steps_in(each), most_steps_held));
        is_binned = is_binned || kernels::is_binned(schedule.steps_in(each), each.hours());
    }
    const std::int64_t held = std::min<std::int64_t>(
        kernels::bands_per_reflection + 1,
        schedule.band_periods.size() > 1 ? std::ssize(schedule.band_periods) * ranges : 1);
    return sizeof(kernels::TimeStep) * static_cast<std::size_t>(held * most_steps) +
           (is_binned ? kernels::SunPath::bytes : 0);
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
    const std::int64_t bands = std::ssize(schedule.band_periods) * std::ssize(ranges_);
    // A ray of reflection costs about two of the sky view.
    const std::int64_t fans = 1 + (options_->reflection == Reflection::terrain
                                       ? 2 * (1 + (bands - 1) / kernels::bands_per_reflection)
                                       : 0);
    const auto rays =
        static_cast<double>(fans * options_->directions + bands * sun_rays_of(schedule));
    terrain_.plan(with_sunlight({.bytes = bytes_of(schedule, std::ssize(ranges_)),
                                 .rays = rays * static_cast<double>(terrain_.targets().size()),
                                 .bands = bands,
                                 .rasters = {&options_->output, &options_->direct,
                                             &options_->diffuse, &options_->reflected, sun_hours_},
                                 .to_shrink = std::move(to_shrink)},
                                *options_, auxiliary_,
                                kernels::footprint_of(options_->reflection, bands, wants_details(),
                                                      !!options_->far_terrain)));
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

/// The light of the sky in each band, from tables that all tiles share.
class LightMaps::Lighting {
public:
    Lighting(const LightMapOptions& options, const Schedule& schedule,
             const std::vector<Wavelengths>& ranges, ValueRange altitudes, Progress& progress)
        : schedule_(&schedule), air_(options, altitudes.low, altitudes.high) {
        const auto diffuse_in = [&](const Wavelengths& range) {
            const kernels::ClearLight light =
                ClearSkyTable(options, kernels::AirLevels::only(0), range, options.albedo, progress)
                    .at(0.5);
            return light.circumsolar + light.isotropic;
        };
        for (const Wavelengths& range : ranges) {
            skies_.push_back(clear_sky_for(options, air_, range, progress));
            isotropic_shares_.push_back(range.label.empty() ? 1
                                                            : diffuse_in(range) / diffuse_in({}));
        }
    }

    const AirTable& air() const { return air_; }

    kernels::SkyLight of_band(std::size_t band, Progress& progress) {
        const std::size_t period = band % schedule_->band_periods.size();
        const std::size_t range = band / schedule_->band_periods.size();
        if (!last_.steps || period != last_period_) {
            last_ = light_during(*schedule_, schedule_->band_periods[period], progress);
            last_period_ = period;
        }
        return {skies_[range].view(), last_.steps, last_.isotropic * isotropic_shares_[range],
                last_.is_binned};
    }

private:
    const Schedule* schedule_;
    AirTable air_;
    std::vector<ClearSkyTable> skies_;     ///< One for each range of wavelengths.
    std::vector<float> isotropic_shares_;  ///< Each range's share of a clear sky's diffuse light.
    kernels::SkyLight last_;  ///< Cache, so that a single period serves all ranges and tiles.
    std::size_t last_period_ = 0;
};

void LightMaps::deliver(const TileSink& sink, int band, bool has_sun_hours,
                        const kernels::BandOfLight& light) const {
    sink(options_->output, band, light.global);
    sink(options_->direct, band, light.direct);
    sink(options_->diffuse, band, light.diffuse);
    sink(options_->reflected, band, light.reflected);
    if (has_sun_hours) sink(*sun_hours_, band, light.sun_hours);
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

    std::optional<Lighting> lighting;
    run_->prepare([&](Progress& progress) {
        lighting.emplace(*options_, schedule, ranges_, auxiliary_.altitudes(), progress);
    });
    const SunSites sites(terrain_.grid());
    Grid<kernels::SiteNode> far_nodes;
    kernels::SunLattice far_lattice;
    if (const FarTerrain* const far = terrain_.far_terrain()) {
        if (const SunSites far_sites(far->grid()); far_sites) {
            far_lattice = far_sites.lattice(far->tile().surroundings, far->tile().ground, far_nodes,
                                            run_->progress());
        }
    }
    const auto periods = static_cast<int>(schedule.band_periods.size());

    terrain_.executor().compute_tiles([&](Window targets, Progress& reading) -> PartStep {
        const std::shared_ptr<const DemTile> part = terrain_.part(targets, reading);
        const std::shared_ptr<const AuxiliaryTile> auxiliary = auxiliary_.over(*part, reading);
        const auto nodes = std::make_shared<Grid<kernels::SiteNode>>();
        kernels::LightJob job = light_job(*options_, terrain_, *part, *auxiliary, lighting->air());
        if (sites) job.lattice = sites.lattice(part->surroundings, part->ground, *nodes, reading);
        job.far_lattice = far_lattice;
        job.with_details = wants_details();
        job.bands = periods * static_cast<int>(ranges_.size());
        job.sun_rays = sun_rays_of(schedule);
        // The job's views need `auxiliary` and `nodes` to live as long.
        return [&, part, auxiliary, nodes, job](Device device, Progress& progress,
                                                const TileSink& sink) {
            kernels::RayCaster caster(part->setup, device, progress);
            kernels::sunlight(
                caster, job, [&](int band) { return lighting->of_band(band, progress); },
                [&](int band, const kernels::BandOfLight& light) {
                    deliver(sink, band, band < periods, light);
                });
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
