// The formulas of convolution, for one strip of cells.
#if defined(TERRACAST_FILTER_TASKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_FILTER_TASKS_INL
#undef TERRACAST_FILTER_TASKS_INL
#else
#define TERRACAST_FILTER_TASKS_INL
#endif

#include "kernels/core/lanes-inl.hpp"
#include "kernels/filters/tasks.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// The cells at one offset from a strip whose window lies within the grid.
struct InteriorTap {
    TERRACAST_LANE_FN InteriorTap(Strip strip, Cell offset, const EdgeTables& /*edges*/,
                                  int /*cols*/)
        : shifted(strip) {
        shifted.first = {strip.first.col + offset.col, strip.first.row + offset.row};
    }

    TERRACAST_LANE_FN Float of(GridView<const float> grid) const { return get(shifted, grid); }
    TERRACAST_LANE_FN static Mask is_hole(Float value) { return is_nodata(value); }

    Strip shifted;
};

/// The cells at one offset from any strip. They are nodata, but no holes, where the window shrinks.
struct EdgeTap {
    TERRACAST_LANE_FN EdgeTap(Int col, int row, const EdgeTables& edges)
        : cell{truncated(gather(edges.cols - edges.margin, col + edges.margin)),
               static_cast<int>(edges.rows[row])},
          exists(min(cell.col, cell.row) >= 0) {}

    TERRACAST_LANE_FN EdgeTap(Strip strip, Cell offset, const EdgeTables& edges, int cols)
        : EdgeTap(min(cols_of(strip), Int{cols - 1}) + offset.col, strip.first.row + offset.row,
                  edges) {}

    TERRACAST_LANE_FN Float of(GridView<const float> grid) const {
        return gather(exists, grid.data, index_in(grid, cell));
    }
    TERRACAST_LANE_FN Mask is_hole(Float value) const { return exists && is_nodata(value); }

    Cells cell;
    Mask exists;
};

template <class Task>
TERRACAST_LANE_FN bool is_near_edge(const Task& task, Strip strip) {
    const Cell radius{task.matrix.cols / 2, task.matrix.rows / 2};
    return strip.first.row < radius.row || strip.first.row >= task.cells.rows - radius.row ||
           any(cols_of(strip) < radius.col || cols_of(strip) >= task.cells.cols - radius.col);
}

TERRACAST_LANE_FN void put_smoothed(const SmoothTask& task, Strip strip, Float sum, Float weights) {
    if (task.weights_of_values) {
        put(strip, task.values, sum);
        put(strip, task.weights_of_values, weights);
        return;
    }
    Mask has_value = weights > 0.0F;
    if (task.holes != Holes::fill) has_value = has_value && is_known(get(strip, task.originals));
    put(strip, task.values, select(has_value, task.normalise ? sum / weights : sum, nodata));
}

struct TapSum {
    template <class Tap>
    TERRACAST_LANE_FN void add(const SmoothTask& task, const Tap& tap, Float weight) {
        const Float value = tap.of(task.cells);
        // A hole that spreads is added like any cell, and turns the sum into nodata.
        const Mask counts =
            weight > 0.0F &&
            (task.holes == Holes::spread ? is_known(value) || tap.is_hole(value) : is_known(value));
        const Float own_weight =
            task.weights_of_cells ? tap.of(task.weights_of_cells) : Float{1.0F};
        sum = select(counts, mul_add(weight, value, sum), sum);
        weights = select(counts, mul_add(weight, own_weight, weights), weights);
    }

    Float sum;
    Float weights;
};

template <class Tap>
TERRACAST_LANE_FN void smooth(const SmoothTask& task, Strip strip) {
    const GridView<const float> matrix = task.matrix;
    TapSum smoothed{0.0F, 0.0F};
    for (int row = 0; row < matrix.rows; ++row) {
        for (int col = 0; col < matrix.cols; ++col) {
            const float weight = matrix[{col, row}];
            if (weight == 0) continue;
            const Tap tap(strip, {col - matrix.cols / 2, row - matrix.rows / 2}, task.edges,
                          task.cells.cols);
            smoothed.add(task, tap, weight);
        }
    }
    put_smoothed(task, strip, smoothed.sum, smoothed.weights);
}

/// The cells around a strip, by their offsets.
template <class Tap>
struct Neighbours {
    const DifferenceTask& task;
    Strip strip;

    TERRACAST_LANE_FN Float operator()(Cell offset) const {
        return Tap(strip, offset, task.edges, task.cells.cols).of(task.cells);
    }
};

/// Sums the differences from the middle cell, so that a great common height costs no digits.
template <bool Dense, class ValueAt>
TERRACAST_LANE_FN void differentiate(const DifferenceTask& task, Strip strip, ValueAt value_at) {
    const GridView<const float> matrix =
        Dense ? GridView{task.dense_weights.data(), 3, 3} : task.matrix;
    const bool is_gradient = Dense || task.is_gradient;
    const Float middle = value_at(Cell{});
    Float sum = 0.0F;
    Float turned_sum = 0.0F;
    for (int row = 0; row < matrix.rows; ++row) {
        for (int col = 0; col < matrix.cols; ++col) {
            const float weight = matrix[{col, row}];
            const float turned = is_gradient ? matrix[{matrix.cols - 1 - row, col}] : 0;
            if (Dense ? row == 1 && col == 1 : weight == 0 && turned == 0) continue;
            const Float difference =
                value_at(Cell{col - matrix.cols / 2, row - matrix.rows / 2}) - middle;
            sum = mul_add(weight, difference, sum);
            turned_sum = mul_add(turned, difference, turned_sum);
        }
    }
    if (!is_gradient) {
        put(strip, task.values, mul_add(task.total, middle, sum) / task.divisor);
        return;
    }
    put(strip, task.values, sqrt(mul_add(sum, sum, turned_sum * turned_sum)));
    if (task.gradient_x) put(strip, task.gradient_x, sum);
    if (task.gradient_y) put(strip, task.gradient_y, turned_sum);
}

TERRACAST_LANE_FN void evaluate(const SmoothTask& task, Strip strip) {
    if (is_near_edge(task, strip)) return smooth<EdgeTap>(task, strip);
    smooth<InteriorTap>(task, strip);
}

TERRACAST_LANE_FN void evaluate(const DifferenceTask& task, Strip strip) {
    if (is_near_edge(task, strip)) {
        return differentiate<false>(task, strip, Neighbours<EdgeTap>{task, strip});
    }
    differentiate<false>(task, strip, Neighbours<InteriorTap>{task, strip});
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
