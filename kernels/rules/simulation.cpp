#include "kernels/rules/simulation.hpp"

#include <tbb/parallel_for.h>

#include <array>
#include <atomic>
#include <cmath>
#include <numeric>

#include "kernels/core/stopwatch.hpp"

namespace terracast::kernels::rules {

namespace {

/// Eight sums side by side vectorise, and give the same bits on every CPU.
double sum_of_known(const double* values, int count) {
    std::array<double, 8> sums{};
    const auto known = [&](int cell) { return std::isnan(values[cell]) ? 0.0 : values[cell]; };
    int cell = 0;
    for (; cell + 8 <= count; cell += 8) {
        for (int lane = 0; lane < 8; ++lane) sums[lane] += known(cell + lane);
    }
    for (; cell < count; ++cell) sums[0] += known(cell);
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

double key_for(int seed, int member) { return evaluate(Op::hash, seed, member, 0); }

Simulation::Simulation(const Rule& rule, const Domain& domain, Shares shares)
    : rule_(&rule),
      raster_(domain.raster),
      lattice_(rule, domain, std::move(shares)),
      all_planes_(rule.planes),
      totals_(rule.totals.results.size()),
      totals_by_patch_(totals_.size() * lattice_.patches().size()) {
    std::iota(all_planes_.begin(), all_planes_.end(), 0);
    const auto add = [&](const Program& program) {
        interpreters_.emplace_back([&program] { return Interpreter(program); });
    };
    add(rule.start.program);
    for (const Process& process : rule.processes) add(process.program);
    add(rule.totals);
}

template <class Use>
void Simulation::run(Interpreters& interpreters, std::span<const int> patches, Progress& progress,
                     Use use) {
    const Stopwatch stopwatch;
    std::vector<const double*> planes(rule_->planes);
    for (const int index : all_planes_) planes[index] = lattice_.plane(index).data();
    const Bindings bindings{lattice_.shape(),           raster_, planes,
                            static_cast<double>(step_), key_,    totals_};
    tbb::parallel_for(std::size_t{0}, patches.size(), [&](std::size_t index) {
        Interpreter& interpreter = interpreters.local();
        const Window cells = lattice_.patches()[patches[index]];
        for (int layer = 0; layer < bindings.shape.layers; ++layer) {
            for (int row = cells.row; row < cells.end_row(); ++row) {
                const Block block{{cells.col, row}, layer, cells.cols};
                interpreter.run(bindings, block, progress);
                use(patches[index], block, interpreter);
            }
            progress.poll();
        }
    });
    busy_seconds_ += stopwatch.seconds();
}

std::vector<int> Simulation::patches_awake(bool all) const {
    std::vector<int> awake;
    const std::int64_t since = time_ - std::ssize(rule_->processes);
    const Span own = lattice_.own_patches();
    for (int patch = own.first; patch < own.end; ++patch) {
        if (all || lattice_.has_changed_near(patch, since)) awake.push_back(patch);
    }
    return awake;
}

bool Simulation::apply(const Process& process, Interpreters& interpreters,
                       std::span<const int> patches, Progress& progress) {
    const bool varies = process.varies_in_time();
    const bool stays_awake_if_active = process.has_condition && process.is_restless();
    std::atomic<bool> goes_on = varies && !process.has_condition;
    run(interpreters, patches, progress, [&](int patch, Block block, const Interpreter& done) {
        const auto note = [&](bool lasts) {
            lattice_.note_change(patch, time_);
            if (lasts && !goes_on) goes_on = true;
        };
        for (std::size_t index = 0; index < process.targets.size(); ++index) {
            const double* const before =
                lattice_.plane(process.targets[index]).at(block.first, block.layer);
            double* const to = lattice_.next(process.targets[index]).at(block.first, block.layer);
            if (store_changes(done.result(index), before, to, block.count)) note(to != before);
        }
        if (!stays_awake_if_active) return;
        const std::span active(done.result(process.targets.size()), block.count);
        if (std::ranges::find(active, 1.0) != active.end()) note(varies);
    });
    lattice_.flip(process.targets);
    patches_computed_ += std::ssize(patches);
    return goes_on;
}

void Simulation::start(double key, Progress& progress) {
    key_ = key;
    step_ = 0;
    lattice_.restart(all_planes_, time_, progress);
    // Every rank starts all rows, so the planes that never change need not move with the shares.
    std::vector<int> patches(lattice_.patches().size());
    std::iota(patches.begin(), patches.end(), 0);
    apply(rule_->start, interpreters_.front(), patches, progress);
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
    bool has_changed = false;
    auto interpreters = interpreters_.begin();
    for (const Process& process : rule_->processes) {
        ++time_;
        const std::vector<int> awake =
            patches_awake(process.is_restless() && !process.has_condition);
        has_changed = apply(process, *++interpreters, awake, progress) || has_changed;
        lattice_.share(process.targets, progress);
    }
    agree(has_changed, progress);
    progress.poll();
}

/// Returns the totals of each row of patches, with zeros for those of other ranks.
std::vector<double> Simulation::own_totals(Progress& progress) {
    const std::size_t count = totals_.size();
    const int per_row = lattice_.patches().per_row();
    std::vector<double> by_row(totals_by_patch_.size() / per_row);
    if (count == 0) return by_row;
    const std::vector<int> awake = patches_awake(false);
    for (const int patch : awake) std::fill_n(&totals_by_patch_[patch * count], count, 0);
    run(interpreters_.back(), awake, progress,
        [&](int patch, Block block, const Interpreter& done) {
            for (std::size_t index = 0; index < count; ++index) {
                totals_by_patch_[patch * count + index] +=
                    sum_of_known(done.result(index), block.count);
            }
        });
    const Span own = lattice_.own_patches();
    for (int patch = own.first; patch < own.end; ++patch) {
        for (std::size_t index = 0; index < count; ++index) {
            by_row[patch / per_row * count + index] += totals_by_patch_[patch * count + index];
        }
    }
    return by_row;
}

/// Tells every rank the totals, whether any state changed, and how long each has worked.
void Simulation::agree(bool has_changed, Progress& progress) {
    std::vector<double> own = own_totals(progress);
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
