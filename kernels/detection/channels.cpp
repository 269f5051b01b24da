#include "kernels/detection/channels.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <utility>
#include <vector>

namespace terracast::kernels::detection {

namespace {

std::uint8_t as_byte(int value) { return static_cast<std::uint8_t>(std::clamp(value, 0, 255)); }

/// Calls `use(cell, across, down)` with the central differences, which are one-sided at an edge
/// and beside a void.
template <class T, class IsVoid, class Use>
void for_each_gradient(GridView<const T> values, IsVoid is_void, Use use) {
    tbb::parallel_for(0, values.rows, [&](int row) {
        for (Cell cell{0, row}; cell.col < values.cols; ++cell.col) {
            const auto change = [&](Cell before, Cell after) {
                const auto has = [&](Cell each) {
                    return values.window().contains(each) && !is_void(each);
                };
                const bool has_before = has(before);
                const bool has_after = has(after);
                return static_cast<float>(values[has_after ? after : cell] -
                                          values[has_before ? before : cell]) *
                       (has_before && has_after ? 0.5F : 1);
            };
            use(cell, change({cell.col - 1, row}, {cell.col + 1, row}),
                change({cell.col, row - 1}, {cell.col, row + 1}));
        }
    });
}

/// Replaces each value by the sum of those within `radius` along a line.
void sum_along(std::int64_t* first, std::ptrdiff_t stride, int count, int radius) {
    std::vector<std::int64_t> before(count + 1);
    for (int index = 0; index < count; ++index) {
        before[index + 1] = before[index] + first[index * stride];
    }
    for (int index = 0; index < count; ++index) {
        first[index * stride] =
            before[std::min(index + radius + 1, count)] - before[std::max(index - radius, 0)];
    }
}

}  // namespace

void fill_from_bands(std::span<const Grid<std::uint8_t>> bands, GridView<const std::uint8_t> voids,
                     Image& image) {
    const bool has_colour = image.channels == 4;
    tbb::parallel_for(0, image.part.rows, [&](int row) {
        for (Cell cell{0, row}; cell.col < image.part.cols; ++cell.col) {
            const int red = bands.front()[cell];
            const int green = bands[bands.size() / 2][cell];
            const int blue = bands.back()[cell];
            const int known = voids[cell] == 0 ? 1 : 0;
            image.channel(0)[cell] =
                as_byte(known * ((9798 * red + 19235 * green + 3735 * blue + 16384) >> 15));
            if (!has_colour) continue;
            image.channel(1)[cell] = as_byte(known * (128 + red - blue));
            image.channel(2)[cell] = as_byte(known * (128 + green - red));
        }
    });
    if (!has_colour) return;
    const auto is_void = [&](Cell cell) { return voids[cell] != 0; };
    for_each_gradient(
        std::as_const(image).channel(0), is_void, [&](Cell cell, float across, float down) {
            image.channel(3)[cell] =
                is_void(cell)
                    ? 0
                    : as_byte(static_cast<int>(4 * std::sqrt(across * across + down * down)));
        });
}

Relief relief_of(GridView<const float> heights, int radius, double cell_size) {
    Relief relief{{heights.cols, heights.rows}, {heights.cols, heights.rows}};
    // Sums of whole numbers do not depend on where a tile starts.
    constexpr double units_per_metre = 4096;
    Grid<std::int64_t> sums(heights.cols, heights.rows);
    Grid<std::int64_t> counts(heights.cols, heights.rows);
    for_each_cell(heights, heights.window(), [&](Cell cell, float height) {
        counts[cell] = std::abs(height) < 1e6F ? 1 : 0;
        sums[cell] = counts[cell] > 0 ? std::llrint(height * units_per_metre) : 0;
    });
    for (const GridView<std::int64_t> grid : {sums.view(), counts.view()}) {
        tbb::parallel_for(0, grid.rows,
                          [&](int row) { sum_along(grid.row(row), 1, grid.cols, radius); });
        tbb::parallel_for(0, grid.cols, [&](int col) {
            sum_along(grid.data + col, grid.cols, grid.rows, radius);
        });
    }
    const auto is_void = [&](Cell cell) { return std::isnan(heights[cell]); };
    for_each_gradient(heights, is_void, [&](Cell cell, float across, float down) {
        const double mean =
            static_cast<double>(sums[cell]) / static_cast<double>(counts[cell]) / units_per_metre;
        relief.above_mean[cell] = static_cast<float>(heights[cell] - mean);
        relief.slope[cell] =
            is_void(cell)
                ? nodata
                : static_cast<float>(std::sqrt(across * across + down * down) / cell_size);
    });
    return relief;
}

}  // namespace terracast::kernels::detection
