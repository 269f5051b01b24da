// The thickness of a flow at even times, taken as it runs, for bands that play in QGIS. A time may
// be a number of steps.
#pragma once

#include <optional>

#include "engine/execution/run.hpp"
#include "kernels/core/saved_state.hpp"
#include "kernels/core/sparse_grid.hpp"

namespace terracast::slide {

class Snapshots {
public:
    struct Frame {
        double time = 0;
        SparseGrid<float> thickness;
    };

    /// No run knows how long it will be. With no `interval`, the frames start a unit of time apart,
    /// and every other one is dropped whenever there are more than this.
    static constexpr int most_by_default = 33;

    Snapshots(std::optional<double> interval, std::size_t most_megabytes)
        : interval_(interval), most_megabytes_(most_megabytes) {}

    /// The time of the first frame after `time`.
    double due_after(double time) const;

    /// Adds a frame that was due, or the last one. Throws an InputError if there are too many.
    void add(double time, SparseGrid<float> thickness);

    const std::vector<Frame>& frames() const { return frames_; }

    /// Labels the frames with their seconds, and makes them play in true time.
    std::vector<io::BandLabel> labels_in_seconds() const;

    void save(kernels::SavedState& state) const;

    /// Returns false if the state has no frames.
    bool restore(const kernels::SavedState& state);

private:
    double interval_at(double time) const;

    std::optional<double> interval_;
    std::size_t most_megabytes_;
    std::size_t bytes_ = 0;
    std::vector<Frame> frames_;
};

/// Like Run::begin(), for bands whose number the plan could not know. It checks their size.
io::RasterSink* begin_bands(Run& run, const RasterOutput& output, const Georeference& grid,
                            std::vector<io::BandLabel> labels);

}  // namespace terracast::slide
