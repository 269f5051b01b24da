// A Gaussian with its own shape in each cell, as two passes along lines.
//
// Any Gaussian is the product of one along the rows and one along a slanted line, between whose
// cells the second pass interpolates (Geusebroek, Smeulders and van de Weijer 2003). That adds at
// most 0.25 square cells to the variance along the rows, and nothing where there is no shear.
#if defined(TERRACAST_GAUSSIAN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_GAUSSIAN_INL
#undef TERRACAST_GAUSSIAN_INL
#else
#define TERRACAST_GAUSSIAN_INL
#endif

#include "kernels/filters/tasks-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// The weights exp(-i^2 / (2 sigma^2)) for i = 0, 1, 2 and so on. Each is the last one less a share
/// of it. Those shares keep their digits, where the ratios of a wide Gaussian would round to 1.
struct GaussianWeights {
    TERRACAST_LANE_FN explicit GaussianWeights(Float sigma) {
        // 1 - exp(-x) is a series at x / 256, which is then doubled eight times.
        const Float x = fmin(32.0F, 0.5F / (sigma * sigma)) * (1.0F / 256);
        loss = x * mul_add(x, mul_add(x, mul_add(x, -1.0F / 24, 1.0F / 6), -0.5F), 1.0F);
        for (int doubling = 0; doubling < 8; ++doubling) loss = loss * (2.0F - loss);
        growth = loss * (2.0F - loss);
    }

    TERRACAST_LANE_FN void advance() {
        weight = mul_add(-loss, weight, weight);
        loss = mul_add(growth, 1.0F - loss, loss);
    }

    Float weight = 1.0F;
    Float loss = 0.0F;
    Float growth = 0.0F;
};

TERRACAST_LANE_FN void evaluate(const GaussianTask& task, Strip strip) {
    const SmoothTask& pass = task.pass;
    const Float sigma = get(strip, task.sigmas);
    const Float radius = mul_add(4.0F, sigma, 0.5F);  // Nodata has no taps.
    const Float shear = task.shears ? get(strip, task.shears) : Float{0.0F};
    const bool is_sheared = any(abs(shear) > 0.0F);
    const int last_col = pass.cells.cols - 1;

    TapSum smoothed{0.0F, 0.0F};
    const auto add = [&](int step, Float weight) {
        const Cell offset = task.shears ? Cell{0, step} : Cell{step, 0};
        if (is_sheared) {
            const auto most = static_cast<float>(task.most_shift);
            const Float shift = clamped(shear * static_cast<float>(step), -most, most);
            const Int whole = truncated(floor(shift));
            const Float share = shift - to_float(whole);
            const Int left = min(cols_of(strip), Int{last_col}) + whole;
            const int row = strip.first.row + step;
            smoothed.add(pass, EdgeTap(left, row, pass.edges), weight * (1.0F - share));
            smoothed.add(pass, EdgeTap(left + 1, row, pass.edges), weight * share);
        } else if (const int row = strip.first.row + offset.row;
                   row < 0 || row >= pass.cells.rows || strip.first.col + offset.col < 0 ||
                   any(cols_of(strip) > last_col - offset.col)) {
            smoothed.add(pass, EdgeTap(strip, offset, pass.edges, last_col + 1), weight);
        } else {
            smoothed.add(pass, InteriorTap(strip, offset, pass.edges, last_col + 1), weight);
        }
    };
    GaussianWeights weights(sigma);
    Float total = 0.0F;
    for (int step = 0; step <= task.most_steps; ++step, weights.advance()) {
        const Mask reaches = radius >= static_cast<float>(step);
        if (!any(reaches)) break;
        const Float weight = select(reaches, weights.weight, 0.0F);
        add(step, weight);
        if (step > 0) add(-step, weight);
        total = mul_add(step > 0 ? 2.0F : 1.0F, weight, total);
    }
    put_smoothed(pass, strip, smoothed.sum / total, smoothed.weights / total);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
