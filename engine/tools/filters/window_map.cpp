#include "engine/tools/filters/window_map.hpp"

#include <GeographicLib/Geocentric.hpp>
#include <numbers>

#include "engine/geodesy/seam.hpp"

namespace terracast::filters {

namespace {

/// The step to which a metric's logarithms and angles are rounded.
constexpr double metric_step = 1e-4;

int rounded_metric(double value) { return static_cast<int>(std::lround(value / metric_step)); }

Cell reach_of_offsets(Window offsets) {
    return {std::max(-offsets.col, offsets.end_col() - 1),
            std::max(-offsets.row, offsets.end_row() - 1)};
}

/// Returns one of `gaps` + 1 cells along each axis that span the window.
Cell spread_over(Window cells, int across, int down, std::int64_t gaps) {
    return {cells.col + static_cast<int>((cells.cols - 1) * (across * 1LL) / gaps),
            cells.row + static_cast<int>((cells.rows - 1) * (down * 1LL) / gaps)};
}

}  // namespace

WindowMap::WindowMap(const WindowOutline& outline, const Georeference& grid, Window results,
                     Edge edge, const io::InputContext& context)
    : outline_(outline),
      grid_(grid),
      scales_(grid),
      results_(results),
      varies_(grid.crs.is_on_globe() && (outline.is_in_metres() || outline.has_direction())),
      by_rows_(varies_ && grid.crs.is_geographic() && grid.transform.x_per_row == 0 &&
               grid.transform.y_per_col == 0),
      allowed_(Window::of({}).grown(edge == Edge::shrink ? Cell{grid.cols - 1, grid.rows - 1}
                                                         : Cell{max_grid_side, max_grid_side})) {
    if (const int period = period_of(grid);
        period > 0) {  // Around the globe, no cell may count twice.
        allowed_ = {-(period - 1) / 2, allowed_.row, period, allowed_.rows};
    }
    bool holds_a_neighbour = false;
    const auto take = [&](const GroundMetric& metric) {
        const Cell here = reach_of_offsets(by_rows_ ? offsets_of_row(metric) : offsets_for(metric));
        reach_ = {std::max(reach_.col, here.col), std::max(reach_.row, here.row)};
        const GridOffset fraction = outline_.reach_on(metric);
        holds_a_neighbour = holds_a_neighbour || std::max(fraction.cols, fraction.rows) >= 1;
    };
    constexpr int gaps = 16;
    double rim_error = 0;
    for (int index = 0; index < (varies_ ? (gaps + 1) * (gaps + 1) : 1); ++index) {
        const Cell cell = spread_over(results, index % (gaps + 1), index / (gaps + 1), gaps);
        if (const std::optional<GroundMetric> metric = metric_at(cell)) take(*metric);
        if (varies_ && !by_rows_) rim_error = std::max(rim_error, rim_error_at(cell));
    }
    if (varies_ && !by_rows_) {  // The scale of a world map peaks in a few cells at its rim.
        scales_.sample(results, [&](CellScale scale) { take(scale.metric()); }, context.progress);
    }
    constexpr std::int64_t side = 2 * longest_radius_cells + 5;
    if (Window::of({}).grown(reach_).size() > side * side || reach_.row > side) {
        throw InputError(
            "`radius` reaches {} columns and {} rows. The limit is that of a square with a radius "
            "of {} cells, so take a smaller one, or resample the raster to larger cells.",
            reach_.col, reach_.row, longest_radius_cells);
    }
    const Cell middle = middle_of(results);
    if (const std::optional<GroundMetric> metric = metric_at(middle);
        metric && !holds_a_neighbour) {
        throw InputError(
            "`radius` is in metres, and reaches no neighbour on cells of {:.3g} by {:.3g} m. Take "
            "a larger one, or give `radius_cells`.",
            metric->per_col.length(), metric->per_row.length());
    }
    if (varies_ && !by_rows_) {  // Between the samples.
        reach_ = {reach_.col + reach_.col / 8 + 1, reach_.row + reach_.row / 8 + 1};
    }
    if (rim_error > 0) {
        context.warn(fmt::format(
            "The map's scale changes within a window, so its rim is off by up to {:.0f} m. "
            "For windows this wide, warp the raster to degrees or to a local projection.",
            rim_error));
    }
    usual_size_ = sample_at(middle).window->size();
    if (usual_size_ == 0 && !outline_.holds_its_middle() && metric_at(middle)) {
        throw InputError(
            "No cell has its centre between `inner_radius` and the radius. Widen the annulus.");
    }
}

double WindowMap::rim_error_at(Cell cell) {
    const std::optional<GroundMetric> metric = metric_at(cell);
    if (!metric || !outline_.is_in_metres()) return 0;
    double worst = 0;
    const double radius = outline_.radius();
    for (const GroundOffset way :
         {GroundOffset{radius, 0}, {0, radius}, {-radius, 0}, {0, -radius}}) {
        const Coordinates rim = grid_.coordinates_of({cell, metric->on_grid(way)});
        worst = std::max(
            worst, std::abs(scales_.frame().metres_between(grid_.centre_of(cell), rim) - radius));
    }
    return worst < std::sqrt(metric->cell_area()) / 2 || worst < 1e-3 * radius ? 0 : worst;
}

std::optional<GroundMetric> WindowMap::metric_at(Cell cell) {
    const std::optional<GroundMetric> metric = scales_.metric_at(cell);
    return varies_ ? metric : metric.value_or(GroundMetric{});
}

Window WindowMap::offsets_for(const GroundMetric& metric) const {
    const auto whole = [](double cells) {
        return static_cast<int>(std::fmin(cells, max_grid_side));
    };
    const GridOffset reach = outline_.reach_on(metric);
    return overlap(Window::of({}).grown(Cell{whole(reach.cols), whole(reach.rows)}), allowed_);
}

Window WindowMap::offsets_of_row(const GroundMetric& metric) const {
    Window offsets = offsets_for(metric);
    if (outline_.is_square() || !outline_.is_in_metres()) return offsets;
    // A circle is widest nearer the pole, and goes all around one that it holds.
    constexpr double degree = std::numbers::pi / 180;
    const double angle = 1.01 * outline_.radius() / scales_.frame().earth_radius();
    const double sine =
        std::sin(std::min(angle, 1.57)) / std::cos(scales_.frame().degrees().y * degree);
    const double step = std::abs(grid_.transform.x_per_col) * grid_.crs.degrees_per_unit();
    const double cols = (sine < 1 && angle < 1 ? std::asin(sine) / degree : 180) / step;
    const Cell reach{
        static_cast<int>(std::fmin(cols, max_grid_side)),
        static_cast<int>(std::fmin(1.01 * outline_.reach_on(metric).rows, max_grid_side))};
    return overlap(Window::of({}).grown(reach), allowed_);
}

kernels::FocalWindow WindowMap::window_of_row(int row, const GroundMetric& metric) const {
    using GeographicLib::Math;
    const Window offsets = offsets_of_row(metric);
    const Ellipsoid ellipsoid = grid_.crs.ellipsoid();
    const GeographicLib::Geocentric earth(ellipsoid.equatorial_radius, ellipsoid.flattening);
    const double unit = grid_.crs.degrees_per_unit();
    const double latitude = unit * grid_.centre_of({0, row}).y;
    // Each row's distance from the axis and above the equator. They are NaN beyond a pole.
    const auto parallel_at = [&](int offset) {
        std::array<double, 3> place{};
        earth.Forward(latitude + unit * offset * grid_.transform.y_per_row, 0, 0, place[0],
                      place[1], place[2]);
        return std::pair(place[0], place[2]);
    };
    std::vector<std::pair<double, double>> parallels;
    std::vector<std::pair<double, double>> turns;
    for (int offset = offsets.row; offset < offsets.end_row(); ++offset) {
        parallels.push_back(parallel_at(offset));
    }
    for (int offset = offsets.col; offset < offsets.end_col(); ++offset) {
        const double longitude = unit * offset * grid_.transform.x_per_col;
        turns.emplace_back(Math::sind(longitude), Math::cosd(longitude));
    }
    const auto [from_axis, from_equator] = parallel_at(0);
    const double sine = Math::sind(latitude);
    const double cosine = Math::cosd(latitude);
    const double diameter = 2 * scales_.frame().earth_radius();
    return outline_.window(offsets, [&](int col, int down) {
        const auto [radius, height] = parallels[down - offsets.row];
        if (std::isnan(radius)) return metric.offset(col, down);
        const double east = radius * turns[col - offsets.col].first;
        const double outward = radius * turns[col - offsets.col].second - from_axis;
        const double up = height - from_equator;
        const double north = cosine * up - sine * outward;
        const double chord = std::sqrt(east * east + outward * outward + up * up);
        const double arc = diameter * std::asin(std::min(chord / diameter, 1.0));
        const double level = std::sqrt(east * east + north * north);
        return level > 0 ? GroundOffset{east * arc / level, north * arc / level}
                         : GroundOffset{0, arc};
    });
}

WindowMap::Shared WindowMap::shared(kernels::FocalWindow window) {
    Shared& known = distinct_[values_of(
        window.runs, [](Window run) { return std::array{run.col, run.row, run.cols}; })];
    if (!known) known = std::make_shared<kernels::FocalWindow>(std::move(window));
    return known;
}

WindowMap::Sample WindowMap::sample_at(Cell cell) {
    if (const Key row{cell.row}; by_rows_ && windows_.contains(row)) return {row, windows_.at(row)};
    const std::optional<GroundMetric> exact = metric_at(by_rows_ ? Cell{0, cell.row} : cell);
    if (!exact) {
        return {{std::numeric_limits<int>::max() / 2}, shared({})};
    }

    GroundMetric metric = *exact;
    Key key{by_rows_ ? cell.row : 0};
    if (varies_ && !by_rows_) {
        const auto azimuth = [](GroundOffset way) { return std::atan2(way.east, way.north); };
        const double first = azimuth(metric.per_col);
        key = {
            rounded_metric(std::log(metric.per_col.length())),
            rounded_metric(std::log(metric.per_row.length())),
            rounded_metric(std::remainder(azimuth(metric.per_row) - first, 2 * std::numbers::pi)),
            outline_.has_direction() ? rounded_metric(first) : 0};
        const auto way = [](int length, int angle) {
            const double metres = std::exp(length * metric_step);
            return GroundOffset{metres * std::sin(angle * metric_step),
                                metres * std::cos(angle * metric_step)};
        };
        metric = {way(key[0], key[3]), way(key[1], key[3] + key[2])};
    }
    Shared& window = windows_[key];
    if (window) return {key, window};
    const Window offsets = by_rows_ ? offsets_of_row(metric) : offsets_for(metric);
    if (const Cell far = reach_of_offsets(offsets); far.col > reach_.col || far.row > reach_.row) {
        throw InputError(
            "The map is too distorted near row {}, column {} for a `radius` in metres. Set an "
            "`extent` that leaves that out, or warp the raster to degrees.",
            cell.row, cell.col);
    }
    window = shared(by_rows_ ? window_of_row(cell.row, metric)
                             : outline_.window(offsets, [&](int col, int row) {
                                   return metric.offset(col, row);
                               }));
    return {key, window};
}

/// Halves `cells` until nine samples agree on a window, or on the metric.
void WindowMap::cut(Window cells, Window tile, std::vector<kernels::FocalRegion>& regions,
                    Progress& progress) {
    if (overlap(cells, tile).empty()) return;
    progress.poll();
    std::array<Sample, 9> samples;
    for (int index = 0; Sample& sample : samples) {
        const Cell cell = spread_over(cells, index % 3, index / 3, 2);
        Sample& known = samples_[std::int64_t{cell.row} * grid_.cols + cell.col];
        if (!known.window) known = sample_at(cell);
        sample = known;
        ++index;
    }
    const auto differ = [&](int a, int b) {
        const auto is_near = [](int one, int other) { return std::abs(one - other) <= 1; };
        return samples.at(a).window != samples.at(b).window &&
               (by_rows_ || !std::ranges::equal(samples.at(a).key, samples.at(b).key, is_near));
    };
    bool across = false;
    bool down = false;
    for (const int line : {0, 1, 2}) {
        across = across || differ(3 * line, 3 * line + 1) || differ(3 * line + 1, 3 * line + 2);
        down = down || differ(line, line + 3) || differ(line + 3, line + 6);
    }
    if (!across && !down) return regions.push_back({overlap(cells, tile), samples[4].window});
    const Tiling halves{cells, divide_up(cells.cols, across ? 2 : 1),
                        divide_up(cells.rows, down ? 2 : 1)};
    for (int index = 0; index < halves.size(); ++index) cut(halves[index], tile, regions, progress);
}

std::vector<kernels::FocalRegion> WindowMap::regions_of(Window tile, Progress& progress) {
    if (!varies_) return {{tile, sample_at({}).window}};
    distinct_.clear();
    std::vector<kernels::FocalRegion> regions;
    const Tiling lattice{results_, by_rows_ ? results_.cols : 1024, by_rows_ ? 16 : 1024};
    for (int index = 0; index < lattice.size(); ++index) {
        samples_.clear();
        windows_.clear();
        cut(lattice[index], tile, regions, progress);
    }
    return regions;
}

}  // namespace terracast::filters
