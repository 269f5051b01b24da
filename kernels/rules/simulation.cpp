#include "kernels/rules/simulation.hpp"

#include <numeric>

#include "kernels/core/stopwatch.hpp"

namespace terracast::kernels::rules {

double key_for(int seed, int member) { return evaluate(Op::hash, seed, member, 0); }

std::string gpu_obstacle(const Rule& rule) {
    std::string obstacle = std::max(gpu_obstacle(rule.start.program), gpu_obstacle(rule.totals));
    for (const Process& each : rule.processes) {
        obstacle = std::max(obstacle, gpu_obstacle(each.program));
    }
    return obstacle;
}

Simulation::Simulation(const Rule& rule, const Domain& domain, Shares shares,
                       std::span<const Plane> givens, Device device, KernelCache& cache,
                       Progress& progress)
    : rule_(&rule),
      raster_(domain.raster),
      lattice_(rule, domain, std::move(shares), givens, device),
      all_planes_(rule.planes),
      sweeper_(device.gpu ? sweeper_on_cuda(rule, lattice_, cache, progress)
                          : sweeper_on_cpu(rule, lattice_)),
      totals_(rule.totals.results.size()) {
    std::iota(all_planes_.begin(), all_planes_.end(), 0);
}

Sweep Simulation::sweep(bool takes_all) const {
    return {
        {lattice_.shape(), raster_, lattice_.planes(), static_cast<double>(step_), key_, totals_},
        lattice_.own_patches(),
        takes_all ? 0 : time_ - std::ssize(rule_->processes),
        time_};
}

void Simulation::start(double key, Progress& progress) {
    key_ = key;
    step_ = 0;
    lattice_.restart(all_planes_, time_, progress);
    // Every rank starts all rows, so the planes that never change need not move with the shares.
    Sweep all = sweep(true);
    all.patches = {0, lattice_.patches().size()};
    sweeper_->apply(rule_->start, all, progress);
    lattice_.flip(rule_->start.targets);
    resume_at(0, false, progress);
}

void Simulation::resume_at(int step, bool is_at_rest, Progress& progress) {
    step_ = step;
    busy_seconds_ = 0;
    lattice_.restart(all_planes_, time_, progress);
    agree(!is_at_rest, progress);
}

void Simulation::take_step(Progress& progress) {
    ++step_;
    for (const Process& process : rule_->processes) {
        ++time_;
        const Stopwatch stopwatch;
        sweeper_->apply(process, sweep(process.is_restless() && !process.has_condition), progress);
        if (lattice_.shares().count() > 1) sweeper_->last_busy_time();  // It waits for a GPU.
        busy_seconds_ += stopwatch.seconds();
        lattice_.flip(process.targets);
        lattice_.share(process.targets, progress);
    }
}

void Simulation::take_steps(int most, Progress& progress) {
    const bool must_agree = !totals_.empty() || lattice_.shares().count() > 1;
    const int count = must_agree ? 1 : std::min(most, sweeper_->steps_at_a_time());
    const std::int64_t time_before = time_;
    for (int taken = 0; taken < count; ++taken) take_step(progress);

    const auto busy_sweeps =
        static_cast<int>(std::max<std::int64_t>(sweeper_->last_busy_time() - time_before, 0));
    const bool never_rests = std::ranges::any_of(rule_->processes, [](const Process& process) {
        return process.varies_in_time() && !process.has_condition;
    });
    const int busy_steps =
        never_rests ? count : divide_up(busy_sweeps, static_cast<int>(rule_->processes.size()));
    step_ -= std::max(count - busy_steps - 1, 0);  // Those after the first at rest did nothing.
    agree(busy_steps == count, progress);
    progress.poll();
}

/// Tells every rank the totals, whether any state changed, and how long each has worked.
void Simulation::agree(bool has_changed, Progress& progress) {
    const Stopwatch stopwatch;
    std::vector<double> own;
    if (!totals_.empty()) own = sweeper_->totals_by_row(sweep(false), progress);
    busy_seconds_ += stopwatch.seconds();
    own.insert(own.end(), {has_changed ? 1.0 : 0.0, busy_seconds_});
    const Shares& shares = lattice_.shares();
    const std::vector<double> all = shares.all_gather(own, progress);

    std::ranges::fill(totals_, 0);
    is_at_rest_ = true;
    std::vector<double> seconds;
    for (int rank = 0; rank < shares.count(); ++rank) {
        const auto theirs = std::span(all).subspan(rank * own.size(), own.size());
        const Span rows = shares.patches_of(rank);
        for (auto index = rows.first * totals_.size(); index < rows.end * totals_.size(); ++index) {
            totals_[index % totals_.size()] += theirs[index];
        }
        is_at_rest_ = is_at_rest_ && theirs[own.size() - 2] == 0;
        seconds.push_back(theirs.back());
    }
    // Moving rows wakes every patch, so it should be rare beside the work.
    constexpr int steps_between_moves = 16;
    constexpr double seconds_between_moves = 0.05;
    if (shares.count() > 1 && step_ % steps_between_moves == 0 &&
        std::ranges::max(seconds) > seconds_between_moves) {
        rebalance(seconds, progress);
    }
}

void Simulation::rebalance(std::span<const double> seconds, Progress& progress) {
    busy_seconds_ = 0;
    const Shares shares = lattice_.shares().balanced(seconds);
    if (shares == lattice_.shares()) return;
    lattice_.move_to(shares, rule_->states, progress);
    lattice_.restart(rule_->states, time_, progress);
}

}  // namespace terracast::kernels::rules
