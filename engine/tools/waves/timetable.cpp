#include "engine/tools/waves/timetable.hpp"

namespace terracast::waves {

namespace {

constexpr double most_steps = 1e7;
constexpr double most_cell_steps = 1e15;

/// Cuts a positive number to so many significant digits.
double cut_to(int digits, double value) {
    const double unit = std::pow(10, std::floor(std::log10(value)) + 1 - digits);
    return unit * std::floor(value / unit);
}

/// The slower waves cross from the sources to the farthest corner. In a body that is free on two
/// opposite sides, an echo also has the time to come back.
double usual_duration(const Section& section, const Acquisition& acquisition,
                      const kernels::waves::Wavelet& wavelet) {
    const kernels::waves::Medium& medium = section.medium;
    const Window all = medium.window();
    double farthest = acquisition.sources().empty() ? std::hypot(all.cols, all.rows) : 0;
    for (const Site& site : acquisition.sources()) {
        farthest =
            std::max(farthest, std::hypot(std::max(site.place.cols, all.cols - site.place.cols),
                                          std::max(site.place.rows, all.rows - site.place.rows)));
    }
    const auto [top, bottom, left, right] = medium.is_free;
    const double way = std::max(
        {1.2 * farthest, top && bottom ? 2.0 * all.rows : 0, left && right ? 1.2 * all.cols : 0});
    // A slow layer guides the strongest waves, whose energy is slower still. A plane wave reaches
    // all of it at once.
    const kernels::waves::Speeds& speeds = section.speeds;
    const bool is_guided =
        !acquisition.sources().empty() && speeds.slowest * speeds.mean_slowness < 0.8;
    const double slowness = is_guided ? 1.5 / speeds.slowest : speeds.mean_slowness;
    return cut_to(
        2, 1.1 * (acquisition.last_delay() + wavelet.end + way * medium.cell_size * slowness));
}

double usual_sample_interval(double longest_step, double highest_frequency) {
    // Readers of SEG-Y take whole microseconds, up to 32,767.
    const double wanted = std::min(1 / (16 * highest_frequency), 0.032);
    const double interval =
        cut_to(3, wanted > longest_step ? longest_step * std::floor(wanted / longest_step)
                                        : std::min(longest_step, 0.032));
    return interval >= 1e-6 ? std::floor(interval * 1e6 + 1e-6) / 1e6 : interval;
}

}  // namespace

Timetable::Timetable(const ElasticWavesOptions& options, const Section& section,
                     const Acquisition& acquisition, const kernels::waves::Wavelet& wavelet,
                     const Warn& warn)
    : duration(options.duration ? *options.duration
                                : usual_duration(section, acquisition, wavelet)) {
    const double longest =
        kernels::waves::longest_step(section.medium.cell_size, section.speeds.fastest);
    sample_interval =
        options.sample_interval.value_or(usual_sample_interval(longest, wavelet.highest_frequency));
    if (const double coarsest = 1 / (3 * wavelet.highest_frequency);
        sample_interval > 2 * coarsest) {
        throw InputError(
            "A `sample_interval` of {:g} s would filter out the waves. Set it to {:g} or less.",
            sample_interval, cut_to(2, coarsest));
    } else if (sample_interval > coarsest) {
        warn(
            fmt::format("The traces lose the wavelet's highest frequencies. Set `sample_interval` "
                        "to {:g} or less to keep them.",
                        cut_to(2, coarsest)));
    }
    const double per_sample = std::ceil(sample_interval / longest - 1e-9);
    dt = sample_interval / per_sample;
    const double count = std::max(1.0, std::ceil(duration / dt - 1e-6));
    const double cell_steps =
        count * static_cast<double>(section.grid.window().size()) * acquisition.shot_count();
    if (count + kernels::waves::Recording::reach * per_sample > most_steps ||
        cell_steps > most_cell_steps) {
        throw InputError(
            "The job has {:.3g} steps of {:.3g} s, and {:.2g} for all cells and shots. The limits "
            "are {:.0e} and {:.0e}. Lower `duration`, which is in seconds, or {}.",
            count + kernels::waves::Recording::reach * per_sample, dt, cell_steps, most_steps,
            most_cell_steps, to_shrink);
    }
    steps = static_cast<int>(count);
    steps_per_sample = static_cast<int>(per_sample);
    samples = static_cast<int>(duration / sample_interval + 1e-6) + 1;
    if (duration < acquisition.last_delay() + 0.75 * wavelet.end) {
        warn(fmt::format("`duration` ends while the sources fire, which lasts until {:.3g} s.",
                         acquisition.last_delay() + wavelet.end));
    }

    if (!options.snapshots) return;
    const double interval = options.snapshot_interval.value_or(std::max(dt, duration / 24));
    if (interval < dt * (1 - 1e-6) || interval > std::max(duration, dt)) {
        throw InputError(
            "`snapshot_interval` must be from the step of {:.3g} s to the duration of {:g} s.", dt,
            duration);
    }
    for (int frame = 1; frame == 1 || frame * interval < duration * (1 + 1e-6); ++frame) {
        snapshot_steps.push_back(
            std::clamp(static_cast<int>(std::ceil(frame * interval / dt - 1e-6)), 1, steps));
    }
}

std::vector<io::BandLabel> Timetable::snapshot_labels() const {
    const auto [unit, seconds] = unit_for(duration);
    std::vector<io::BandLabel> labels;
    // QGIS counts no less than milliseconds, so each frame gets a second.
    for (double start = io::start_of_simulations; const int step : snapshot_steps) {
        labels.push_back(
            {.description = fmt::format("{:.5g} {}", (step - 0.5) * dt / seconds, unit),
             .time = BandTime{start, start + 1},
             .is_real_time = false});
        ++start;
    }
    return labels;
}

std::pair<std::string_view, double> unit_for(double seconds) {
    if (seconds < 1e-3) return {"µs", 1e-6};
    return seconds < 1 ? std::pair("ms", 1e-3) : std::pair("s", 1.0);
}

}  // namespace terracast::waves
