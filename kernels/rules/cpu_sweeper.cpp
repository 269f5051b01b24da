#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <array>
#include <atomic>
#include <map>
#include <numeric>

#include "kernels/rules/interpreter.hpp"
#include "kernels/rules/sums.hpp"
#include "kernels/rules/sweeper.hpp"

namespace terracast::kernels::rules {

namespace {

double sum_of_known(const double* values, int count) {
    std::array<double, sum_lanes> sums{};
    int cell = 0;
    for (; cell + sum_lanes <= count; cell += sum_lanes) {
        for (int lane = 0; lane < sum_lanes; ++lane) sums[lane] += known(values[cell + lane]);
    }
    for (; cell < count; ++cell) sums[0] += known(values[cell]);
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

class CpuSweeper : public Sweeper {
public:
    CpuSweeper(const Rule& rule, Lattice& lattice)
        : totals_(&rule.totals),
          lattice_(&lattice),
          totals_by_patch_(rule.totals.results.size() * lattice.patches().size()) {}

    void apply(const Process& process, const Sweep& sweep, Progress& progress) override {
        const bool varies = process.varies_in_time();
        const bool stays_awake_if_active = process.has_condition && process.is_restless();
        const auto store = [&](int patch, Block block, const Interpreter& done) {
            const auto note = [&](bool keeps_busy) {
                lattice_->note_change(patch, sweep.time);
                if (keeps_busy && last_busy_time_ != sweep.time) last_busy_time_ = sweep.time;
            };
            for (std::size_t index = 0; const int target : process.targets) {
                const double* const before = lattice_->plane(target).at(block.first, block.layer);
                double* const to = lattice_->next(target).at(block.first, block.layer);
                if (store_changes(done.result(index++), before, to, block.count)) {
                    note(to != before);
                }
            }
            if (!stays_awake_if_active) return;
            const std::span active(done.result(process.targets.size()), block.count);
            if (std::ranges::find(active, 1.0) != active.end()) note(varies);
        };
        const std::vector<int> awake = patches_awake(sweep);
        run(process.program, sweep.bindings, awake, progress, store);
        patches_computed_ += std::ssize(awake);
    }

    std::int64_t last_busy_time() override { return last_busy_time_; }

    std::vector<double> totals_by_row(const Sweep& sweep, Progress& progress) override {
        const std::size_t count = totals_->results.size();
        const std::vector<int> awake = patches_awake(sweep);
        for (const int patch : awake) std::fill_n(&totals_by_patch_[patch * count], count, 0);
        run(*totals_, sweep.bindings, awake, progress,
            [&](int patch, Block block, const Interpreter& done) {
                for (std::size_t index = 0; index < count; ++index) {
                    totals_by_patch_[patch * count + index] +=
                        sum_of_known(done.result(index), block.count);
                }
            });
        const int per_row = lattice_->patches().per_row();
        std::vector<double> by_row(totals_by_patch_.size() / per_row);
        for (int patch = sweep.patches.first; patch < sweep.patches.end; ++patch) {
            for (std::size_t index = 0; index < count; ++index) {
                by_row[patch / per_row * count + index] += totals_by_patch_[patch * count + index];
            }
        }
        return by_row;
    }

    std::int64_t patches_computed() const override { return patches_computed_; }

private:
    using Interpreters = tbb::enumerable_thread_specific<Interpreter>;

    std::vector<int> patches_awake(const Sweep& sweep) const {
        std::vector<int> awake;
        for (int patch = sweep.patches.first; patch < sweep.patches.end; ++patch) {
            if (sweep.since <= 0 || lattice_->has_changed_near(patch, sweep.since)) {
                awake.push_back(patch);
            }
        }
        return awake;
    }

    /// Calls `use(patch, block, interpreter)` after running a program on each block of `patches`.
    template <class Use>
    void run(const Program& program, const Bindings& bindings, std::span<const int> patches,
             Progress& progress, Use use) {
        Interpreters& interpreters =
            interpreters_.try_emplace(&program, [&program] { return Interpreter(program); })
                .first->second;
        tbb::parallel_for(std::size_t{0}, patches.size(), [&](std::size_t index) {
            Interpreter& interpreter = interpreters.local();
            const Window cells = bindings.patches()[patches[index]];
            for (int layer = 0; layer < bindings.shape.layers; ++layer) {
                for (int row = cells.row; row < cells.end_row(); ++row) {
                    const Block block{{cells.col, row}, layer, cells.cols};
                    interpreter.run(bindings, block, progress);
                    use(patches[index], block, interpreter);
                }
                progress.poll();
            }
        });
    }

    const Program* totals_;
    Lattice* lattice_;
    std::map<const Program*, Interpreters> interpreters_;
    std::vector<double> totals_by_patch_;
    std::atomic<std::int64_t> last_busy_time_ = 0;
    std::int64_t patches_computed_ = 0;
};

}  // namespace

std::unique_ptr<Sweeper> sweeper_on_cpu(const Rule& rule, Lattice& lattice) {
    return std::make_unique<CpuSweeper>(rule, lattice);
}

}  // namespace terracast::kernels::rules
