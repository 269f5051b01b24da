#include "engine/tools/tracking/tracks.hpp"

namespace terracast::tracking {

namespace {

using kernels::tracking::Candidate;
using kernels::tracking::SharedCells;

double range_of(const TrackObjectsOptions& options, const Scene& scene) {
    return scene.space.chord_of(options.max_distance.value_or(0));
}

/// With its rows in the results, while they are written.
std::size_t bytes_per_object(const TrackObjectsOptions& options) {
    return 250 + (options.steps ? 700 : 0) + (options.objects ? 600 : 0) +
           (options.outlines ? 1500 : 0);
}

}  // namespace

Tracks::Tracks(const TrackObjectsOptions& options, const Scene& scene, std::size_t memory)
    : options_(&options),
      scene_(&scene),
      memory_(memory),
      linker_(
          {.max_distance = range_of(options, scene),
           .max_gap = options.max_gap,
           .is_optimal = options.linking == Linking::optimal,
           .shape_weight = options.shape_weight,
           .predicts = options.predict,
           .period = scene.period,
           .most_candidates = std::min<std::size_t>(memory / (4 * sizeof(Candidate)), 1 << 27)}) {}

void Tracks::claim(std::size_t bytes) {
    if (bytes > memory_) {
        throw InputError(
            "The objects up to frame {} need more than `memory_limit`. Raise it, take fewer frames "
            "or "
            "outputs, or find fewer objects by `threshold` and `min_cells`.",
            frame_starts_.size());
    }
    memory_ -= bytes;
}

void Tracks::link(std::span<const Object> objects, std::span<const Blob> blobs,
                  Progress& progress) {
    claim(objects.size() * bytes_per_object(*options_));
    const auto frame = static_cast<int>(frame_starts_.size()) - 1;
    std::vector<kernels::tracking::Sighting> sightings(objects.size());
    for (std::size_t index = 0; index < objects.size(); ++index) {
        sightings[index] = {objects[index].place, blobs.empty() ? Window{} : blobs[index].box};
    }
    const auto [number, seconds] = scene_->moments[frame];
    std::vector<kernels::tracking::Link> links;
    try {
        links = linker_.link(number - std::ssize(skipped_), seconds, sightings, progress);
    } catch (const kernels::tracking::TooManyCandidates&) {
        throw InputError(
            "In frame {}, so many of its {} objects lie within `max_distance` of each track that "
            "they pass "
            "the limit. Set a smaller one, or check its unit.",
            frame + 1, objects.size());
    }
    const double nearly_longest = 0.9 * range_of(*options_, *scene_);
    for (std::size_t index = 0; index < objects.size(); ++index) {
        objects_.push_back({objects[index].at, objects[index].place, frame, links[index].previous});
        long_links_ += links[index].distance > nearly_longest ? 1 : 0;
    }
    frame_starts_.push_back(static_cast<int>(objects_.size()));
}

void Tracks::add(std::span<const Object> points, Progress& progress) { link(points, {}, progress); }

void Tracks::add(kernels::tracking::LabelledFrame frame, const GeoTransform& grid,
                 Progress& progress) {
    const auto object_of = [&](const Blob& blob) {
        const Coordinates at = grid.to_map(blob.centroid.cols, blob.centroid.rows);
        const std::optional<Vector3<double>> place = scene_->space.place_of(at);
        if (!place) {
            throw InputError(
                "An object at {:.9g},{:.9g} lies off the globe. Check the `crs`, or mark such "
                "cells by `nodata`.",
                at.x, at.y);
        }
        return Object{at, *place};
    };
    link(values_of(frame.objects, object_of), frame.objects, progress);
    std::ranges::copy(frame.objects, std::back_inserter(blobs_));
    if (!runs_.empty()) note_events(runs_.back(), frame.runs);
    if (options_->labels || options_->outlines) {
        claim(sizeof(LabelledRun) * frame.runs.capacity());
    } else if (!runs_.empty()) {
        runs_.back() = std::vector<LabelledRun>();
    }
    runs_.push_back(std::move(frame.runs));
}

void Tracks::skip() {
    skipped_.push_back(static_cast<int>(runs_.size()));
    frame_starts_.push_back(frame_starts_.back());
    if (!runs_.empty() && !options_->labels && !options_->outlines) {
        runs_.back() = std::vector<LabelledRun>();
    }
    runs_.emplace_back();
}

void Tracks::note_events(const std::vector<LabelledRun>& before,
                         const std::vector<LabelledRun>& after) {
    const std::vector<SharedCells> pairs = kernels::tracking::shared_cells(before, after);
    const Span earlier = objects_in(static_cast<int>(runs_.size()) - 1);
    const Span later = objects_in(static_cast<int>(runs_.size()));
    std::vector<int> children(earlier.size());
    std::vector<int> parents(later.size());
    for (const SharedCells& pair : pairs) {
        splits_ += ++children[pair.before] == 2 ? 1 : 0;
        merges_ += ++parents[pair.after] == 2 ? 1 : 0;
    }
    for (const auto [parent, child, cells] : pairs) {
        if (children[parent] > 1) {
            events_.push_back({true, earlier.first + parent, later.first + child, cells});
        }
        if (parents[child] > 1) {
            events_.push_back({false, later.first + child, earlier.first + parent, cells});
        }
    }
}

/// Counts the tracks that end within twice `max_distance` of one that starts in the next frame.
/// `lengths` has how many objects follow each one, with itself.
int Tracks::links_just_missed(std::span<const int> lengths, Progress& progress) const {
    const auto sightings_in = [&](int frame, const auto& is_wanted) {
        std::vector<kernels::tracking::Sighting> found;
        for (int index = objects_in(frame).first; index < objects_in(frame).end; ++index) {
            if (is_wanted(index)) found.push_back({objects_[index].place, {}});
        }
        return found;
    };
    int count = 0;
    for (int frame = 1; frame + 1 < std::ssize(frame_starts_); ++frame) {
        kernels::tracking::Linker wider(
            {.max_distance = 2 * range_of(*options_, *scene_), .is_optimal = false});
        const auto ends = sightings_in(frame - 1, [&](int each) { return lengths[each] == 1; });
        const auto starts =
            sightings_in(frame, [&](int each) { return objects_[each].previous < 0; });
        wider.link(0, 0, ends, progress);
        for (const auto& link : wider.link(1, 1, starts, progress)) {
            count += link.previous >= 0 ? 1 : 0;
        }
    }
    return count;
}

void Tracks::finish(const Warn& warn, Progress& progress) {
    // How many objects follow each one, with itself.
    std::vector<int> lengths(objects_.size(), 1);
    int links = 0;
    for (std::size_t index = objects_.size(); index-- > 0;) {
        if (objects_[index].previous < 0) continue;
        lengths[objects_[index].previous] += lengths[index];
        ++links;
    }
    for (int index = 0; index < std::ssize(objects_); ++index) {
        Object& object = objects_[index];
        if (object.previous >= 0) {
            object.track = objects_[object.previous].track;
        } else if (lengths[index] >= options_->min_frames) {
            tracks_.emplace_back().reserve(lengths[index]);
            object.track = static_cast<int>(tracks_.size());
        }
        if (object.track > 0) tracks_[object.track - 1].push_back(index);
    }
    if (!skipped_.empty()) {
        warn(fmt::format(
            "Some frames are all nodata: {}, first that of {}. Tracks go on over them, but "
            "`max_distance` does not grow.",
            skipped_.size(), Zone{}.text_at(scene_->time_of(skipped_.front()))));
    }
    const int later_objects = frame_starts_.back() - frame_starts_[1];
    if (objects_.empty()) {
        warn("No object was found. Check `threshold`, `dark` and `min_cells`.");
    } else if (links < later_objects / 2 || tracks_.empty()) {
        warn(fmt::format(
            "Only {} of {} objects go on from an earlier one, and {} tracks are long enough. Check "
            "`max_distance`, `max_gap` and `min_frames`, and that objects seen together have one "
            "time.",
            links, later_objects, tracks_.size()));
    } else if (long_links_ > 2 && long_links_ > links / 20) {
        warn(
            fmt::format("{:.0f}% of the links are over 0.9 of `max_distance`, so longer ones are "
                        "probably missed. Raise it, or set `predict`.",
                        100.0 * long_links_ / links));
    } else if (const int missed = links_just_missed(lengths, progress);
               missed > 2 && missed > links / 25) {
        warn(fmt::format(
            "{} tracks end within twice `max_distance` of one that starts next, beside {} links. "
            "So "
            "fast steps are probably missed, and speeds too low. Raise it, or set `predict`.",
            missed, links));
    }
}

}  // namespace terracast::tracking
