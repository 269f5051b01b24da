// The members of an ensemble, one after another, with what is kept of each. Steps count through all
// members, so that a checkpoint can fall anywhere. Only rank 0 gets grids.
#pragma once

#include <functional>
#include <optional>

#include "kernels/core/saved_state.hpp"
#include "kernels/rules/simulation.hpp"

namespace terracast::kernels::rules {

class Ensemble {
public:
    struct Settings {
        int members = 1;
        int steps = 1;
        int seed = 0;
        bool with_mean = false;
        bool with_history = false;
        int snapshot_every = 0;  ///< Steps, or 0 for no snapshots. The last step has one too.
    };

    /// Receives a frame of the first member's first state.
    using Snapshot = std::function<void(int frame, const Grid<double>&)>;

    Ensemble(const Rule& rule, Simulation& simulation, Settings settings, Snapshot snapshot = {})
        : rule_(&rule),
          simulation_(&simulation),
          settings_(settings),
          snapshot_(std::move(snapshot)) {}

    int step() const { return step_; }

    /// Gives nothing: a member that rests is skipped to its end, but the next may not rest.
    static std::optional<int> rest() { return std::nullopt; }

    /// Progress counts the steps, taken or not.
    void advance_to(int step, Progress& progress);

    SavedState save(Progress& progress);

    /// Snapshots are not saved, so the first member's steps are taken again if they are wanted.
    void restore(const SavedState& saved, Progress& progress);

    // The rest are for after the last step. The grids are each state's layers in turn.

    std::span<Grid<double>> first_member() { return first_; }

    /// A cell is nodata if it is in any member.
    std::vector<Grid<double>> take_mean();

    /// The step in which the first member came to rest, or 0.
    int first_rest() const { return first_rest_; }

    /// For each step that was taken and for step 0: the member from 1, the step, and the totals.
    const std::vector<double>& history() const { return history_; }

private:
    int member() const { return step_ / settings_.steps; }
    int steps_to_next_note(int taken) const;
    void start_member(Progress& progress);
    void note_step(int step, Progress& progress);
    void end_member(Progress& progress);
    std::vector<Grid<double>> states(Progress& progress);

    const Rule* rule_;
    Simulation* simulation_;
    Settings settings_;
    Snapshot snapshot_;
    int step_ = 0;
    int first_rest_ = 0;
    std::vector<Grid<double>> first_;
    std::vector<Grid<double>> sums_;
    std::vector<double> history_;
};

}  // namespace terracast::kernels::rules
