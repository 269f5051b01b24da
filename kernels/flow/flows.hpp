// Runs of SciddicaT on one terrain.
#pragma once

#include <functional>

#include "kernels/automaton/strips.hpp"
#include "kernels/flow/sciddica.hpp"

namespace terracast::kernels {

/// A view of one run's current state.
class Flow {
public:
    Flow(const Automaton<Sciddica>& automaton, int run)
        : automaton_(&automaton), run_(run), reached_(automaton.woken_cells(run)) {}

    /// The window that the flow may have reached. All other cells have always been dry.
    Window reached() const { return reached_; }

    /// Returns a substate's values on reached().
    Grid<double> values(Sciddica::Substate substate) const {
        return automaton_->values(run_, substate, reached_);
    }
    double sum(Sciddica::Substate substate) const {
        return automaton_->reduce(run_, substate, reached_);
    }

    /// The first step in which nothing moved, if there has been one.
    std::optional<int> rest() const { return automaton_->rest_of(run_); }

private:
    const Automaton<Sciddica>* automaton_;
    int run_;
    Window reached_;
};

/// The input grids, mirrored on a device. The FlowGround's grids must outlive this object.
class DeviceFlowGround {
public:
    DeviceFlowGround(const FlowGround& ground, Device device)
        : surface_(device, ground.surface),
          source_(device, ground.source),
          least_drop_(device, ground.least_drop) {}

    Sciddica model_for(const FlowRule& rule) const {
        return {{surface_.view(), source_.view(), least_drop_.view()}, rule};
    }

private:
    Mirror<const double> surface_;
    Mirror<const double> source_;
    Mirror<const double> least_drop_;
};

/// One run, split by strips among the ranks, if there are several.
class SharedFlow : public Strips<Sciddica> {
public:
    SharedFlow(const FlowGround& ground, const StripAssignment& assignment, Device device)
        : Strips(assignment, device),
          bed_({held_rows(ground.surface), held_rows(ground.source), held_rows(ground.least_drop)},
               device) {}

    void start(const FlowRule& rule, Progress& progress) {
        Strips::start(bed_.model_for(rule), progress);
    }

private:
    DeviceFlowGround bed_;
};

class Flows {
public:
    /// Allocates a batch of up to `most_at_once` runs. The ground's grids must outlive this object.
    Flows(const FlowGround& ground, int most_at_once, Device device);

    /// Returns how many runs to take at once: enough to keep the device busy, within 1 GB of RAM or
    /// 2 GB of GPU memory, and at least one.
    static int batch_size(Window cells, int runs, Device device);
    static std::size_t bytes_per_run(Window cells, Device device) {
        return Automaton<Sciddica>::bytes_per_run(cells.cols, cells.rows, device);
    }

    void start(std::span<const FlowRule> rules, Progress& progress);
    void advance_to(int step, Progress& progress) { automaton_.advance_to(step, progress); }
    Flow operator[](int run) const { return {automaton_, run}; }

private:
    DeviceFlowGround bed_;
    Automaton<Sciddica> automaton_;
};

/// Runs each rule to rest or to `steps`, and shows the runs to `take` in their order. Progress
/// counts `steps` for each.
void for_each_flow(const FlowGround& ground, std::span<const FlowRule> rules, int steps,
                   Device device, Progress& progress, const std::function<void(const Flow&)>& take);

}  // namespace terracast::kernels
