#include "engine/geodesy/globe.hpp"

#include <GeographicLib/Geocentric.hpp>
#include <GeographicLib/Geodesic.hpp>
#include <GeographicLib/NormalGravity.hpp>
#include <cmath>

#include "engine/geodesy/bend_fit.hpp"
#include "engine/geodesy/ground_frame.hpp"

namespace terracast {

namespace {

using kernels::SiteNode;
using Floats = std::array<float, 3>;

/// The most that the vertical or the grid may turn between nodes, in radians. Interpolating then
/// errs by an eighth of its square.
constexpr double most_turn = 2e-3;
constexpr int most_shift = 8;

double distance(const Floats& a, const Floats& b = {}) {
    return std::hypot(double{a[0]} - b[0], double{a[1]} - b[1], double{a[2]} - b[2]);
}

/// Calls `visit` for 9 x 9 cells that span the window.
template <class Visit>
void for_samples_of(Window window, Visit visit) {
    constexpr std::int64_t gaps = 8;
    for (int i = 0; i <= gaps; ++i) {
        for (int j = 0; j <= gaps; ++j) {
            visit(Cell{window.col + static_cast<int>((window.cols - std::int64_t{1}) * i / gaps),
                       window.row + static_cast<int>((window.rows - std::int64_t{1}) * j / gaps)});
        }
    }
}

}  // namespace

double area_of(const SiteNode& node) {
    const auto& [a, b] = std::pair(node.per_col, node.per_row);
    return distance(
        {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]});
}

double metres_between(Coordinates a, Coordinates b) {
    double metres = 0;
    GeographicLib::Geodesic::WGS84().Inverse(a.y, a.x, b.y, b.x, metres);
    return metres;
}

Globe::Globe(const Georeference& raster, int least_shift) : raster_(raster) {
    if (raster.crs.is_on_globe()) {
        to_degrees_.emplace(raster.crs, raster.crs.longitude_latitude());
        ellipsoid_ = raster.crs.ellipsoid();
        prime_meridian_ = raster.crs.prime_meridian();
    }
    shift_ = std::max(least_shift, widest_shift());
}

std::optional<Coordinates> Globe::degrees_at(double col, double row) const {
    if (!to_degrees_) return std::nullopt;
    const std::optional<Coordinates> degrees =
        (*to_degrees_)(raster_.transform.to_map(col + 0.5, row + 0.5));
    if (!degrees || std::abs(degrees->y) > 90) return std::nullopt;
    return Coordinates{degrees->x + prime_meridian_, degrees->y};
}

SiteNode Globe::node_at(Cell cell) const {
    if (!to_degrees_) {
        // At latitude and longitude 0, the y axis is east and the z axis north.
        const GroundFrame flat(raster_, cell);
        const auto fixed = [](GroundOffset step) {
            return Floats{0, static_cast<float>(step.east), static_cast<float>(step.north)};
        };
        return {{1, 0, 0},
                fixed(flat.metric().per_col),
                fixed(flat.metric().per_row),
                static_cast<float>(flat.earth_radius()),
                1};
    }

    const double unknown = std::nan("");
    const auto place = [&](double cols, double rows) {
        return degrees_at(cell.col + cols, cell.row + rows).value_or(Coordinates{unknown, unknown});
    };
    const GeographicLib::Geocentric earth(ellipsoid_.equatorial_radius, ellipsoid_.flattening);
    const auto across_centre = [&](double cols, double rows) {
        std::array<double, 3> ahead{};
        std::array<double, 3> behind{};
        const Coordinates to = place(cols / 4, rows / 4);
        const Coordinates from = place(-cols / 4, -rows / 4);
        earth.Forward(to.y, to.x, 0, ahead[0], ahead[1], ahead[2]);
        earth.Forward(from.y, from.x, 0, behind[0], behind[1], behind[2]);
        Floats step{};
        std::ranges::transform(ahead, behind, step.begin(),
                               [](double a, double b) { return static_cast<float>(2 * (a - b)); });
        return step;
    };

    using GeographicLib::Math;
    const auto [longitude, latitude] = place(0, 0);
    return {.up = {static_cast<float>(Math::cosd(latitude) * Math::cosd(longitude)),
                   static_cast<float>(Math::cosd(latitude) * Math::sind(longitude)),
                   static_cast<float>(Math::sind(latitude))},
            .per_col = across_centre(1, 0),
            .per_row = across_centre(0, 1),
            .earth_radius = static_cast<float>(mean_radius_at(ellipsoid_, latitude)),
            .gravity = static_cast<float>(
                GeographicLib::NormalGravity::WGS84().SurfaceGravity(latitude) / 9.80665)};
}

/// Returns log2 of the widest node spacing that keeps within `most_turn`. It samples the whole
/// raster, so that a cell's result does not depend on which others are asked for.
int Globe::widest_shift() const {
    double turn_per_cell = 0;
    for_samples_of(raster_.window(), [&](Cell cell) {
        const SiteNode here = node_at(cell);
        const double size = std::max(distance(here.per_col), distance(here.per_row));
        const Cell inwards{cell.col > 0 ? -1 : 1, cell.row > 0 ? -1 : 1};
        for (const Cell next :
             {Cell{cell.col + inwards.col, cell.row}, Cell{cell.col, cell.row + inwards.row}}) {
            const SiteNode there = node_at(next);
            // std::max keeps its first argument when another is NaN.
            turn_per_cell = std::max({turn_per_cell, distance(here.up, there.up),
                                      distance(here.per_col, there.per_col) / size,
                                      distance(here.per_row, there.per_row) / size});
        }
    });
    int shift = most_shift;
    while (shift > 0 && turn_per_cell * (1 << shift) > most_turn) --shift;
    return shift;
}

double Globe::turn_per_cell() const {
    const auto unit = [](Floats step) {
        const double length = distance(step);
        for (float& part : step) part = static_cast<float>(part / length);
        return step;
    };
    double most = 0;
    for_samples_of(raster_.window(), [&](Cell cell) {
        // Across several cells, the turn stands out from the rounding of the floats.
        const Cell way{std::min(64, raster_.cols / 2), std::min(64, raster_.rows / 2)};
        const SiteNode here = node_at(cell);
        for (const Cell step : {Cell{cell.col < way.col ? way.col : -way.col, 0},
                                Cell{0, cell.row < way.row ? way.row : -way.row}}) {
            const SiteNode there = node_at({cell.col + step.col, cell.row + step.row});
            const double cells = std::max(1, std::abs(step.col + step.row));
            most = std::max({most, distance(here.up, there.up) / cells,
                             distance(unit(here.per_row), unit(there.per_row)) / cells});
        }
    });
    return most;
}

Cell Globe::cell_of(Cell node) const {
    return {std::min(node.col << shift_, raster_.cols - 1),
            std::min(node.row << shift_, raster_.rows - 1)};
}

Cell Globe::halo_of(Window cells, double metres) const {
    double cols = 0;
    double rows = 0;
    GroundFrame frame(raster_);
    for_samples_of(cells, [&](Cell cell) {
        // A row that lies on a pole has no frame, so its neighbour stands for it.
        const Cell inwards{cell.col, cell.row + (cell.row > 0 ? -1 : 1)};
        if (!frame.try_to_move_to({cell}) && !frame.try_to_move_to({inwards})) return;
        const kernels::Bend bend = metres > 0 ? frame.bend() : kernels::Bend{};
        const GridOffset way = frame.reach_of(metres, bend);
        cols = std::max(cols, way.cols);
        rows = std::max(rows, way.rows);
    });
    // The scale may be a little finer between the samples, and a ray needs the cell beside it.
    const auto reach = [](double count, int room) {
        return static_cast<int>(std::min<double>(1.01 * count + 2, room));
    };
    return {reach(cols, raster_.cols), reach(rows, raster_.rows)};
}

bool Globe::bends_rays(double metres) const {
    bool bends = false;
    GroundFrame frame(raster_);
    for_samples_of(raster_.window(), [&](Cell cell) {
        bends = bends || (frame.try_to_move_to({cell}) && frame.bend().straight_metres < metres);
    });
    return bends;
}

double Globe::span() const {
    double longest = 0;
    for_samples_of(raster_.window(), [&](Cell cell) {
        const SiteNode node = node_at(cell);
        // std::max keeps its first argument when the other is NaN.
        longest = std::max(longest, std::hypot(raster_.cols * distance(node.per_col),
                                               raster_.rows * distance(node.per_row)));
    });
    return 1.1 * longest;  // The axes need not be square to each other.
}

kernels::BendLattice Globe::bends(Window cells, Window ground, Grid<kernels::Bend>& nodes,
                                  Progress& progress) const {
    // Each node takes 16 geodesics to find, so even on the coarsest grid it serves 64 cells.
    const int shift = std::max(shift_ + 1, 3);
    const Cell first{cells.col >> shift, cells.row >> shift};
    nodes = {((cells.end_col() - 1) >> shift) - first.col + 2,
             ((cells.end_row() - 1) >> shift) - first.row + 2};
    GroundFrame frame(raster_);
    const Window which{first.col, first.row, nodes.cols(), nodes.rows()};
    for_each_cell(nodes.view(), which, [&](Cell node, kernels::Bend& bend) {
        const Cell cell{std::min(node.col << shift, raster_.cols - 1),
                        std::min(node.row << shift, raster_.rows - 1)};
        bend = frame.try_to_move_to({cell})
                   ? shared_within((1 << shift) / 2.0, frame.bend(), frame.metric())
                   : kernels::Bend::singular();
        progress.poll();
    });
    return {nodes.view(), shift, ground.local(Cell{first.col << shift, first.row << shift})};
}

Window Globe::nodes_for(Window cells) const {
    const Cell first{cells.col >> shift_, cells.row >> shift_};
    return {first.col, first.row, ((cells.end_col() - 1) >> shift_) - first.col + 2,
            ((cells.end_row() - 1) >> shift_) - first.row + 2};
}

Grid<SiteNode> Globe::nodes(Window which, Progress& progress) const {
    // Kernels index the nodes' floats with 32 bits.
    if (which.size() > max_grid_cells / std::int64_t{sizeof(SiteNode) / sizeof(float)}) {
        throw InputError(
            "The DEM has too many cells that are this coarse. Set a smaller `extent`.");
    }
    const auto place = [&](std::int64_t node, int count) {
        return static_cast<int>(std::min<std::int64_t>(node << shift_, count - 1));
    };
    Grid<SiteNode> nodes(which.cols, which.rows);
    for (int row = 0; row < which.rows; ++row) {
        for (int col = 0; col < which.cols; ++col) {
            nodes[{col, row}] = node_at(
                {place(which.col + col, raster_.cols), place(which.row + row, raster_.rows)});
        }
        progress.poll();
    }
    return nodes;
}

kernels::SiteLattice Globe::lattice(GridView<const SiteNode> nodes, Window which,
                                    Window ground) const {
    return {nodes, shift_, ground.local(Cell{which.col << shift_, which.row << shift_}),
            ground.local(Cell{raster_.cols - 1, raster_.rows - 1})};
}

}  // namespace terracast
