#include "engine/tools/filters/scale_map.hpp"

#include <array>

namespace terracast::filters {

namespace {

CellScale between(CellScale from, CellScale to, double share) {
    const auto blend = [&](double a, double b) { return a + share * (b - a); };
    return {blend(from.cols_per_metre, to.cols_per_metre),
            blend(from.rows_per_metre, to.rows_per_metre), blend(from.shear, to.shear)};
}

/// The most that a point moves from one scale to the other, as a share of its distance.
double misfit(CellScale a, CellScale b) {
    return std::max({std::abs(a.cols_per_metre / b.cols_per_metre - 1),
                     std::abs(a.rows_per_metre / b.rows_per_metre - 1),
                     std::abs(a.shear - b.shear) * b.rows_per_metre / b.cols_per_metre});
}

/// One of the 3 x 3 cells that span a window, row by row.
Cell ninth_of(Window cells, int index) {
    return {cells.col + (cells.cols - 1) * (index % 3) / 2,
            cells.row + (cells.rows - 1) * (index / 3) / 2};
}

}  // namespace

CellScale CellScale::of(const GroundMetric& metric) {
    const double width = metric.per_col.length();
    const double along =
        metric.per_row.east * metric.per_col.east + metric.per_row.north * metric.per_col.north;
    return {1 / width, width / metric.cell_area(), -along / (width * width)};
}

GroundMetric CellScale::metric() const {
    return {{1 / cols_per_metre, 0}, {-shear / cols_per_metre, -1 / rows_per_metre}};
}

struct ScaleMap::Patch {
    Window cells;
    std::array<CellScale, 4> corners;

    CellScale at(Cell cell) const {
        const double across = (cell.col - cells.col) / std::max(cells.cols - 1.0, 1.0);
        const double down = (cell.row - cells.row) / std::max(cells.rows - 1.0, 1.0);
        return between(between(corners[0], corners[2], down), between(corners[1], corners[3], down),
                       across);
    }
};

struct ScaleMap::Division {
    Window wanted;
    double tolerance = 0;
    std::function<void(const Patch&)> take;
    Progress& progress;
};

ScaleMap::ScaleMap(const Georeference& grid) : grid_(grid), frame_(grid) {}

std::optional<GroundMetric> ScaleMap::metric_at(Cell cell) {
    if (!grid_.is_placed) return GroundMetric{};
    // A row that lies on a pole has no frame, so a place just beside it stands for it.
    const bool exists = frame_.try_to_move_to({cell}) ||
                        frame_.try_to_move_to({cell, {0, cell.row > 0 ? -1e-4 : 1e-4}});
    return exists && !is_alias(cell) ? std::optional(frame_.metric()) : std::nullopt;
}

/// Beyond its rim, PROJ takes a sinusoidal map around the globe again. A cylindrical one may really
/// go on there, and has no shear.
bool ScaleMap::is_alias(Cell cell) const {
    if (!grid_.crs.is_on_globe() || grid_.crs.is_geographic()) return false;
    if (std::abs(CellScale::of(frame_.metric()).shear) < 1e-3) return false;
    const std::optional<Coordinates> back = frame_.coordinates_towards(0, 0);
    if (!back) return true;
    const Coordinates place = grid_.transform.to_grid(*back);
    // Some inverse projections, such as Robinson's, are off by kilometres.
    const double cols = std::abs(place.x - cell.col - 0.5);
    return cols > 1 && cols * frame_.metric().per_col.length() > 5e3;
}

bool ScaleMap::has_cells_off_the_globe() {
    constexpr int gaps = 16;
    bool has = false;
    for (int step = 0; step <= gaps; ++step) {
        const auto col = static_cast<int>((grid_.cols - 1LL) * step / gaps);
        const auto row = static_cast<int>((grid_.rows - 1LL) * step / gaps);
        for (const Cell cell :
             {Cell{col, 0}, {col, grid_.rows - 1}, {0, row}, {grid_.cols - 1, row}}) {
            has = has || !metric_at(cell);
        }
    }
    return has;
}

Grid<std::uint8_t> ScaleMap::cells_on_the_globe(Window cells, Progress& progress) {
    Grid<std::uint8_t> marks(cells.cols, cells.rows, 0);
    const auto take = [&](const Patch& patch) {
        const Window part = cells.local(overlap(patch.cells, cells));
        for (int row = part.row; row < part.end_row(); ++row) {
            std::fill_n(marks.view().row(row) + part.col, part.cols, 1);
        }
    };
    divide_lattice({cells, std::numeric_limits<double>::infinity(), take, progress});
    return marks;
}

void ScaleMap::divide_lattice(const Division& division) {
    const Tiling lattice{grid_.window(), 512, 512};
    for (int index = 0; index < lattice.size(); ++index) divide(lattice[index], division);
}

/// Halves `cells` until nine samples fit a Patch, or are all that there is.
void ScaleMap::divide(Window cells, const Division& division) {
    if (overlap(cells, division.wanted).empty()) return;
    division.progress.poll();
    std::array<std::optional<CellScale>, 9> samples;
    for (int index = 0; std::optional<CellScale>& sample : samples) {
        if (const auto metric = metric_at(ninth_of(cells, index++))) {
            sample = CellScale::of(*metric);
        }
    }
    const auto found = std::ranges::count_if(samples, [](const auto& each) { return !!each; });
    const auto scale = [&](int index) { return samples.at(index).value_or(CellScale{}); };
    // So narrow a tip of the globe that it passes between samples this close is left out.
    constexpr int widest_gap = 32;
    if (found == 0 && std::max(cells.cols, cells.rows) <= widest_gap) return;

    const Patch patch{cells, {scale(0), scale(2), scale(6), scale(8)}};
    bool fits = found == std::ssize(samples);
    for (int index = 0; fits && index < std::ssize(samples); ++index) {
        fits = misfit(patch.at(ninth_of(cells, index)), scale(index)) <= division.tolerance;
    }
    if (fits) return division.take(patch);
    if (std::max(cells.cols, cells.rows) <= 3) {
        for (int index = 0; index < std::ssize(samples); ++index) {
            const CellScale own = scale(index);
            if (!samples.at(index)) continue;
            division.take({Window::of(ninth_of(cells, index)), {own, own, own, own}});
        }
        return;
    }
    // In degrees the scale changes only from row to row, and rows need not be cut.
    bool is_even = found == std::ssize(samples) && cells.rows > 1;
    for (const int first : {0, 3, 6}) {
        is_even = is_even && misfit(scale(first), scale(first + 1)) <= division.tolerance &&
                  misfit(scale(first), scale(first + 2)) <= division.tolerance;
    }
    const Tiling halves{cells, divide_up(cells.cols, is_even ? 1 : 2), divide_up(cells.rows, 2)};
    for (int index = 0; index < halves.size(); ++index) divide(halves[index], division);
}

void ScaleMap::sample(Window cells, const std::function<void(CellScale)>& visit,
                      Progress& progress) {
    const auto take = [&](const Patch& patch) { std::ranges::for_each(patch.corners, visit); };
    const int parts = grid_.crs.is_on_globe() ? 8 : 1;
    const Tiling lattice{cells, divide_up(cells.cols, parts), divide_up(cells.rows, parts)};
    for (int index = 0; index < lattice.size(); ++index) {
        divide(lattice[index], {cells, 0.03, take, progress});
    }
}

void ScaleMap::for_each(Window cells, const std::function<void(Cell, CellScale)>& visit,
                        Progress& progress) {
    const auto take = [&](const Patch& patch) {
        const Window part = overlap(patch.cells, cells);
        for (int row = part.row; row < part.end_row(); ++row) {
            for (int col = part.col; col < part.end_col(); ++col) {
                visit({col, row}, patch.at({col, row}));
            }
        }
    };
    divide_lattice({cells, 3e-4, take, progress});
}

}  // namespace terracast::filters
