#include "engine/tools/tracking/motion.hpp"

#include <numbers>

#include "kernels/core/parallel.hpp"

namespace terracast::tracking {

namespace {

constexpr double degrees_per_radian = 180 / std::numbers::pi;

/// Standing still counts as the sharpest turn.
double degrees_between(const Step& before, const Step& after) {
    if (before.length == 0 || after.length == 0) return 180;
    return std::abs(std::remainder(azimuth_of(after.way) - azimuth_of(before.way), 360));
}

std::vector<Vector3<double>> drift_of(const Tracks& tracks) {
    const std::vector<Object>& objects = tracks.objects();
    std::vector<Vector3<double>> drift(tracks.scene().moments.size());
    for (int frame = 1; frame < std::ssize(drift); ++frame) {
        Vector3<double> sum;
        double count = 0;
        for (int index = tracks.objects_in(frame).first; index < tracks.objects_in(frame).end;
             ++index) {
            const Object& own = objects[index];
            if (own.track == 0 || own.previous < 0 || objects[own.previous].frame != frame - 1) {
                continue;
            }
            sum = sum + (own.place - objects[own.previous].place);
            ++count;
        }
        drift[frame] = drift[frame - 1] + (1 / std::max(count, 1.0)) * sum;
    }
    return drift;
}

}  // namespace

double azimuth_of(GroundOffset way) {
    if (way.east == 0 && way.north == 0) return nodata;
    return std::fmod(degrees_per_radian * std::atan2(way.east, way.north) + 360, 360);
}

double median_of(std::vector<double> values) {
    if (values.empty()) return nodata;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.size() % 2 == 1 ? *middle
                                  : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

std::vector<std::vector<Step>> steps_of(const Tracks& tracks, const TrackObjectsOptions& options) {
    const Scene& scene = tracks.scene();
    const bool needs_turns = options.steps || options.turn_rate;
    std::vector<std::vector<Step>> all(tracks.all().size());
    tbb::parallel_for(std::size_t{0}, all.size(), [&](std::size_t track) {
        std::vector<Step>& steps = all[track];
        steps.reserve(tracks.all()[track].size() - 1);
        for (const int index : std::span(tracks.all()[track]).subspan(1)) {
            const Object& to = tracks.objects()[index];
            const Object& from = tracks.objects()[to.previous];
            const GroundOffset way = scene.space.way_between(from.place, to.place);
            Step step{index,
                      static_cast<int>(scene.moments[to.frame].number -
                                       scene.moments[from.frame].number - 1),
                      scene.moments[to.frame].seconds - scene.moments[from.frame].seconds,
                      way,
                      way.length(),
                      nodata};
            if (needs_turns && !steps.empty()) {
                step.turn_rate =
                    2 * degrees_between(steps.back(), step) / (steps.back().seconds + step.seconds);
            }
            step.is_tumble = step.speed() < options.stop_speed.value_or(0) &&
                             step.turn_rate > options.turn_rate.value_or(0);
            steps.push_back(step);
        }
    });
    return all;
}

std::map<std::string, double> figures_of(std::span<const std::vector<Step>> tracks,
                                         bool has_tumbles) {
    struct Spells {
        double count = 0;
        double seconds = 0;
        double length = 0;
    } runs, tumbles;
    std::vector<double> speeds;
    double gaps = 0;
    for (const std::vector<Step>& steps : tracks) {
        for (std::size_t index = 0; index < steps.size(); ++index) {
            const Step& step = steps[index];
            Spells& own = step.is_tumble ? tumbles : runs;
            own.count += index == 0 || steps[index - 1].is_tumble != step.is_tumble ? 1 : 0;
            own.seconds += step.seconds;
            own.length += step.length;
            gaps += step.missed > 0 ? 1 : 0;
            speeds.push_back(step.speed());
        }
    }
    const auto ratio = [&](double sum, double count) {
        return has_tumbles && count > 0 ? sum / count : nodata;
    };
    return {{"links", static_cast<double>(speeds.size())},
            {"gaps", gaps},
            {"length", runs.length + tumbles.length},
            {"median_speed", median_of(speeds)},
            {"run_speed", ratio(runs.length, runs.seconds)},
            {"run_seconds", ratio(runs.seconds, runs.count)},
            {"tumble_seconds", ratio(tumbles.seconds, tumbles.count)}};
}

Table displacement_of(const Tracks& tracks, int max_lag, Progress& progress) {
    struct Lag {
        int lag = 0;
        double pairs = 0;
        double seconds = 0;
        double squares = 0;
        double with_drift = 0;
    };
    const std::vector<Moment>& moments = tracks.scene().moments;
    const std::vector<Vector3<double>> drift = drift_of(tracks);
    std::vector<Lag> lags(max_lag + 1);
    for (const std::vector<int>& track : tracks.all()) {
        const std::vector<Object> objects =
            values_of(track, [&](int index) { return tracks.objects()[index]; });
        for (auto from = objects.begin(); from != objects.end(); ++from) {
            for (auto to = from + 1; to != objects.end(); ++to) {
                const std::int64_t apart = moments[to->frame].number - moments[from->frame].number;
                if (apart > max_lag) break;
                const Vector3<double> way = to->place - from->place;
                const Vector3<double> own = way - (drift[to->frame] - drift[from->frame]);
                Lag& lag = lags[apart];
                lag = {static_cast<int>(apart), lag.pairs + 1,
                       lag.seconds + moments[to->frame].seconds - moments[from->frame].seconds,
                       lag.squares + dot(own, own), lag.with_drift + dot(way, way)};
            }
        }
        progress.poll();
    }
    std::erase_if(lags, [](const Lag& each) { return each.pairs == 0; });
    const auto means = [&](double Lag::* sum) {
        return values_of(lags, [&](const Lag& each) { return each.*sum / each.pairs; });
    };
    return {{"lag", values_of(lags, &Lag::lag)},
            {"seconds", means(&Lag::seconds)},
            {"msd", means(&Lag::squares)},
            {"msd_with_drift", means(&Lag::with_drift)},
            {"pairs", values_of(lags, &Lag::pairs)}};
}

}  // namespace terracast::tracking
