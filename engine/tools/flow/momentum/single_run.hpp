// One run of a flow with momentum, which takes its snapshots and reads its gauges as it goes. For
// the StepExecutor, a step is a second.
#pragma once

#include "engine/io/vector/points.hpp"
#include "engine/tools/flow/momentum/scenario.hpp"
#include "engine/tools/flow/snapshots.hpp"

namespace terracast::momentum {

class SingleRun {
public:
    /// The scenario and any snapshots must outlive this object.
    SingleRun(Scenario& scenario, slide::Snapshots* snapshots,
              const std::vector<io::PlacedPoint>& gauges, kernels::stencil::Partition partition,
              Device device, Progress& progress);

    int step() const { return static_cast<int>(clock().time); }
    std::optional<int> rest() const;

    /// Progress counts the seconds.
    void advance_to(int second, Progress& progress);
    kernels::SavedState save(Progress& progress);
    void restore(const kernels::SavedState& state, Progress& progress);

    /// Takes the last snapshot. Only rank 0 gets the grids.
    Outcome finish(Progress& progress);

    /// A row for each gauge and time.
    Table gauge_series();

private:
    const kernels::stencil::Clock& clock() const { return flows_.stencil().clocks().front(); }
    void resample(std::span<const double> row);
    void sample_the_end(Progress& progress);
    void advance_past(double time, Progress& progress);

    Scenario* scenario_;
    slide::Snapshots* snapshots_;
    std::vector<io::PlacedPoint> gauges_;
    kernels::MomentumFlows flows_;
    std::vector<double> samples_;  ///< Rows as from Stencil::take_samples(), at even times
    std::vector<double> last_sample_;
    int counted_ = 0;
};

}  // namespace terracast::momentum
