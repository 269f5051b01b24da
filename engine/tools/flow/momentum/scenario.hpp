// What the tools of flows with momentum share: the bed with its source and its inflow, and the
// conversion of options to runs.
#pragma once

#include "engine/execution/executors/executor.hpp"
#include "engine/tools/flow/momentum/inflow.hpp"
#include "engine/tools/flow/momentum/track.hpp"
#include "engine/tools/flow/release.hpp"

namespace terracast::momentum {

class Scenario {
public:
    /// Opens the inputs. The options must be settled. They and the run must outlive this object.
    Scenario(Run& run, const MomentumOptions& options);

    const MomentumOptions& options() const { return *options_; }
    Bed& bed() { return bed_; }
    Window results() const { return results_; }
    double duration() const { return duration_; }
    bool cuts_hydrograph() const {
        return !hydrograph_.empty() && duration_ < hydrograph_.back().time;
    }
    std::optional<Track>& track() { return track_; }

    /// The polygons of the source.
    std::vector<slide::Release::Part> events() const;

    /// `bands` of the results may go to memory.
    Plan plan(int runs, std::int64_t bands) const;

    /// Reads the source and the inflow, and tells the executor how large the runs are. `events` may
    /// be empty.
    void read(int runs, std::span<const slide::Release::Part> events, Executor& executor);

    /// The vertical depths at the start, of the whole source or of one of its polygons.
    const SparseGrid<float>& depths() const { return depths_; }
    SparseGrid<float> depths_of(const slide::Release::Part& event);

    /// `released` must outlive the result, which may take it out of the bed.
    kernels::MomentumSetting kernel_setting(const SparseGrid<float>& released, Device device);
    kernels::Momentum model_for(Setting setting) const;

    /// Throws an error with the place and the time if a run has gone wrong.
    void check(const kernels::stencil::Stencil<float>& stencil, int run,
               const std::string& name) const;

    /// Makes the error for runs that have outgrown their memory.
    InputError out_of_room() const;

    /// Warns of the runs that ran out of time or reached an edge.
    void warn_of(std::span<const Ending> endings) const;

    /// Measures the runout, if there is a path, and warns if that is too short.
    Track::Runout runout_of(const Outcome& outcome);

private:
    SparseGrid<float> vertical(SparseGrid<double>& depths, double& placed);
    void read_inflow(const slide::Release& polygons, Progress& progress);
    Workload work_for(int runs, double cells) const;

    Run* run_;
    const MomentumOptions* options_;
    Bed bed_;
    Window results_;
    std::optional<slide::Release> source_;
    std::optional<slide::Release> inflow_polygons_;
    std::vector<kernels::Discharge> hydrograph_;
    double duration_;
    std::optional<Track> track_;
    SparseGrid<float> depths_;
    Inflow inflow_;
    double inflow_area_ = 1;
    double cell_area_ = 1;
};

}  // namespace terracast::momentum
