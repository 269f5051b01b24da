// Steps a model, or a batch of its runs on one ground, through time. The cost and the memory follow
// the tiles that the runs reach. No bit depends on the batch, the threads, the ranks, or on where
// the runs pause.
//
// Ranks make the same calls in the same order, and only rank 0 gets the results.
#pragma once

#include <optional>

#include "kernels/core/saved_state.hpp"
#include "kernels/stencil/tile_store.hpp"

namespace terracast::kernels::stencil {

/// The time to advance to for a run to its end.
inline constexpr double forever = std::numeric_limits<double>::infinity();

template <class Real>
class Stencil {
public:
    /// Takes a model for each run. Their pointers must be on the device.
    template <class Model>
    Stencil(const Setting<Real>& setting, std::span<const Model> models)
        : Stencil(setting, Model::planes, Model::kernel, step_on_cpu<Model>, std::as_bytes(models),
                  static_cast<int>(models.size())) {}

    /// Starts at time 0 with a step of `dt`. `first_plane` has each run's first stepped plane, and
    /// all else is 0. The tiles that it holds, even as zeros, are awake with all around them.
    void start(std::span<const SparseGrid<Real>> first_plane, double dt);

    /// Steps until a run has reached or passed the time `until`, or all have ended. Calls `report`
    /// now and then.
    void advance(double until, Progress& progress, const std::function<void()>& report = {});

    const std::vector<Clock>& clocks() const { return clocks_; }
    bool has_ended() const;
    std::optional<Cell> fault_of(int run) const;

    /// Return a plane of each run. A stepped one may be that of the step before.
    std::vector<SparseGrid<Real>> stepped(int plane, Progress& progress, int steps_ago = 0) const;
    std::vector<SparseGrid<Real>> kept(int plane, Progress& progress) const;

    SparseGrid<Real>::Tile ground(Cell tile, int plane) { return store_.ground(tile, plane); }

    /// Returns a row for each step since the last call: its time at the start, and then the stepped
    /// planes at each probe.
    std::vector<double> take_samples() { return std::exchange(samples_, {}); }

    std::size_t bytes() const { return store_.bytes(); }

    /// save() and restore() are for a batch of one run, and use SavedState::lists. Any number of
    /// ranks can restore what rank 0 gives.
    void save(SavedState& state, Progress& progress) const;
    void restore(const SavedState& state, Progress& progress);

private:
    using CpuSteps = void (*)(const Pool<Real>&, const void*, const Leg&, Progress&);

    Stencil(const Setting<Real>& setting, Planes planes, cuda::Symbol kernel, CpuSteps on_cpu,
            std::span<const std::byte> models, int runs);

    void take(const Leg& leg, Progress& progress);
    void take_step_with_ranks(Progress& progress);
    void exchange_halos(std::span<const TileOfRun> computed, Progress& progress);
    std::vector<SparseGrid<Real>> gathered(const std::function<int(int)>& plane_of,
                                           Progress& progress) const;

    Setting<Real> setting_;
    Planes planes_;
    CpuSteps on_cpu_;
    std::optional<StepKernel<Real>> on_gpu_;
    TileStore<Real> store_;
    std::vector<Clock> clocks_;
    std::vector<double> samples_;

    DeviceArray<std::byte> models_{setting_.device};
    DeviceArray<Clock> device_clocks_{setting_.device};
    DeviceArray<Totals> totals_{setting_.device};
    DeviceArray<Cell> probes_{setting_.device};
    DeviceArray<double> device_samples_{setting_.device};
};

}  // namespace terracast::kernels::stencil
