#include "engine/tools/filters/ground_gaussian.hpp"

#include "engine/geodesy/seam.hpp"

namespace terracast::filters {

namespace {

/// Less is only the rounding of PROJ's derivatives, and would cost an interpolation for each tap.
constexpr double least_shear = 1e-4;

double shear_of(CellScale scale) { return std::abs(scale.shear) < least_shear ? 0 : scale.shear; }

}  // namespace

GroundGaussian::GroundGaussian(double metres, const Georeference& grid, Window results,
                               const io::InputContext& context)
    : metres_(metres), raster_(grid.window()), scales_(grid) {
    double cols = 0;
    double rows = 0;
    double shifted = 0;
    double narrowest = std::numeric_limits<double>::infinity();
    const auto take = [&](CellScale scale) {
        cols = std::max(cols, metres * scale.cols_per_metre);
        rows = std::max(rows, metres * scale.rows_per_metre);
        shifted =
            std::max(shifted, std::abs(shear_of(scale)) * (metres * scale.rows_per_metre + 1));
        narrowest = std::min(narrowest, metres * scale.cols_per_metre);
    };
    scales_.sample(results, take, context.progress);
    if (cols == 0) throw InputError("No cell of the result lies on the globe.");
    // Near a pole, a few metres may span all columns.
    const double least = std::max(cols, rows);
    const double greatest = std::max(narrowest, rows);
    if (least < least_sigma || greatest > greatest_sigma) {
        throw InputError("`sigma_metres` comes to {:.3g} cells, and must be from {} to {} of them.",
                         least < least_sigma ? least : greatest, least_sigma, greatest_sigma);
    }

    constexpr double cut_off = 4 * 1.05;  // With a margin for the cells between the samples.
    // Around the globe, no cell may count twice.
    const double widest = period_of(grid) > 0 ? (period_of(grid) - 1) / 2.0
                                              : std::max(grid.cols - 1.0, cut_off * greatest_sigma);
    const auto reach = [](double sigma, double most) {
        return static_cast<int>(std::min(std::ceil(cut_off * sigma), most));
    };
    reach_ = {{reach(cols, widest), reach(rows, max_grid_side)}, reach(shifted, widest)};
    check_distortion(results, context.warn);
}

/// Where a cell's shape changes by the share s in a row, the blur's centre is off by s / 2 times
/// its variance in rows.
void GroundGaussian::check_distortion(Window results, const Warn& warn) {
    constexpr int gaps = 32;
    for (int step = 0; step <= gaps && results.rows > 1; ++step) {
        const Cell cell{middle_of(results).col,
                        results.row + static_cast<int>((results.rows - 2LL) * step / gaps)};
        const std::optional<GroundMetric> own = scales_.metric_at(cell);
        const std::optional<GroundMetric> next = scales_.metric_at({cell.col, cell.row + 1});
        if (!own || !next) continue;
        const CellScale a = CellScale::of(*own);
        const CellScale b = CellScale::of(*next);
        const double change =
            std::log(a.cols_per_metre * b.rows_per_metre / (a.rows_per_metre * b.cols_per_metre));
        if (std::abs(change) * std::pow(metres_ * a.rows_per_metre, 2) < 1) continue;
        return warn(
            fmt::format("Near row {} the map's scale changes within the blur, as it does at a "
                        "pole, so the blur is off centre by over half a cell. For such places, "
                        "warp the raster to a local projection.",
                        cell.row));
    }
}

GroundGaussian::Shapes GroundGaussian::shapes_in(Window window, int period, Progress& progress) {
    const auto off_the_globe = [&] { return Grid<float>(window.cols, window.rows, nodata); };
    Shapes shapes{off_the_globe(), off_the_globe(), off_the_globe()};
    const auto fill = [&](Window part, const float* first) {
        const std::ptrdiff_t start = first - shapes.shear.view().data;
        const auto put = [&](Cell cell, CellScale scale) {
            const Cell local = part.local(cell);
            const auto index = start + std::ptrdiff_t{local.row} * window.cols + local.col;
            shapes.sigma_cols.view().data[index] =
                static_cast<float>(metres_ * scale.cols_per_metre);
            shapes.sigma_rows.view().data[index] =
                static_cast<float>(metres_ * scale.rows_per_metre);
            shapes.shear.view().data[index] = static_cast<float>(shear_of(scale));
        };
        scales_.for_each(part, put, progress);
    };
    io::fill_padded(shapes.shear.view(), window, raster_, {Edge::wrap, Edge::wrap, period}, fill);
    return shapes;
}

}  // namespace terracast::filters
