#include "engine/solar/light_maps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/solar/clear_sky.hpp"
#include "engine/solar/sky_view_check.hpp"

namespace terracast::solar {

namespace {

/// 19 years by the minute.
constexpr std::int64_t max_steps = 10'000'000;

/// Tells when it is night on all of an area, so that such times cost nothing.
class Night {
public:
    explicit Night(GridView<const kernels::SiteNode> nodes)
        : middle_(nodes[middle_of(nodes.window())].up) {
        // More than refraction lifts the Sun by, and than the rounding of a cosine near 1 hides.
        constexpr double margin = 0.03;
        double radius = 0;
        for (const kernels::SiteNode& node : nodes.cells()) {
            radius = std::max(radius, angle_to(node.up));
        }
        farthest_sun_ = std::numbers::pi / 2 + radius + margin;
    }

    bool holds_for(const kernels::Sun& sun) const {
        return angle_to(sun.direction) > farthest_sun_;
    }

private:
    double angle_to(const std::array<float, 3>& other) const {
        return std::acos(std::clamp(
            std::inner_product(middle_.begin(), middle_.end(), other.begin(), 0.0), -1.0, 1.0));
    }

    std::array<float, 3> middle_;
    double farthest_sun_ = 0;
};

/// Each range has a band for each stretch.
std::vector<io::BandLabel> labels_for(const Schedule& schedule,
                                      const std::vector<Wavelengths>& ranges) {
    std::vector<io::BandLabel> labels;
    for (const Wavelengths& range : ranges) {
        for (const Stretch& stretch : schedule.stretches) {
            // QGIS plays one band for each time.
            io::BandLabel label = &range == &ranges.front()
                                      ? stretch.label
                                      : io::BandLabel{stretch.label.description};
            if (!range.label.empty()) label.description += " " + range.label;
            labels.push_back(std::move(label));
        }
    }
    return labels;
}

/// One output, if it is wanted, and the grid that each of its bands is summed in.
struct Map {
    io::BandStack* bands = nullptr;
    Grid<float> sum;

    void put(std::size_t band, Progress& progress) const {
        if (bands != nullptr && band < bands->labels().size()) {
            bands->put(static_cast<int>(band), sum.view(), progress);
        }
    }
};

void add_stretch(kernels::LightSum& sum, const Schedule& schedule, const Stretch& stretch,
                 const Night& night, double even_share) {
    const std::int64_t steps = schedule.steps_in(stretch);
    std::vector<kernels::Moment> moments;
    for (std::int64_t first = 0; first < steps; first += kernels::rays_per_pass) {
        const std::int64_t end_step = std::min(first + kernels::rays_per_pass, steps);
        double even_light = 0;
        moments.clear();
        for (std::int64_t step = first; step < end_step; ++step) {
            const double start = stretch.start + static_cast<double>(step) * schedule.step;
            const double end = step + 1 < steps ? start + schedule.step : stretch.end;
            const double hours = (end - start) / seconds_per_hour;
            const double weight = hours > 0 ? hours / 1000 : 1;
            const SunPosition sun = sun_at((start + end) / 2);
            const Cloudiness sky =
                schedule.clouds ? schedule.clouds(start, end, sun) : Cloudiness{};
            even_light += weight * even_share * sky.even_light;

            const auto scaled = [&](double share) {
                return static_cast<float>(weight * sun.brightness() * share);
            };
            const kernels::Moment moment{
                sun.for_kernels(), scaled(sky.direct),           scaled(sky.diffuse),
                scaled(sky.cloud), static_cast<float>(sky.halo), static_cast<float>(hours)};
            if (!night.holds_for(moment.sun)) moments.push_back(moment);
        }
        sum.add(moments, static_cast<float>(even_light), static_cast<int>(end_step - first));
    }
}

}  // namespace

LightMaps::LightMaps(Run& run, const LightMapOptions& options, const RasterOutput& sun_hours)
    : run_(&run),
      options_(&options),
      sun_hours_(&sun_hours),
      receiver_(options.plane()),
      ranges_(parse_wavelengths(options.wavelengths)),
      landscape_(run, options),
      surroundings_(run, landscape_, options) {
    landscape_.require_place();
}

void LightMaps::prepare(const Schedule& schedule, std::vector<std::string> files,
                        std::string to_shrink) {
    if (schedule.steps() > max_steps) {
        throw InputError(
            "That is {} steps, and the limit is {}. Take a longer `step` or a shorter period.",
            schedule.steps(), max_steps);
    }
    std::ranges::copy(surroundings_.files(), std::back_inserter(files));
    const std::int64_t cells = landscape_.targets().size();
    const std::vector outputs{&options_->output, &options_->direct, &options_->diffuse,
                              &options_->reflected, sun_hours_};
    const auto sums =
        std::ranges::count_if(outputs, [](const RasterOutput* each) { return !!*each; });
    // Half of the times are at night.
    const double rays =
        sky_view_rays() + 0.5 * static_cast<double>(schedule.steps() * std::ssize(ranges_));
    landscape_.plan(
        {.files = std::move(files),
         .grids = surroundings_.grids() + static_cast<int>(sums) + (options_->sky_view ? 0 : 1),
         .rays = rays * static_cast<double>(cells),
         .bands = std::ssize(schedule.stretches) * std::ssize(ranges_),
         .rasters = outputs,
         .to_shrink = std::move(to_shrink)});
    run_->read([&](Progress& progress) {
        landscape_.read(progress, cells * surroundings_.grids());
        surroundings_.read(progress);
        if (!options_->sky_view) return;
        check_sky_view(surroundings_.sky_view(), landscape_.land(),
                       {.directions = options_->directions, .receiver = receiver_}, progress,
                       run_->warn());
    });
}

double LightMaps::mean_albedo() const {
    const GridView<const float> albedos = surroundings_.albedos();
    return albedos ? io::Statistics::of(albedos).mean() : options_->albedo;
}

double LightMaps::even_share(const Wavelengths& range, Progress& progress) const {
    if (range.label.empty()) return 1;
    const auto diffuse_in = [&](const Wavelengths& part) {
        const kernels::ClearLight light =
            ClearSkyTable(options_->atmosphere, kernels::AirLevels::only(0), part, options_->albedo,
                          progress)
                .at(0.5);
        return light.circumsolar + light.isotropic;
    };
    return diffuse_in(range) / diffuse_in({});
}

Grid<float> LightMaps::sky_view_unless_given(kernels::Survey& survey) const {
    if (options_->sky_view) return {};
    Grid<float> shares(survey.results().cols, survey.results().rows);
    kernels::sky_view(
        survey,
        {.directions = options_->directions, .receiver = receiver_, .mask = surroundings_.mask()},
        shares.view(), {});
    return shares;
}

std::vector<io::Statistics> LightMaps::compute(const Schedule& schedule) {
    const Window targets = landscape_.targets();
    const auto begin = [&](const RasterOutput& output, const std::vector<Wavelengths>& ranges) {
        return Map{run_->begin(output, landscape_.results(), labels_for(schedule, ranges)),
                   grid_for(output, targets)};
    };
    Map global = begin(options_->output, ranges_);
    Map direct = begin(options_->direct, ranges_);
    Map diffuse = begin(options_->diffuse, ranges_);
    Map reflected = begin(options_->reflected, ranges_);
    Map sun_hours = begin(*sun_hours_, {Wavelengths{}});

    const auto [lowest, highest] = surroundings_.altitudes();
    const AirTable air(options_->atmosphere, lowest, highest);
    const Night night(landscape_.land().sites.nodes);
    run_->compute([&](Device device, Progress& progress) {
        progress.expect(targets.size() *
                        (sky_view_rays() + schedule.steps() * std::ssize(ranges_)));
        kernels::Survey survey(landscape_.land(), device, progress);
        const Grid<float> own_sky_view = sky_view_unless_given(survey);
        const kernels::LightJob job{
            air.air(surroundings_.undulation()), receiver_,
            options_->sky_view ? surroundings_.sky_view() : own_sky_view.view(),
            static_cast<float>(options_->albedo), surroundings_.albedos()};
        kernels::LightSum sum(survey, job,
                              {global.sum.view(), direct.sum.view(), diffuse.sum.view(),
                               reflected.sum.view(), sun_hours.sum.view()});

        for (std::size_t band = 0; const Wavelengths& range : ranges_) {
            const ClearSkyTable sky(options_->atmosphere, air.levels(), range,
                                    job.albedos ? std::nullopt : std::optional(options_->albedo),
                                    progress);
            sum.use(sky.view());
            const double share = even_share(range, progress);
            for (const Stretch& stretch : schedule.stretches) {
                add_stretch(sum, schedule, stretch, night, share);
                sum.fetch();
                for (const Map* map : {&global, &direct, &diffuse, &reflected, &sun_hours}) {
                    map->put(band, progress);
                }
                ++band;
            }
        }
    });

    std::vector<io::Statistics> first_range = global.bands->statistics();
    first_range.resize(schedule.stretches.size());
    if (first_range.front().count == 0) {
        run_->warn()("No cell has a height, a mark in `mask` and a sky view, so all are nodata.");
    }
    return first_range;
}

}  // namespace terracast::solar
