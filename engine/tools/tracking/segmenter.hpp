// Streams frames through the labelling kernels: several at a time, or a large one in strips.
#pragma once

#include "engine/execution/plan.hpp"
#include "engine/geodesy/cell_areas.hpp"
#include "engine/tools/tracking/frames.hpp"
#include "kernels/tracking/objects.hpp"

namespace terracast::tracking {

class Segmenter {
public:
    /// Takes about half of `memory`, in bytes. `frames` must outlive it.
    Segmenter(const TrackObjectsOptions& options, Frames& frames, std::size_t memory,
              const Warn& warn);

    Workload workload() const;

    /// Calls `take` for each frame in order, with nothing for one that is all nodata. The next
    /// frames are read, and then labelled, meanwhile.
    void run(
        Device device, int threads, Progress& progress,
        const std::function<void(std::optional<kernels::tracking::LabelledFrame>)>& take) const;

private:
    struct Batch {
        Span frames;
        Span rows;
        Span held;
    };

    std::vector<Batch> batches() const;

    Frames* frames_;
    kernels::tracking::Segmentation segmentation_;
    int min_cells_;
    int frames_in_batch_ = 1;
    int rows_in_strip_ = 1;
};

}  // namespace terracast::tracking
