#include "engine/solar/light_maps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/solar/clear_sky.hpp"

namespace terracast::solar {

namespace {

/// 19 years by the minute. Sums of floats stay within 0.1% up to here.
constexpr std::int64_t max_steps = 10'000'000;

/// Tells when it is night on all of an area, so that such times cost nothing.
class Night {
public:
    explicit Night(GridView<const kernels::SiteNode> nodes)
        : middle_(nodes[middle_of(nodes.window())].up) {
        // More than refraction lifts the Sun by, and than the rounding of a cosine near 1 hides.
        constexpr double margin = 0.03;
        double radius = 0;
        for (const kernels::SiteNode& node : nodes.cells())
            radius = std::max(radius, angle_to(node.up));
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
            const kernels::Moment moment{sun.for_kernels(), scaled(sky.direct), scaled(sky.diffuse),
                                         scaled(sky.circumsolar), static_cast<float>(hours)};
            if (!night.holds_for(moment.sun)) moments.push_back(moment);
        }
        sum.add(moments, static_cast<float>(even_light), static_cast<int>(end_step - first));
    }
}

}  // namespace

std::int64_t Schedule::steps_in(const Stretch& stretch) const {
    constexpr double rounding = 1e-6;
    return std::max<std::int64_t>(
        1, std::llround(std::ceil((stretch.end - stretch.start) / step - rounding)));
}

std::int64_t Schedule::steps() const {
    std::int64_t sum = 0;
    for (const Stretch& stretch : stretches) sum += steps_in(stretch);
    return sum;
}

LightMaps::LightMaps(Run& run, const LightMapOptions& options, const RasterOutput& sun_hours)
    : run_(&run),
      options_(&options),
      outputs_{&options.output, &options.direct, &options.diffuse, &options.reflected, &sun_hours},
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
    const auto sums =
        std::ranges::count_if(outputs_, [](const RasterOutput* each) { return !!*each; });
    // Half of the times are at night.
    const double rays = (options_->sky_view ? 0 : options_->directions) +
                        0.5 * static_cast<double>(schedule.steps() * std::ssize(ranges_));
    landscape_.plan(
        {.files = std::move(files),
         .grids = surroundings_.grids() + static_cast<int>(sums) + (options_->sky_view ? 0 : 1),
         .rays = rays * static_cast<double>(cells),
         .bands = std::ssize(schedule.stretches) * std::ssize(ranges_),
         .rasters = {outputs_.begin(), outputs_.end()},
         .to_shrink = std::move(to_shrink)});
    run_->read([&](Progress& progress) {
        landscape_.read(progress, cells * surroundings_.grids());
        surroundings_.read(progress);
    });
}

double LightMaps::mean_albedo() const {
    const GridView<const float> albedos = surroundings_.albedos();
    return albedos ? io::Statistics::of(albedos).mean() : options_->albedo;
}

std::vector<io::BandLabel> LightMaps::labels_for(const Schedule& schedule) const {
    std::vector<io::BandLabel> labels;
    for (const Wavelengths& range : ranges_) {
        for (const Stretch& stretch : schedule.stretches) {
            // QGIS plays one band for each time.
            io::BandLabel label = &range == &ranges_.front()
                                      ? stretch.label
                                      : io::BandLabel{stretch.label.description};
            if (!range.label.empty()) label.description += " " + range.label;
            labels.push_back(std::move(label));
        }
    }
    return labels;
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

std::vector<io::Statistics> LightMaps::compute(const Schedule& schedule) {
    const Window targets = landscape_.targets();
    const std::size_t stretches = schedule.stretches.size();
    std::array<io::BandStack*, 5> stacks{};
    std::array<Grid<float>, 5> sums;
    for (std::size_t index = 0; index < outputs_.size(); ++index) {
        std::vector<io::BandLabel> labels = labels_for(schedule);
        if (outputs_.at(index) == outputs_.back()) {  // Hours of sun have no wavelength.
            labels.resize(stretches);
            std::ranges::transform(schedule.stretches, labels.begin(), &Stretch::label);
        }
        stacks.at(index) =
            run_->begin(*outputs_.at(index), landscape_.results(), std::move(labels));
        sums.at(index) = grid_for(*outputs_.at(index), targets);
    }
    const auto put = [&](std::size_t band, Progress& progress) {
        for (std::size_t index = 0; io::BandStack* const stack : stacks) {
            const Grid<float>& cells = sums.at(index++);
            if (stack == nullptr || band >= stack->labels().size()) continue;
            stack->put(static_cast<int>(band), cells.view(), progress);
        }
    };

    const auto [lowest, highest] = surroundings_.altitudes();
    const AirTable air(options_->atmosphere, lowest, highest);
    const Night night(landscape_.land().sites.nodes);
    run_->compute([&](Device device, Progress& progress) {
        kernels::LightJob job{air.air(surroundings_.undulation()), receiver_,
                              surroundings_.sky_view(), static_cast<float>(options_->albedo),
                              surroundings_.albedos()};
        progress.expect(targets.size() * ((job.sky_view ? 0 : options_->directions) +
                                          schedule.steps() * std::ssize(ranges_)));
        kernels::Survey survey(landscape_.land(), device, progress);
        Grid<float> sky_view;
        if (!job.sky_view) {
            sky_view = {targets.cols, targets.rows};
            kernels::sky_view(survey,
                              {.directions = options_->directions,
                               .receiver = receiver_,
                               .mask = surroundings_.mask()},
                              sky_view.view(), {});
            job.sky_view = sky_view.view();
        }

        kernels::LightSum sum(
            survey, job,
            {sums[0].view(), sums[1].view(), sums[2].view(), sums[3].view(), sums[4].view()});
        for (std::size_t band = 0; const Wavelengths& range : ranges_) {
            const ClearSkyTable sky(options_->atmosphere, air.levels(), range,
                                    job.albedos ? std::nullopt : std::optional(options_->albedo),
                                    progress);
            sum.use(sky.view());
            const double share = even_share(range, progress);
            for (const Stretch& stretch : schedule.stretches) {
                add_stretch(sum, schedule, stretch, night, share);
                sum.fetch();
                put(band++, progress);
            }
        }
    });

    std::vector<io::Statistics> global = stacks.front()->statistics();
    global.resize(stretches);
    if (global.front().count == 0) {
        run_->warn()("No cell has a height, a mark in `mask` and a sky view, so all are nodata.");
    }
    return global;
}

}  // namespace terracast::solar
