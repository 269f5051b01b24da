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

    /// A run that lasts until its `planned_end` gets 24 equal intervals instead.
    Snapshots(std::optional<double> interval, std::size_t most_megabytes,
              std::optional<int> planned_end = {})
        : interval_(interval),
          planned_end_(interval ? 0 : planned_end.value_or(0)),
          most_megabytes_(most_megabytes) {}

    /// The time of the first frame after `time`.
    double due_after(double time) const;

    /// Adds a frame that was due, or the last one. Throws an InputError if there are too many.
    void add(double time, SparseGrid<float> thickness);

    /// For a run with a `planned_end`: keeps the series that suits how long it was.
    void finish();

    const std::vector<Frame>& frames() const { return frames_; }

    /// Labels the frames with their seconds, and makes them play in true time.
    std::vector<io::BandLabel> labels_in_seconds() const;

    void save(kernels::SavedState& state) const;

    /// Returns false if the state has no frames.
    bool restore(const kernels::SavedState& state);

private:
    double interval_at(double time) const;
    double planned_interval() const { return divide_up(planned_end_, 24); }

    std::optional<double> interval_;
    int planned_end_;  ///< 0 for none
    std::size_t most_megabytes_;
    std::size_t bytes_ = 0;
    std::vector<Frame> frames_;
};

/// Like Run::begin(), for bands whose number the plan could not know. It checks their size.
io::RasterSink* begin_bands(Run& run, const RasterOutput& output, const Georeference& grid,
                            std::vector<io::BandLabel> labels);

}  // namespace terracast::slide
