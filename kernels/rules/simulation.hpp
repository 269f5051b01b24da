// Steps a Rule. A patch sleeps while nothing near it changes, which alters no result. Nor do
// threads, ranks or back ends: totals are summed in a fixed order, and random numbers are hashes.
#pragma once

#include "kernels/rules/sweeper.hpp"

namespace terracast::kernels::rules {

/// The value of Source::Kind::key.
double key_for(int seed, int member);

/// Returns what keeps a rule off a GPU, or nothing.
std::string gpu_obstacle(const Rule& rule);

class Simulation {
public:
    /// The rule must outlive it. `givens` are as for Lattice.
    Simulation(const Rule& rule, const Domain& domain, Shares shares, std::span<const Plane> givens,
               Device device, KernelCache& cache, Progress& progress);

    Lattice& lattice() { return lattice_; }

    /// Sets the states for step 0. It may be called again, for another member.
    void start(double key, Progress& progress);

    /// Goes on from `step`, after start() and Lattice::scatter() of every state.
    void resume_at(int step, bool is_at_rest, Progress& progress);

    /// Takes at least one step and at most `most`, but none after one that ends at rest.
    void take_steps(int most, Progress& progress);

    int step() const { return step_; }

    /// True if the last step changed nothing, and no later one can.
    bool is_at_rest() const { return is_at_rest_; }

    /// The sums of the rule's `totals` as the states are now, without nodata.
    const std::vector<double>& totals() const { return totals_; }

    /// The patches that were computed so far, by this rank.
    std::int64_t patches_computed() const { return sweeper_->patches_computed(); }

private:
    /// Over this rank's patches, of which some may sleep unless `takes_all`.
    Sweep sweep(bool takes_all) const;
    void take_step(Progress& progress);
    void agree(bool has_changed, Progress& progress);
    void rebalance(std::span<const double> seconds, Progress& progress);

    const Rule* rule_;
    Window raster_;
    Lattice lattice_;
    std::vector<int> all_planes_;
    std::unique_ptr<Sweeper> sweeper_;
    double key_ = 0;
    int step_ = 0;
    std::int64_t time_ = 0;  ///< Counts processes.
    bool is_at_rest_ = false;
    std::vector<double> totals_;
    double busy_seconds_ = 0;  ///< Since the shares were last considered.
};

}  // namespace terracast::kernels::rules
