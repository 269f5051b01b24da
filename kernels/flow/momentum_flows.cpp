#include "kernels/flow/momentum_flows.hpp"

namespace terracast::kernels {

namespace {

float limited_slope(float before, float after) {
    if (std::isnan(before) || std::isnan(after)) {
        const float known = std::isnan(before) ? after : before;
        return std::isnan(known) ? 0 : known;
    }
    // The central difference would take the foot of a wall for a cliff, and overstate the speed.
    constexpr float most_excess = 0.5F;
    const float gentler = std::clamp(0.0F, std::min(before, after), std::max(before, after));
    return std::clamp((before + after) / 2, gentler - most_excess, gentler + most_excess);
}

std::vector<Grid<float>> ground_planes_on(Window window, const MomentumSetting& setting) {
    const Window wider = window.grown(setting.barriers.empty() ? 1 : Walls::reach);
    const BedCells given = setting.read_bed(wider);
    std::vector<Grid<float>> planes(Momentum::shift_x);
    const auto take = [&](Momentum::Ground plane, const Grid<float>& cells, float otherwise) {
        planes[plane] = cells.view() ? cut_out(cells.view(), wider, window)
                                     : Grid<float>(window.cols, window.rows, otherwise);
    };
    take(Momentum::bed, given.bed, nodata);
    take(Momentum::width, given.width, 1);
    take(Momentum::height, given.height, 1);
    take(Momentum::own_mu, given.mu, nodata);
    take(Momentum::own_drag, given.drag, nodata);
    take(Momentum::erodible, given.erodible, 0);
    take(Momentum::inflow_share, given.inflow_share, 0);
    take(Momentum::holds_edge, given.holds_edge, 0);
    take(Momentum::outfall, given.outfall, 0);
    for (Grid<float>& derived : planes) {
        if (!derived.view()) derived = {window.cols, window.rows};
    }
    for_each_cell(
        planes[Momentum::cosine].view(), window.local(window), [&](Cell cell, float& cosine) {
            const BedSlope slope =
                setting.is_steep
                    ? BedSlope::at(given,
                                   wider.local(Cell{window.col + cell.col, window.row + cell.row}))
                    : BedSlope{};
            cosine = slope.cosine();
            planes[Momentum::slope_x][cell] = slope.x;
            planes[Momentum::slope_y][cell] = slope.y;
            planes[Momentum::per_width][cell] = 1 / planes[Momentum::width][cell];
            planes[Momentum::per_height][cell] = 1 / planes[Momentum::height][cell];
        });
    if (setting.barriers.empty()) return planes;
    Walls walls(window, given.raised.view(), setting.barriers);
    for (const int axis : {0, 1}) {
        const std::span<float> shifts = walls.shift[axis].view().cells();
        std::ranges::transform(shifts, planes[Momentum::width + axis].view().cells(),
                               shifts.begin(), std::multiplies());
        planes.push_back(std::move(walls.shift[axis]));
    }
    planes.push_back(std::move(walls.height));
    return planes;
}

std::vector<Momentum> completed(std::vector<Momentum> models, std::span<const Discharge> hydrograph,
                                bool has_walls) {
    for (Momentum& model : models) {
        model.hydrograph = hydrograph;
        model.rule.has_walls = has_walls;
    }
    return models;
}

}  // namespace

BedSlope BedSlope::at(const BedCells& cells, Cell cell) {
    const auto ground = [&](int cols, int rows) {
        const Cell at{cell.col + cols, cell.row + rows};
        return cells.bed[at] - (cells.raised.view() ? cells.raised[at] : 0);
    };
    const auto along = [&](Cell step, float size) {
        return limited_slope((ground(0, 0) - ground(-step.col, -step.row)) / size,
                             (ground(step.col, step.row) - ground(0, 0)) / size);
    };
    const BedSlope slope{along({1, 0}, cells.width[cell]), along({0, 1}, cells.height[cell])};
    // On a steeper face, the least horizontal push would give a huge speed. The fall still has its
    // true height, and so its energy.
    constexpr float steepest = 3;
    const float squared = slope.x * slope.x + slope.y * slope.y;
    const float share = squared > steepest * steepest ? steepest / std::sqrt(squared) : 1;
    return {share * slope.x, share * slope.y};
}

MomentumFlows::MomentumFlows(const MomentumSetting& setting, std::vector<Momentum> models,
                             std::span<const SparseGrid<float>> depths)
    : hydrograph_(setting.device, setting.hydrograph),
      stencil_(
          {setting.cells, [setting](Window window) { return ground_planes_on(window, setting); },
           setting.device, setting.most_bytes, setting.partition, setting.probes,
           setting.barriers.empty() ? Momentum::ground_planes - Momentum::shift_x : 0},
          std::span<const Momentum>(completed(std::move(models), hydrograph_.view().cells(),
                                              !setting.barriers.empty()))) {
    stencil_.start(depths, Momentum::first_dt);
}

double MomentumFlows::volume_of(const SparseGrid<float>& depths) {
    double volume = 0;
    for (const auto& [tile, values] : depths.tiles) {
        const auto per_width = stencil_.ground(tile, Momentum::per_width);
        const auto per_height = stencil_.ground(tile, Momentum::per_height);
        // This very float turns the fluxes into depths.
        for (std::size_t cell = 0; cell < values.size(); ++cell) {
            volume += static_cast<double>(values[cell]) / (per_width[cell] * per_height[cell]);
        }
    }
    return volume;
}

SparseGrid<float> MomentumFlows::thickness_of(SparseGrid<float> depths) {
    for (auto& [tile, values] : depths.tiles) {
        std::ranges::transform(values, stencil_.ground(tile, Momentum::cosine), values.begin(),
                               std::multiplies());
    }
    return depths;
}

SparseGrid<float> MomentumFlows::thickness_at(double time, Progress& progress) {
    const stencil::Clock& clock = stencil_.clocks().front();
    SparseGrid<float> depths = std::move(stencil_.stepped(Momentum::depth, progress).front());
    if (time >= clock.time) return thickness_of(std::move(depths));
    const auto earlier = static_cast<float>((clock.time - time) / clock.last_dt);
    depths.for_each([&](Cell /*cell*/, float& depth) { depth *= 1 - earlier; });
    depths.merge(stencil_.stepped(Momentum::depth, progress, 1).front(),
                 [&](float part, float before) { return part + earlier * before; });
    return thickness_of(std::move(depths));
}

std::pair<double, double> MomentumFlows::thickness_and_speed(Cell cell,
                                                             std::span<const double> sample) {
    using Cells = SparseGrid<float>;
    const auto ground = [&](Momentum::Ground plane) {
        return stencil_.ground(Cells::tile_of(cell), plane)[Cells::index_of(cell)];
    };
    const double u = sample[Momentum::u];
    const double v = sample[Momentum::v];
    return {ground(Momentum::cosine) * sample[Momentum::depth],
            std::hypot(u, v, u * ground(Momentum::slope_x) + v * ground(Momentum::slope_y))};
}

}  // namespace terracast::kernels
