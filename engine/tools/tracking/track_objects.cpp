#include "engine/tools/tracking/track_objects.hpp"

#include "engine/execution/executors/executor.hpp"
#include "engine/tools/tracking/footprints.hpp"
#include "engine/tools/tracking/point_frames.hpp"
#include "engine/tools/tracking/segmenter.hpp"
#include "engine/tools/tracking/track_layers.hpp"

namespace terracast {

namespace {

using namespace tracking;

void check_options(const TrackObjectsOptions& options) {
    if (options.input.empty() == options.points.empty()) {
        throw InputError("Give either the frames as `input`, or `points`.");
    }
    if (options.connectivity != 4 && options.connectivity != 8) {
        throw InputError("`connectivity` must be 4 or 8.");
    }
    if (options.stop_speed.has_value() != options.turn_rate.has_value()) {
        throw InputError("Tumbles need both `stop_speed` and `turn_rate`.");
    }
    if (options.start && !options.interval) throw InputError("`start` needs `interval`.");
    if (options.background > 0 && options.background <= options.smoothing) {
        throw InputError("`background` must be wider than `smoothing`.");
    }
    if (options.points.empty()) {
        if (!options.threshold) {
            throw InputError("Frames need a `threshold`, which tells their objects from the rest.");
        }
        if (options.background > 0 &&
            (options.dark ? *options.threshold >= 0 : *options.threshold <= 0)) {
            throw InputError(
                "With a `background`, `threshold` is a difference from it, and so must be {} 0.",
                options.dark ? "below" : "above");
        }
        return;
    }
    for (const auto& [key, is_set] : {std::pair("threshold", options.threshold.has_value()),
                                      {"shape_weight", options.shape_weight > 0},
                                      {"outlines", static_cast<bool>(options.outlines)},
                                      {"events", static_cast<bool>(options.events)},
                                      {"labels", static_cast<bool>(options.labels)}}) {
        if (is_set) throw InputError("`{}` needs frames, since `points` have no cells.", key);
    }
}

/// Frames that are missing look like one long interval, over which tracks break.
void warn_of_pauses(const Scene& scene, const Warn& warn) {
    std::vector<double> intervals;
    for (std::size_t frame = 1; frame < scene.moments.size(); ++frame) {
        const Moment& before = scene.moments[frame - 1];
        intervals.push_back((scene.moments[frame].seconds - before.seconds) /
                            static_cast<double>(scene.moments[frame].number - before.number));
    }
    const auto longest = std::ranges::max_element(intervals);
    if (const double usual = median_of(intervals); *longest > 2.5 * usual) {
        warn(fmt::format(
            "The frame after {} comes {:.4g} s later, and most after {:.4g} s. `max_distance` does "
            "not grow with that, so tracks may break there.",
            Zone{}.text_at(scene.time_of(static_cast<int>(longest - intervals.begin()))), *longest,
            usual));
    }
}

Results results_of(Tracks& tracks, const TrackObjectsOptions& options, const Warn& warn,
                   Progress& progress) {
    warn_of_pauses(tracks.scene(), warn);
    tracks.finish(warn, progress);
    const bool has_tumbles = options.turn_rate.has_value();
    const std::vector<std::vector<tracking::Step>> steps = steps_of(tracks, options);
    Results results{{}, figures_of(steps, has_tumbles)};
    results.figures.insert({{"frames", static_cast<double>(tracks.scene().moments.size())},
                            {"objects_found", static_cast<double>(tracks.objects().size())},
                            {"tracks", static_cast<double>(tracks.all().size())},
                            {"splits", tracks.splits()},
                            {"merges", tracks.merges()}});
    const auto add = [&](const Destination& output, const auto& make) {
        if (output) results.outputs.push_back({output, make()});
        progress.poll();
    };
    add(options.output, [&] { return track_lines(tracks, steps, has_tumbles); });
    add(options.steps, [&] { return step_lines(tracks, steps, has_tumbles); });
    add(options.events, [&] { return event_points(tracks); });
    add(options.displacement, [&] { return displacement_of(tracks, options.max_lag, progress); });
    return results;
}

Summary track_points(Run& run, const TrackObjectsOptions& options) {
    std::unique_ptr<PointFrames> points;
    run.read([&](Progress& /*progress*/) {
        points = std::make_unique<PointFrames>(options, run.inputs());
    });
    const auto& [scene, frames] = *points;
    Tracks tracks(options, scene, run.memory_limit() * 1'000'000);
    std::vector<int> rows;
    Executor(run, {}).compute_on_cpu([&](Progress& progress) {
        progress.expect(std::ssize(frames));
        for (const std::vector<PointFrames::Sighted>& frame : frames) {
            tracks.add(
                values_of(frame, [](const auto& each) { return Object{each.at, each.place}; }),
                progress);
            std::ranges::transform(frame, std::back_inserter(rows), &PointFrames::Sighted::row);
            progress.advance();
        }
    });
    return run.finish([&](Progress& progress) {
        Results results = results_of(tracks, options, run.warn(), progress);
        if (options.objects) {
            Features objects = object_points(tracks);
            objects.table.push_back({"feature", rows});
            results.outputs.push_back({options.objects, std::move(objects)});
        }
        return results;
    });
}

Summary track_frames(Run& run, const TrackObjectsOptions& options) {
    Frames frames(options, run.inputs());
    const std::size_t memory = run.memory_limit() * 1'000'000;
    const Segmenter segmenter(options, frames, memory, run.warn());
    const Window all = frames.own_grid().window();
    const Plan plan{
        .reach = all,
        .results = options.labels ? all : Window{},
        .bands = options.labels ? frames.count() : 1,
        .returned_bytes = options.labels.in_memory ? sizeof(int) * all.size() * frames.count() : 0,
        .work = segmenter.workload(),
        .to_shrink = "take fewer frames, or a narrower blur"};
    Executor executor(run, plan);
    std::optional<Tracks> found;
    executor.compute([&](Device device, Progress& progress) {
        Tracks& tracks = found.emplace(options, frames.scene(),
                                       memory - plan.work.kernel_bytes - plan.returned_bytes);
        segmenter.run(device, run.threads(), progress, [&](auto frame) {
            if (!frame) return tracks.skip();
            tracks.add(std::move(*frame), frames.grid().transform, progress);
        });
    });
    return run.finish([&](Progress& progress) {
        Tracks& tracks = found.value();
        Results results = results_of(tracks, options, run.warn(), progress);
        if (options.objects) results.outputs.push_back({options.objects, object_points(tracks)});
        if (options.outlines) {
            results.outputs.push_back(
                {options.outlines, outlines_of(tracks, frames.grid().transform, progress)});
        }
        if (io::RasterSink* const sink =
                run.begin(options.labels, frames.own_grid(), band_labels_of(frames.scene()),
                          {io::DataType::int32, -1})) {
            write_labels(tracks, frames, *sink, progress);
        }
        return results;
    });
}

}  // namespace

Summary track_objects(TrackObjectsOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    check_options(options);
    return options.points.empty() ? track_frames(run, options) : track_points(run, options);
}

}  // namespace terracast
