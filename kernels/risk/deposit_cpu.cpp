// Adds crash densities to the planes on the CPU. SIMD lanes take cells along a row, or the
// sub-cells of one cell.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/risk/deposit_cpu.cpp"
#include <hwy/foreach_target.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <numeric>

#include "kernels/risk/density-inl.hpp"
#include "kernels/risk/tasks-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

constexpr int tile_side = 16;

/// Evaluates one source's density on the cells of a small window.
class TileDensity {
public:
    TileDensity(const DepositTask& task, const Source& source, Window tile)
        : task_(task), law_(source.distributions), tile_(tile) {
        const Circle circle = circle_around(tile, task.cell_size);
        for (const PieceGroup& group : source.groups.of(task.groups)) {
            if (!may_matter(group, circle)) continue;
            const Near all{task.pieces + group.pieces.first,
                           ~PieceSet{0} >> (pieces_per_group - group.pieces.count)};
            const Near near = narrowed(all, circle, refined_across);
            if (near.set != 0) near_.push_back(near);
        }
    }

    bool may_be_above_zero() const { return !near_.empty() || law_.is_about_pad; }

    /// Writes each cell's density to `values`, which must be at least as large as the tile.
    void fill(GridView<double> values) const {
        for (int row = 0; row < tile_.rows; ++row) {
            for (int col = 0; col < tile_.cols; col += double_count) {
                const Places at{counting_from(tile_.col + col + 0.5) * task_.cell_size,
                                -(tile_.row + row + 0.5) * task_.cell_size};
                Sample sample = first_sample(law_, at);
                for (const auto [pieces, set] : near_) {
                    add_feet(law_, pieces, set, at, task_.cell_size, sample);
                }
                store(select(sample.needs_refining, -1.0, sample.density), &values[{col, row}]);
            }
            for (int col = 0; col < tile_.cols; ++col) {
                double& value = values[{col, row}];
                if (value < 0) value = mean_of_sub_cells({tile_.col + col, tile_.row + row});
            }
        }
    }

private:
    struct Near {
        const Piece* pieces;
        PieceSet set;
    };

    Near narrowed(Near near, Circle circle, double least_reach) const {
        for (PieceSet left = near.set; left != 0; left &= left - 1) {
            const int bit = lowest_bit(left);
            if (!may_matter(near.pieces[bit], law_, circle, least_reach)) near.set ^= 1U << bit;
        }
        return near;
    }

    double mean_of_sub_cells(Cell cell) const {
        const double size = task_.cell_size;
        const Circle circle = circle_around(Window::of(cell), size);
        const int side = sub_cells_at(circle.centre, law_, size);
        const double count = side * side;
        Double sum = 0.0;
        for (const Near& in_tile : near_) {
            const auto [pieces, set] = narrowed(in_tile, circle, 0);
            for (int first = 0; set != 0 && first < count; first += double_count) {
                const Double index = counting_from(first + 0.0);
                Sample sample{};
                add_feet(law_, pieces, set, sub_cell(index, side, circle.centre, size), size,
                         sample);
                sum = sum + select(index < count, sample.density, 0.0);
            }
        }
        return sum_of(sum) / count;
    }

    const DepositTask& task_;
    const Distributions& law_;
    Window tile_;
    std::vector<Near> near_;
};

double mean_around(const DepositTask& task, const Source& source, Cell singular) {
    std::array<double, 3 * tile_side> cells{};
    const GridView<double> values{cells.data(), tile_side, 3};
    TileDensity(task, source, Window::of(singular).grown(1)).fill(values);
    values[{1, 1}] = 0;
    double sum = 0;
    for (int row = 0; row < 3; ++row) {
        sum = std::accumulate(values.row(row), values.row(row) + 3, sum);
    }
    return sum / 8;
}

void deposit_tile(const DepositTask& task, Window tile) {
    std::array<double, tile_side * tile_side> cells{};
    const GridView<double> values{cells.data(), tile_side, tile_side};
    const Window in_block = task.planes.block.local(tile);
    const Window counted = tile.local(overlap(tile, task.counted));

    for (std::size_t index = 0; index < task.sources.size(); ++index) {
        const Source& source = task.sources[index];
        const TileDensity density(task, source, tile);
        if (density.may_be_above_zero()) {
            density.fill(values);
        } else if (source.singular_cells.count > 0) {
            cells.fill(0);
        } else {
            continue;
        }
        for (const Cell singular : source.singular_cells.of(task.singular_cells)) {
            if (tile.contains(singular)) {
                values[tile.local(singular)] = mean_around(task, source, singular);
            }
        }

        for (int row = 0; row < tile.rows; ++row) {
            for (int col = 0; col < tile.cols; col += double_count) {
                const Strip strip{{in_block.col + col, in_block.row + row},
                                  std::min(double_count, tile.cols - col)};
                deposit(task, source, strip, load(&values[{col, row}]));
            }
        }
        double sum = 0;
        for (int row = counted.row; row < counted.end_row() && !counted.empty(); ++row) {
            const double* const first = &values[{counted.col, row}];
            sum += std::reduce(first, first + counted.cols);
        }
        std::atomic_ref(task.shares[index]) += to_share(sum, task.cell_size);
    }
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();

#if HWY_ONCE
namespace terracast::kernels {

HWY_EXPORT(deposit_tile);

void deposit_on_cpu(const DepositTask& task, Progress& progress) {
    constexpr int side = HWY_NAMESPACE::tile_side;
    const Tiling tiles{task.planes.block, side, side};
    tbb::parallel_for(
        0, tiles.size(),
        [&](int index) {
            HWY_DYNAMIC_DISPATCH(deposit_tile)(task, tiles[index]);
            progress.advance(tiles[index].size() * std::ssize(task.sources));
        },
        tbb::simple_partitioner());
}

}  // namespace terracast::kernels
#endif
