// The objects of all frames, and their tracks.
#pragma once

#include "engine/tools/tracking/scene.hpp"
#include "kernels/tracking/linker.hpp"
#include "kernels/tracking/objects.hpp"

namespace terracast::tracking {

using kernels::tracking::Blob;
using kernels::tracking::LabelledRun;

struct Object {
    Coordinates at;
    Vector3<double> place;
    int frame = 0;
    int previous = -1;  ///< In its track
    int track = 0;      ///< From 1, in the order of their starts, or 0 if it is too short
};

/// One part of an object that splits, or that is made by a merge.
struct Event {
    bool is_split = false;
    int whole = 0;
    int part = 0;
    int cells = 0;  ///< That the two share
};

class Tracks {
public:
    /// Refuses to grow beyond `memory`, in bytes. The first two arguments must outlive it.
    Tracks(const TrackObjectsOptions& options, const Scene& scene, std::size_t memory);

    /// Links the next frame, of points or of a raster on `grid`.
    void add(std::span<const Object> points, Progress& progress);
    void add(kernels::tracking::LabelledFrame frame, const GeoTransform& grid, Progress& progress);

    /// Passes over a frame that is all nodata. No track misses it, since nothing could be seen.
    void skip();

    /// Numbers the tracks once all frames are added, and warns if the links look doubtful.
    void finish(const Warn& warn, Progress& progress);

    const Scene& scene() const { return *scene_; }
    const std::vector<Object>& objects() const { return objects_; }
    Span objects_in(int frame) const { return {frame_starts_[frame], frame_starts_[frame + 1]}; }

    /// The objects of each track, after finish().
    const std::vector<std::vector<int>>& all() const { return tracks_; }

    // These are empty for points. Runs are kept only for the outputs that need them.
    const std::vector<Blob>& blobs() const { return blobs_; }
    const std::vector<Event>& events() const { return events_; }
    const std::vector<LabelledRun>& runs_in(int frame) const { return runs_[frame]; }

    int splits() const { return splits_; }
    int merges() const { return merges_; }

private:
    void link(std::span<const Object> objects, std::span<const Blob> blobs, Progress& progress);
    void note_events(const std::vector<LabelledRun>& before, const std::vector<LabelledRun>& after);
    int links_just_missed(std::span<const int> lengths, Progress& progress) const;
    void claim(std::size_t bytes);

    const TrackObjectsOptions* options_;
    const Scene* scene_;
    std::size_t memory_;
    kernels::tracking::Linker linker_;
    std::vector<Object> objects_;
    std::vector<int> frame_starts_{0};
    std::vector<Blob> blobs_;
    std::vector<std::vector<LabelledRun>> runs_;
    std::vector<Event> events_;
    std::vector<std::vector<int>> tracks_;
    std::vector<int> skipped_;  ///< Frames
    int splits_ = 0;
    int merges_ = 0;
    int long_links_ = 0;
};

}  // namespace terracast::tracking
