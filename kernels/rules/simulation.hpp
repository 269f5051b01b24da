// Steps a Rule on the CPU. A patch sleeps while nothing near it changes, which alters no result.
// Nor do threads or ranks: totals are summed in a fixed order, and random numbers are hashes.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <list>

#include "kernels/rules/lattice.hpp"

namespace terracast::kernels::rules {

/// The value of Source::Kind::key.
double key_for(int seed, int member);

class Simulation {
public:
    /// Fill the given planes of lattice() next, in every row. The rule must outlive it.
    Simulation(const Rule& rule, const Domain& domain, Shares shares);

    Lattice& lattice() { return lattice_; }

    /// Sets the states for step 0. It may be called again, for another member.
    void start(double key, Progress& progress);

    /// Goes on from `step`, after start() and Lattice::scatter() of every state.
    void resume_at(int step, bool is_at_rest, Progress& progress);

    void take_step(Progress& progress);

    int step() const { return step_; }

    /// True if the last step changed nothing, and no later one can.
    bool is_at_rest() const { return is_at_rest_; }

    /// The sums of the rule's `totals` as the states are now, without nodata.
    const std::vector<double>& totals() const { return totals_; }

    /// The patches that were computed so far, by this rank.
    std::int64_t patches_computed() const { return patches_computed_; }

private:
    using Interpreters = tbb::enumerable_thread_specific<Interpreter>;

    /// Calls `use(patch, block, interpreter)` after running a program on each block of `patches`.
    template <class Use>
    void run(Interpreters& interpreters, std::span<const int> patches, Progress& progress, Use use);

    std::vector<int> patches_awake(bool all) const;

    /// Returns true if a state changed, or may in a later step.
    bool apply(const Process& process, Interpreters& interpreters, std::span<const int> patches,
               Progress& progress);
    std::vector<double> own_totals(Progress& progress);
    void agree(bool has_changed, Progress& progress);
    void rebalance(std::span<const double> seconds, Progress& progress);

    const Rule* rule_;
    Window raster_;
    Lattice lattice_;
    std::vector<int> all_planes_;
    std::list<Interpreters> interpreters_;  ///< For the start, each process, and the totals.
    double key_ = 0;
    int step_ = 0;
    std::int64_t time_ = 0;  ///< Counts processes.
    bool is_at_rest_ = false;
    std::vector<double> totals_;
    std::vector<double> totals_by_patch_;
    double busy_seconds_ = 0;  ///< Since the shares were last considered.
    std::int64_t patches_computed_ = 0;
};

}  // namespace terracast::kernels::rules
