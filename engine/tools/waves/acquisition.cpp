#include "engine/tools/waves/acquisition.hpp"

#include <numbers>

namespace terracast::waves {

namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

bool wants_receivers(const ElasticWavesOptions& options) {
    return options.traces || options.plot || options.receiver_peaks;
}

std::vector<double> evenly(double first, double apart, double count, std::string_view cure) {
    if (count > most_stations) {
        throw InputError("A line would have {:.0f} points, and the limit is {}. Set {}.", count,
                         most_stations, cure);
    }
    std::vector<double> distances(static_cast<std::size_t>(count));
    for (double index = 0; double& each : distances) each = first + apart * index++;
    return distances;
}

std::vector<Site> sites_of(const PointsInput& input, const std::string& key, const Section& section,
                           const Sampling& sampling, const io::InputContext& context) {
    std::vector<Site> sites;
    io::NameList left_out;
    for (Station& station : read_stations(input, key, section.frame(), sampling, context)) {
        const std::optional<Place> place = section.place_of(station);
        if (!place) {
            left_out.add(station.name);
            continue;
        }
        station.x = section.coordinates_of(*place).x;
        station.z = section.coordinates_of(*place).y;
        sites.push_back({std::move(station), *place});
    }
    left_out.report(sites.size(), key, "below the section, or on nodata with no ground under it",
                    context.warn);
    return sites;
}

}  // namespace

void check_acquisition(const ElasticWavesOptions& options) {
    const int given = (options.source ? 1 : 0) + (options.sources ? 1 : 0);
    const bool is_array = options.steer != 0 || options.focus;
    if (options.has_plane_wave()) {
        if (given > 0 || is_array || options.shots == Shots::each) {
            throw InputError(
                "A plane wave rises from the whole bottom, so leave out `source`, `sources`, "
                "`steer`, `focus` and `shots`.");
        }
        if (wants_receivers(options) && !options.receivers) {
            throw InputError("With a plane wave, traces and peaks need `receivers`.");
        }
    } else if (given != 1) {
        throw InputError(
            "Give either `source` or `sources`, unless `source_type` is a plane wave.");
    }
    if (options.steer != 0 && options.focus) throw InputError("Give `steer` or `focus`, not both.");
    if (is_array && options.shots == Shots::each) {
        throw InputError(
            "`steer` and `focus` need the sources to fire together, so leave out `shots`.");
    }
    if (!options.moment_tensor.empty() &&
        (options.moment_tensor.size() != 3 || options.source_type != SourceType::moment)) {
        throw InputError(
            "`moment_tensor` must be three numbers, xx,zz,xz, and needs the `source_type` moment.");
    }
    std::vector<WaveField> fields = options.record;
    std::ranges::sort(fields);
    if (fields.empty() || std::ranges::adjacent_find(fields) != fields.end()) {
        throw InputError("`record` must name at least one field, and each only once.");
    }
}

Acquisition::Acquisition(const ElasticWavesOptions& options, const Section& section,
                         double frequency, const io::InputContext& context)
    : options_(&options) {
    const double half_wavelength = section.speeds.slowest / frequency / 2 / section.metres_per_unit;
    const auto elements = [&](double length) {
        const double count =
            options.elements ? *options.elements : std::ceil(length / half_wavelength) + 1;
        return evenly(count > 1 ? 0 : length / 2, length / std::max(count - 1, 1.0), count,
                      "`elements`");
    };
    const auto spaced = [&](double length) {
        const double apart = options.spacing.value_or(half_wavelength);
        return evenly(0, apart, std::floor(length / apart + 1e-6) + 1, "a wider `spacing`");
    };
    if (options.source) {
        sources_ = sites_of({.points = {*options.source}}, "source", section, {}, context);
    }
    if (options.sources) {
        sources_ = sites_of(options.sources, "sources", section, elements, context);
    }
    if (options.has_plane_wave()) check_plane_wave(section, context.warn);
    if (options.steer != 0 || options.focus) add_delays(section, context);
    receivers_ = options.receivers
                     ? sites_of(options.receivers, "receivers", section, spaced, context)
                     : sources_;
    if (!wants_receivers(options)) receivers_.clear();
}

void Acquisition::check_plane_wave(const Section& section, const Warn& warn) const {
    const kernels::waves::Medium& medium = section.medium;
    const std::span bottom(medium.cells.view().row(section.grid.rows - 1), section.grid.cols);
    const auto speed = options_->source_type == SourceType::plane_s ? &kernels::waves::Material::vs
                                                                    : &kernels::waves::Material::vp;
    const auto [slowest, fastest] = std::ranges::minmax(bottom, {}, speed);
    if (medium.ends_at(kernels::waves::Edge::bottom) || slowest.*speed == 0) {
        throw InputError(
            "A plane wave needs a bottom that absorbs and carries it everywhere. Take the bottom "
            "out of `free_edges`, or make the section deeper.");
    }
    if (fastest.*speed > 1.05 * slowest.*speed) {
        warn(
            "The section's bottom is not of one material, so the plane wave is bent from the "
            "start. Make the section deeper.");
    }
}

void Acquisition::add_delays(const Section& section, const io::InputContext& context) {
    const Station first = sources_.front().station;
    const Station last = sources_.back().station;
    const double length = std::hypot(last.x - first.x, last.z - first.z);
    if (length == 0) {
        throw InputError(
            "`steer` and `focus` need an array: a line or several points as `sources`.");
    }
    const kernels::waves::Material material =
        section.material_at(sources_[sources_.size() / 2].place);
    const double speed =
        (options_->array_wave == BodyWave::p ? material.vp : material.vs) / section.metres_per_unit;
    if (speed == 0) {
        throw InputError(
            "The array lies in a fluid, which has no shear waves. Set `array_wave` to p.");
    }
    if (options_->focus) {
        const Bounds bounds = section.grid.bounds(section.grid.window());
        const auto [x, z] = options_->focus->at;
        if (!meet(bounds, {x, x, z, z})) {
            context.warn(
                fmt::format("`focus` is a distance and a height, and lies outside the section, "
                            "which covers {}.",
                            section.grid.describe()));
        }
    }
    const std::vector<double> lags = values_of(sources_, [&](const Site& site) {
        const Station& own = site.station;
        if (options_->focus) {
            return -std::hypot(own.x - options_->focus->at.x, own.z - options_->focus->at.y) /
                   speed;
        }
        const double along =
            ((own.x - first.x) * (last.x - first.x) + (own.z - first.z) * (last.z - first.z)) /
            length;
        return along * std::sin(options_->steer * radians_per_degree) / speed;
    });
    const double earliest = std::ranges::min(lags);
    for (auto lag = lags.begin(); Site& site : sources_) site.station.delay += *lag++ - earliest;
}

double Acquisition::last_delay() const {
    double last = 0;
    for (const Site& site : sources_) last = std::max(last, site.station.delay);
    return last;
}

kernels::waves::Weights Acquisition::weights_of(
    const Site& source, const kernels::waves::Transducers& transducers) const {
    const double size = options_->amplitude * source.station.amplitude;
    // Rounding must not give a vertical force a part along x.
    const auto exact = [](double value) { return std::abs(value) < 1e-12 ? 0 : value; };
    const double x = exact(std::sin(options_->direction * radians_per_degree));
    const double z = exact(std::cos(options_->direction * radians_per_degree));
    if (options_->source_type == SourceType::force) {
        return transducers.force(source.place, size * x, size * z);
    }
    if (options_->source_type == SourceType::explosion) {
        return transducers.moment(source.place, size, size, 0);
    }
    // A double couple, of the slip (x, z) on a fault with the normal (-z, x).
    const std::vector<double> tensor =
        options_->moment_tensor.empty() ? std::vector{-2 * x * z, 2 * x * z, exact(x * x - z * z)}
                                        : options_->moment_tensor;
    return transducers.moment(source.place, size * tensor[0], size * tensor[1], size * tensor[2]);
}

std::vector<kernels::waves::Shot> Acquisition::shots(
    const kernels::waves::Transducers& transducers) const {
    if (options_->has_plane_wave()) {
        return {{{transducers.plane_wave(options_->source_type == SourceType::plane_s,
                                         options_->amplitude)}}};
    }
    std::vector<kernels::waves::Shot> shots(shot_count());
    for (std::size_t index = 0; index < sources_.size(); ++index) {
        kernels::waves::Weights weights = weights_of(sources_[index], transducers);
        if (!weights.empty()) {
            shots[index % shots.size()].push_back(
                {std::move(weights), sources_[index].station.delay});
        }
    }
    if (const auto silent = std::ranges::find_if(shots, &kernels::waves::Shot::empty);
        silent != shots.end()) {
        throw InputError(
            "The source {} would move nothing: its amplitude is 0, or it is a `source_type` moment "
            "on a free surface or in a fluid. Give it a depth.",
            sources_[silent - shots.begin()].station.name);
    }
    return shots;
}

void Acquisition::add_receivers(const kernels::waves::Transducers& transducers,
                                kernels::waves::Recording& recording) const {
    using kernels::waves::Quantity;
    for (const Site& site : receivers_) {
        for (const Quantity each : {Quantity::vx, Quantity::vz}) {
            recording.velocities.push_back(transducers.receiver(site.place, each));
        }
        if (!options_->traces && !options_->plot) continue;
        for (const WaveField field : options_->record) {
            recording.traces.push_back(
                transducers.receiver(site.place, static_cast<Quantity>(field)));
        }
    }
}

}  // namespace terracast::waves
