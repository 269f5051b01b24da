#include "kernels/focal/cuda.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "kernels/core/mirror.hpp"

namespace terracast::kernels {

namespace focal_cuda {
namespace {

/// A tile goes block by block, so that the working memory does not grow with it.
constexpr int block_side = 16 * patch_side;
constexpr std::size_t order_bytes = 300'000'000;
constexpr int longest_reach_for_order = 128;

bool asks_for(const Focal& focal, std::initializer_list<Statistic> any) {
    return std::ranges::find_first_of(focal.statistics, any) != focal.statistics.end();
}

bool needs_order(const Focal& focal) {
    using enum Statistic;
    return asks_for(focal, {median, percentile, majority, minority, variety});
}

using Grids = std::vector<double* Moments::*>;

/// The grids of a table, for all that is wanted but the squares.
Grids folds_for(const Focal& focal) {
    using enum Statistic;
    Grids grids;
    if (asks_for(focal, {mean, sum, count, min, max, range, Statistic::std})) {
        grids.push_back(&Moments::counts);
    }
    if (asks_for(focal, {mean, sum, Statistic::std})) grids.push_back(&Moments::sums);
    if (asks_for(focal, {min, range})) grids.push_back(&Moments::lows);
    if (asks_for(focal, {max, range})) grids.push_back(&Moments::highs);
    if (focal.holes == Holes::spread) grids.push_back(&Moments::holes);
    return grids;
}

/// The most doubles in one table. There are two, and the totals take no more.
std::size_t table_size(const Focal& focal, Window held) {
    const std::size_t folds = folds_for(focal).size();
    return held.size() *
           (asks_for(focal, {Statistic::std}) ? std::max<std::size_t>(folds + 1, 4) : folds);
}

Moments laid_out(double* memory, Window cells, const Grids& grids) {
    Moments moments{cells};
    for (const auto grid : grids) moments.*grid = std::exchange(memory, memory + cells.size());
    return moments;
}

struct Block {
    Window cells;
    Window held;
    Span patches;
};

/// A tile's regions, cut into blocks and patches.
struct Layout {
    explicit Layout(const FocalTile& input) {
        const Tiling all{input.tile, block_side, block_side};
        for (int index = 0; index < all.size(); ++index) add_block(all[index], input.regions);
    }

    void add_block(Window cells, std::span<const FocalRegion> regions) {
        const Tiling tiling{cells, patch_side, patch_side};
        std::vector<std::vector<FocalRegion>> by_patch(tiling.size());
        for (const FocalRegion& region : regions) {
            const Window common = overlap(region.cells, cells);
            if (common.empty()) continue;
            const int last = tiling.index_of({common.end_col() - 1, common.end_row() - 1});
            for (int index = tiling.index_of({common.col, common.row}); index <= last; ++index) {
                const Window part = overlap(common, tiling[index]);
                if (!part.empty()) by_patch[index].push_back({part, region.window});
            }
        }
        Block block{cells, cells, {size_of(patches), size_of(patches) + tiling.size()}};
        for (int index = 0; index < tiling.size(); ++index) {
            Patch patch{tiling[index],
                        {size_of(pieces), size_of(pieces) + size_of(by_patch[index])}};
            for (const auto& [part, window] : by_patch[index]) {
                const auto [own_runs, reach] = entry_for(*window);
                pieces.push_back({part, own_runs});
                patch.held = enclosing(patch.held, part.grown(reach));
            }
            patches.push_back(patch);
            block.held = enclosing(block.held, patch.held);
        }
        blocks.push_back(block);
    }

    std::pair<Span, Cell> entry_for(const FocalWindow& window) {
        const auto [entry, is_new] = windows.try_emplace(&window);
        if (is_new) {
            entry->second = {{size_of(runs), size_of(runs) + size_of(window.runs)}, window.reach()};
            runs.insert(runs.end(), window.runs.begin(), window.runs.end());
            most_runs = std::max(most_runs, size_of(window.runs));
            for (const Window run : window.runs) longest_run = std::max(longest_run, run.cols);
        }
        return entry->second;
    }

    template <class T>
    static int size_of(const std::vector<T>& list) {
        return static_cast<int>(list.size());
    }

    std::vector<Block> blocks;
    std::vector<Patch> patches;
    std::vector<Piece> pieces;
    std::vector<Window> runs;
    std::map<const FocalWindow*, std::pair<Span, Cell>> windows;  ///< Their runs and reach.
    int most_runs = 1;
    int longest_run = 1;
};

int blocks_for(Window cells) { return divide_up(static_cast<int>(cells.size()), threads); }

void find_order_statistics(const Task& task, const Layout& layout, Device device,
                           Progress& progress) {
    std::int64_t most_cells = 0;
    for (const Patch& patch : layout.patches) most_cells = std::max(most_cells, patch.held.size());
    OrderScratch scratch{divide_up(static_cast<int>(most_cells), warp_size)};
    const std::size_t cells = scratch.cells();
    const std::size_t groups = std::size_t{warps} * scratch.groups;
    const std::size_t each = (sizeof(double) + sizeof(int) * (1 + warps)) * cells +
                             (sizeof(int) + sizeof(ClassGroup)) * groups;
    const OrderKernel kernel({&focal_order_fatbin, "order_statistics"});
    const int patches = Layout::size_of(layout.patches);
    const int batch =
        std::min({patches, kernel.blocks_that_fit(threads), static_cast<int>(order_bytes / each)});

    const std::shared_ptr<void> storage = allocate_on(device, each * batch);
    clear_on(device, storage.get(), each * batch);
    auto* next = static_cast<std::byte*>(storage.get());
    const auto take = [&]<class T>(T*& list, std::size_t count) {
        list = reinterpret_cast<T*>(std::exchange(next, next + sizeof(T) * count * batch));
    };
    take(scratch.values, cells);
    take(scratch.classes, cells);
    take(scratch.counts, warps * cells);
    take(scratch.class_groups, groups);
    take(scratch.group_counts, groups);

    const cuda::Stream stream = cuda::Stream::of_this_thread();
    const std::int64_t units = task.results.tile.size();
    for (int first = 0; first < patches; first += batch) {
        const int count = std::min(batch, patches - first);
        kernel.launch(count, {threads}, stream, task, scratch, first);
        stream.wait();
        progress.advance(units * (first + count) / patches - units * first / patches);
    }
}

/// Adds each level of a block's tables to its totals.
void fold_levels(const Task& task, const Layout& layout, const Block& block, Moments table,
                 Moments next, const Moments& totals, Progress& progress) {
    // Keeps a launch well under a second where double precision is slow.
    const int batch = divide_up(5000 * cuda::multiprocessors(), layout.most_runs);
    const cuda::Stream stream = cuda::Stream::of_this_thread();
    const RunsKernel add_runs({&focal_moments_fatbin, "add_runs"});
    const LevelKernel next_level({&focal_moments_fatbin, "next_level"});
    CellsKernel({&focal_moments_fatbin, "first_level"})
        .launch(blocks_for(table.cells), {threads}, stream, task, table);
    for (int length = 1;; length *= 2) {
        for (int first = block.patches.first; first < block.patches.end; first += batch) {
            add_runs.launch(std::min(batch, block.patches.end - first), {threads}, stream, task,
                            table, totals, length, first);
            stream.wait();
            progress.poll();
        }
        if (2 * length > layout.longest_run) return;
        next_level.launch(blocks_for(table.cells), {threads}, stream, table, next, length);
        std::swap(table, next);
    }
}

void find_moments(const Focal& focal, const Task& task, const Layout& layout, Device device,
                  Progress& progress) {
    std::size_t size = 1;
    for (const Block& block : layout.blocks) size = std::max(size, table_size(focal, block.held));
    const std::shared_ptr<void> storage = allocate_on(device, 3 * sizeof(double) * size);
    auto* const memory = static_cast<double*>(storage.get());
    const Grids folds = folds_for(focal);
    const bool with_squares = task.results.wants(Statistic::std);
    Grids in_totals = folds;
    if (with_squares) in_totals.push_back(&Moments::squares);

    const cuda::Stream stream = cuda::Stream::of_this_thread();
    for (const Block& block : layout.blocks) {
        const Moments totals = laid_out(memory, block.cells, in_totals);
        const auto fold = [&](const Grids& grids) {
            fold_levels(task, layout, block, laid_out(memory + size, block.held, grids),
                        laid_out(memory + 2 * size, block.held, grids), totals, progress);
        };
        if (!folds.empty()) fold(folds);
        if (with_squares) {
            fold({&Moments::counts, &Moments::sums, &Moments::means, &Moments::squares});
        }
        CellsKernel({&focal_moments_fatbin, "finish_moments"})
            .launch(blocks_for(block.cells), {threads}, stream, task, totals);
        stream.wait();
        progress.advance(needs_order(focal) ? 0 : block.cells.size());
    }
}

}  // namespace
}  // namespace focal_cuda

void focal_on_cuda(const Focal& focal, const FocalTile& input,
                   std::span<const GridView<double>> results, Device device, Progress& progress) {
    using namespace focal_cuda;
    const Layout layout(input);
    const Mirror<const double> cells(device, input.cells);
    const Mirror<const Window> runs(device, std::span(layout.runs));
    const Mirror<const Piece> pieces(device, std::span(layout.pieces));
    const Mirror<const Patch> patches(device, std::span(layout.patches));
    Task task{cells.view(),        input.held,
              input.existing,      focal.holes,
              runs.view().data,    pieces.view().data,
              patches.view().data, {.tile = input.tile, .percentile = focal.percentile}};
    std::vector<Mirror<double>> mirrors;
    for (std::size_t index = 0; index < results.size(); ++index) {
        task.results.grids.at(static_cast<int>(focal.statistics.at(index))) =
            mirrors.emplace_back(device, results[index]).view();
    }
    if (needs_order(focal)) find_order_statistics(task, layout, device, progress);
    find_moments(focal, task, layout, device, progress);
    for (const Mirror<double>& mirror : mirrors) mirror.fetch();
}

std::size_t focal_bytes_on_gpu(const Focal& focal, Cell reach) {
    using namespace focal_cuda;
    const Window held = Window{0, 0, block_side, block_side}.grown(reach);
    return std::max(needs_order(focal) ? order_bytes : 0,
                    3 * sizeof(double) * table_size(focal, held));
}

std::string gpu_obstacle(const Focal& focal, Cell reach) {
    using namespace focal_cuda;
    if (!needs_order(focal) || std::max(reach.col, reach.row) <= longest_reach_for_order) return {};
    return fmt::format(
        "The widest window reaches {} cells, and for percentiles or classes a GPU takes {}",
        std::max(reach.col, reach.row), longest_reach_for_order);
}

}  // namespace terracast::kernels
