// The loops of step_on_cpu(). Each run has its own lists of awake tiles. In a batch of several, a
// run stays on one thread while it has few awake tiles.
#if defined(TERRACAST_AUTOMATON_STEP_CPU_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_AUTOMATON_STEP_CPU_INL
#undef TERRACAST_AUTOMATON_STEP_CPU_INL
#else
#define TERRACAST_AUTOMATON_STEP_CPU_INL
#endif

#include <tbb/parallel_for.h>

#include <utility>
#include <vector>

#include "kernels/automaton/cell_view-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

template <class Process, class Model>
void apply_to_tiles(const Lattice& shared, const Model& settings, std::span<const TileOfRun> tiles,
                    int step, TileCells* changes) {
    // Local copies, so that the compiler knows that no store aliases them.
    const Lattice lattice = shared;
    const Model model = settings;
    for (const auto [tile, run] : tiles) {
        TileCells changed = 0;
        for (int bit = 0; bit < tile_cols * tile_rows; bit += double_count) {
            const Cell cell{tile.col * tile_cols + bit % tile_cols,
                            tile.row * tile_rows + bit / tile_cols};
            changed |= bits_of(CellView<Model>(lattice, run, cell, step)
                                   .template apply_process<Process>(model))
                       << bit;
        }
        *changes++ |= changed;
    }
}

template <class Model>
class RunOnCpu {
    static_assert(has_sound_processes<Model, typename Model::Processes>);

public:
    RunOnCpu(const Lattice& lattice, const Model& model, int run, bool is_alone)
        : lattice_(lattice), model_(model), run_(run), is_alone_(is_alone) {}

    void start(Progress& progress) {
        const Window all = lattice_.all_tiles;
        constexpr int rows_at_once = 64;
        for (int first = all.row; first < all.end_row(); first += rows_at_once) {
            std::vector<TileOfRun> band;
            for (int row = first; row < std::min(first + rows_at_once, all.end_row()); ++row) {
                for (int col = all.col; col < all.end_col(); ++col) {
                    band.push_back({{col, row}, run_});
                }
            }
            take(band, 0, std::tuple<Start>());
            progress.poll();
        }
    }

    /// Takes one step. Returns false if the run is at rest.
    bool step(int step) {
        const std::span<const TileOfRun> awake(list_for(step), count_for(step));
        count_for(step + 1) = 0;
        take(awake, step, typename Model::Processes());
        return !awake.empty();
    }

private:
    TileOfRun* list_for(int step) const {
        return lattice_.list_for(step) + run_ * lattice_.tiles.size();
    }
    int& count_for(int step) const { return lattice_.count_on_cpu(run_, step); }

    template <class... Processes>
    void take(std::span<const TileOfRun> tiles, int step, std::tuple<Processes...> /*order*/) {
        changes_.assign(tiles.size(), 0);
        (apply_everywhere<Processes>(tiles, step), ...);

        wake_near(tiles, step);
    }

    void wake_near(std::span<const TileOfRun> tiles, int step) {
        const Lattice lattice = lattice_;  // A copy, which no store below can change.
        TileOfRun* const next = list_for(step + 1);
        int count = count_for(step + 1);
        bool has_changed = false;
        for (std::size_t index = 0; index < tiles.size(); ++index) {
            if (changes_[index] == 0) continue;
            const auto [own, run] = tiles[index];
            has_changed = has_changed || lattice.watched.contains(own);
            const Window near = tiles_near<reach_of<Model>>(own, changes_[index], lattice.tiles);
            for (int row = near.row; row < near.end_row(); ++row) {
                for (int col = near.col; col < near.end_col(); ++col) {
                    const TileOfRun tile{{col, row}, run};
                    if (std::exchange(lattice.stamp_of(tile), step + 1) <= step) {
                        next[count++] = tile;
                    }
                }
            }
        }
        count_for(step + 1) = count;
        if (has_changed) lattice.last_change[run_] = step;
    }

    template <class Process>
    void apply_everywhere(std::span<const TileOfRun> tiles, int step) {
        using Part = tbb::blocked_range<std::size_t>;
        const auto some = [&](const Part& part) {
            apply_to_tiles<Process>(lattice_, model_, tiles.subspan(part.begin(), part.size()),
                                    step, changes_.data() + part.begin());
        };
        // Below `grain` tiles, handing work to other threads costs more than it saves. A lone
        // run can give idle threads smaller shares, if each gets the same share every step and
        // so has it cached.
        constexpr std::size_t grain = 256;
        constexpr std::size_t fixed_grain = 16;
        if (tiles.size() >= 2 * grain) {
            tbb::parallel_for(Part(0, tiles.size(), grain), some);
        } else if (is_alone_ && tiles.size() >= 2 * fixed_grain) {
            tbb::parallel_for(Part(0, tiles.size(), fixed_grain), some, tbb::static_partitioner());
        } else {
            some({0, tiles.size()});
        }
    }

    const Lattice& lattice_;
    const Model& model_;
    int run_;
    bool is_alone_;
    std::vector<TileCells> changes_;
};

template <class Model>
void step_run(const Lattice& lattice, std::span<const Model> runs, int run, Steps steps,
              Progress& progress) {
    RunOnCpu<Model> one(lattice, runs[run], run, runs.size() == 1);
    if (steps.first == 0) one.start(progress);
    for (int step = std::max(steps.first, 1); step <= steps.last && one.step(step); ++step) {
        progress.poll();
    }
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
template <class Model>
void terracast::kernels::step_on_cpu(const Lattice& lattice, std::span<const Model> runs,
                                     Steps steps, Progress& progress) {
    tbb::parallel_for(0, static_cast<int>(runs.size()), [&](int run) {
        HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(step_run<Model>)(lattice, runs, run, steps, progress);
    });
}
#endif
#endif
