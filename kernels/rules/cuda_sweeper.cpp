// Launches go to the thread's own stream, so they need no wait before the lattice's copies. A step
// of a small lattice lasts microseconds, so the host asks how things stand only after many.
#include <map>

#include "kernels/core/mirror.hpp"
#include "kernels/rules/cuda.hpp"
#include "kernels/rules/sweeper.hpp"

namespace terracast::kernels::rules {

namespace {

std::vector<Use> uses_in(const Process& process, const Rule& rule) {
    std::vector<Use> uses;
    for (const int target : process.targets) {
        const bool is_state = std::ranges::count(rule.states, target) > 0;
        uses.push_back(is_state ? Use::store_state : Use::store_and_wake);
    }
    if (process.has_condition) uses.push_back(Use::ignore);
    if (process.has_condition && process.is_restless()) {
        uses.back() = process.varies_in_time() ? Use::stay_busy_if_one : Use::wake_if_one;
    }
    return uses;
}

class CudaSweeper : public Sweeper {
public:
    CudaSweeper(const Rule& rule, Lattice& lattice, KernelCache& cache, Progress& progress)
        : rule_(&rule), lattice_(&lattice), busy_(filled(1, 0)) {
        compile(cache, progress);
        const std::size_t totals = rule.totals.results.size();
        if (totals == 0) return;
        const Tiling patches = lattice.patches();
        summed_ = filled(totals * lattice.shape().size(), nodata);
        summed_changes_ = filled(patches.size(), -1);
        sums_ = {.shape = lattice.shape(),
                 .totals = static_cast<int>(totals),
                 .planes = summed_,
                 .changes = summed_changes_,
                 .by_patch = filled(totals * patches.size(), 0),
                 .by_row = filled(totals * patches.size() / patches.per_row(), 0)};
    }

    void apply(const Process& process, const Sweep& sweep, Progress& progress) override {
        std::vector<Target> targets(process.program.results.size());
        for (auto target = targets.begin(); const int plane : process.targets) {
            *target++ = {lattice_->plane(plane).first_cell(), lattice_->next(plane).first_cell()};
        }
        run(process.program, sweep, targets, lattice_->changes().data, progress);
    }

    std::int64_t last_busy_time() override {
        double time = 0;
        cuda::copy(&time, busy_, sizeof(time));
        queued_launches_ = 0;
        return static_cast<std::int64_t>(time);
    }

    std::vector<double> totals_by_row(const Sweep& sweep, Progress& progress) override {
        const PlaneShape& shape = lattice_->shape();
        std::vector<Target> targets;
        for (int index = 0; index < sums_.totals; ++index) {
            double* const first = summed_ + index * shape.size() +
                                  shape.index_of({shape.cells.col, shape.cells.row}, 0);
            targets.push_back({first, first});
        }
        run(rule_->totals, sweep, targets, summed_changes_, progress);

        sums_.patches = sweep.patches;
        sums_.time = static_cast<double>(sweep.time);
        const int results = sums_.totals * lattice_->changes().rows;
        constexpr int threads = 32;
        sum_patches_.launch(sweep.patches.size(), {sum_lanes, patch_rows}, stream_, sums_);
        sum_rows_.launch(divide_up(results, threads), {threads}, stream_, sums_);
        std::vector<double> by_row(results);
        cuda::copy(by_row.data(), sums_.by_row, sizeof(double) * by_row.size());
        return by_row;
    }

    int steps_at_a_time() const override {
        double launches = 0;
        for (const Process& process : rule_->processes) {
            launches += 1.0 * lattice_->patches().size() * lattice_->shape().layers /
                        programs_.at(&process.program).blocks_per_launch();
        }
        return static_cast<int>(std::clamp(1 / launches, 1.0, 128.0));
    }

private:
    double* filled(std::size_t count, double value) {
        const Device device = lattice_->device();
        storage_.push_back(allocate_on(device, sizeof(double) * count));
        const std::span values(static_cast<double*>(storage_.back().get()), count);
        fill_with(device, values, value);
        return values.data();
    }

    void compile(KernelCache& cache, Progress& progress) {
        std::vector<std::pair<const Program*, std::vector<Use>>> all{
            {&rule_->start.program, uses_in(rule_->start, *rule_)}};
        for (const Process& process : rule_->processes) {
            all.emplace_back(&process.program, uses_in(process, *rule_));
        }
        if (const std::size_t totals = rule_->totals.results.size(); totals > 0) {
            all.emplace_back(&rule_->totals, std::vector(totals, Use::store_and_wake));
        }
        for (const auto& [program, uses] : all) cache.prepare(*program, uses, lattice_->device());
        for (const auto& [program, uses] : all) {
            programs_.try_emplace(program, *program, cache.kernel_for(*program, progress));
        }
    }

    void run(const Program& program, const Sweep& sweep, std::span<const Target> targets,
             double* woken, Progress& progress) {
        const PlaneShape& shape = lattice_->shape();
        CudaProgram& compiled = programs_.at(&program);
        compiled.bind(sweep.bindings, targets,
                      {.nearby = lattice_->patches_in_reach(),
                       .changes = sweep.since > 0 ? lattice_->changes().data : nullptr,
                       .since = static_cast<double>(sweep.since),
                       .woken = woken,
                       .busy = busy_,
                       .time = static_cast<double>(sweep.time),
                       .result_stride = std::int64_t{sizeof(double)} * shape.stride()});
        const int end = sweep.patches.end * shape.layers;
        for (int first = sweep.patches.first * shape.layers; first < end;) {
            const int count = std::min(compiled.blocks_per_launch(), end - first);
            compiled.launch(first, count, stream_);
            first += count;
            queued_launches_ += 1.0 * count / compiled.blocks_per_launch();
            if (queued_launches_ < 1) continue;
            stream_.wait();
            queued_launches_ = 0;
            progress.poll();
        }
    }

    const Rule* rule_;
    Lattice* lattice_;
    std::map<const Program*, CudaProgram> programs_;
    SumKernel sum_patches_{{&rules_fatbin, "sum_patches"}};
    SumKernel sum_rows_{{&rules_fatbin, "sum_rows"}};
    std::vector<std::shared_ptr<void>> storage_;
    double* busy_;
    double* summed_ = nullptr;  ///< A plane for each total.
    double* summed_changes_ = nullptr;
    SumTask sums_;
    double queued_launches_ = 0;  ///< Of full size, since the host last waited.
    cuda::Stream stream_ = cuda::Stream::of_this_thread();
};

}  // namespace

std::unique_ptr<Sweeper> sweeper_on_cuda(const Rule& rule, Lattice& lattice, KernelCache& cache,
                                         Progress& progress) {
    return std::make_unique<CudaSweeper>(rule, lattice, cache, progress);
}

}  // namespace terracast::kernels::rules
