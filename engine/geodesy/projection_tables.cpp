#include "engine/geodesy/projection_tables.hpp"

#include <GeographicLib/Math.hpp>
#include <algorithm>
#include <cmath>

#include "engine/geodesy/globe.hpp"
#include "engine/geodesy/seam.hpp"

namespace terracast {

namespace {

using GeographicLib::Math;
using kernels::Projection;

constexpr int half_turn = Projection::nodes_per_turn / 2;
constexpr double degrees_per_node = 180.0 / half_turn;
constexpr Coordinates nowhere{nodata, nodata};

/// The latitude whose tangent is that many times as great. 1 - f gives the reduced latitude.
double scaled_latitude(double degrees, double factor) {
    return Math::atan2d(factor * Math::sind(degrees), Math::cosd(degrees));
}

/// What the nodes of the inverse table tell of the DEM.
struct Coverage {
    double south = 90;  ///< Reduced latitudes, in degrees.
    double north = -90;
    bool is_whole = true;  ///< Whether every node is on the globe.
    GridOffset placed;     ///< One that is.
};

/// Fills the table, which has a node at each cell of `nodes`.
Coverage tabulate_inverse(const Georeference& dem, const Globe& globe, const Projection& projection,
                          Window nodes, GridView<float> table, Progress& progress) {
    Coverage coverage;
    for (int row = 0; row < nodes.rows; ++row) {
        // An outermost row that lies on a pole may round to beyond it.
        constexpr double inset = 1e-4;
        const double rows = std::clamp(row / double{projection.nodes_per_row}, inset,
                                       std::max(3, dem.rows - 1) - inset);
        for (int col = 0; col < nodes.cols; ++col) {
            const GridOffset place{col / double{projection.nodes_per_col}, rows};
            const std::optional<Coordinates> degrees = globe.degrees_at(place.cols, place.rows);
            coverage.is_whole = coverage.is_whole && degrees;
            if (!degrees) continue;
            const double latitude = scaled_latitude(degrees->y, 1 - projection.flattening);
            const std::array vector{Math::cosd(latitude) * Math::cosd(degrees->x),
                                    Math::cosd(latitude) * Math::sind(degrees->x),
                                    Math::sind(latitude)};
            for (int plane = 0; const double part : vector) {
                table[{col, row + nodes.rows * plane++}] = static_cast<float>(part);
            }
            coverage.south = std::min(coverage.south, latitude);
            coverage.north = std::max(coverage.north, latitude);
            coverage.placed = place;
        }
        progress.poll();
    }
    return coverage;
}

/// The map's coordinates along parallels, from a middle longitude.
class Parallels {
public:
    Parallels(const Crs& crs, Coordinates middle, double longitude)
        : to_map_(crs.longitude_latitude(), crs),
          middle_x_(middle.x),
          longitude_(longitude - crs.prime_meridian()) {
        // Of two steps, at most one passes the cut of the map.
        const auto step_at = [&](double latitude) {
            const Coordinates here = at(0, latitude);
            const Coordinates east = at(1, latitude);
            const Coordinates west = at(-1, latitude);
            return std::abs(east.x - here.x) < std::abs(here.x - west.x)
                       ? Coordinates{east.x - here.x, east.y - here.y}
                       : Coordinates{here.x - west.x, here.y - west.y};
        };
        const Coordinates low = step_at(10);
        const Coordinates high = step_at(60);
        if (std::abs(low.x - high.x) + std::abs(low.y) + std::abs(high.y) <
            1e-9 * std::abs(low.x)) {
            x_per_node_ = low.x;
        }
    }

    /// In a cylindrical projection, the x of one turn. Otherwise 0.
    double x_per_turn() const { return 2 * half_turn * x_per_node_; }

    /// From half a turn west to half a turn east.
    std::vector<Coordinates> along(double latitude) const {
        std::vector<Coordinates> nodes(2 * half_turn + 1, at(0, latitude));
        for (int node = -half_turn; node <= half_turn; ++node) {
            Coordinates& place = nodes[half_turn + node];
            place = x_per_node_ != 0 ? Coordinates{middle_x_ + node * x_per_node_, place.y}
                                     : at(node, latitude);
        }
        // Interpolation right up to a cut needs two nodes beyond it that are on this side.
        for (const int way : {-1, 1}) {
            for (int count = 1, beyond_cut = 0; count <= half_turn; ++count) {
                const auto before = [&](int back) {
                    return nodes[half_turn + way * (count - back)];
                };
                Coordinates& place = nodes[half_turn + way * count];
                if (beyond_cut == 0 && !jumps(before(2), before(1), place)) continue;
                place = ++beyond_cut > 2 ? nowhere : continued(before(3), before(2), before(1));
            }
        }
        return nodes;
    }

private:
    Coordinates at(int node, double latitude) const {
        return to_map_(Coordinates{longitude_ + node * degrees_per_node, latitude})
            .value_or(nowhere);
    }

    /// The margin is for a pole, where the steps are nothing but rounding.
    static bool jumps(Coordinates a, Coordinates b, Coordinates c) {
        return !(std::hypot(c.x - b.x, c.y - b.y) <= 4 * std::hypot(b.x - a.x, b.y - a.y) + 1e-3);
    }

    /// Along the parabola through three evenly spaced points.
    static Coordinates continued(Coordinates a, Coordinates b, Coordinates c) {
        return {a.x + 3 * (c.x - b.x), a.y + 3 * (c.y - b.y)};
    }

    Transformation to_map_;
    double middle_x_;
    double longitude_;
    double x_per_node_ = 0;
};

}  // namespace

ProjectionTables::ProjectionTables(const Georeference& dem, Progress& progress, const Warn& warn) {
    const Globe globe(dem);
    const auto [radius, flattening] = dem.crs.ellipsoid();
    projection_.polar_radius = static_cast<float>(radius * (1 - flattening));
    projection_.flattening = static_cast<float>(flattening);

    // Nodes lie about half a degree apart, and no closer than the cells. A cubic needs four.
    const double most = std::min(512.0, globe.span() / radius * Projection::nodes_per_radian + 8);
    const auto gaps = [&](int cells) { return std::clamp(cells - 1, 3, static_cast<int>(most)); };
    const auto per_cell = [&](int cells) { return 1.0F * gaps(cells) / std::max(3, cells - 1); };
    const Window nodes{0, 0, gaps(dem.cols) + 1, gaps(dem.rows) + 1};
    projection_.nodes_per_col = per_cell(dem.cols);
    projection_.nodes_per_row = per_cell(dem.rows);
    inverse_ = {nodes.cols, 3 * nodes.rows, nodata};
    const Coverage coverage =
        tabulate_inverse(dem, globe, projection_, nodes, inverse_.view(), progress);
    if (!coverage.is_whole) {
        warn(
            "Part of the DEM lies beyond what its CRS can place. Long sight lines cannot be "
            "followed to or from the cells beside that part.");
    }

    GridOffset middle{(dem.cols - 1) / 2.0, (dem.rows - 1) / 2.0};
    if (!globe.degrees_at(middle.cols, middle.rows)) middle = coverage.placed;
    const double longitude = globe.degrees_at(middle.cols, middle.rows).value_or(Coordinates{}).x;
    const Parallels parallels(dem.crs, dem.coordinates_of({{}, middle}), longitude);
    projection_.middle_longitude =
        static_cast<float>(std::remainder(longitude, 360) * Math::degree());
    projection_.middle_col = static_cast<float>(middle.cols);
    projection_.period = period_of(dem);
    if (dem.transform.y_per_col == 0 && dem.transform.x_per_row == 0) {
        projection_.cols_per_turn =
            static_cast<float>(std::abs(parallels.x_per_turn() / dem.transform.x_per_col));
    }
    const double cell_size = globe.span() / std::hypot(dem.cols, dem.rows);
    constexpr double rounding = 8;  // Metres, in the third difference of four points.
    projection_.tolerance = static_cast<float>(std::max(1.0 / 16, rounding / cell_size));

    // With a margin of a degree, which also takes in a pole that lies between the nodes above.
    const auto node_at = [](double latitude) {
        return static_cast<int>(std::clamp(latitude, -90.0, 90.0) / degrees_per_node);
    };
    projection_.first_latitude = node_at(coverage.south - 1.5);
    const int rows = std::max(4, node_at(coverage.north + 1.5) - projection_.first_latitude + 1);
    forward_ = {2 * half_turn + 1, 2 * rows};
    for (int row = 0; row < rows; ++row) {
        const double reduced = (projection_.first_latitude + row) * degrees_per_node;
        for (int col = 0; const Coordinates at :
                          parallels.along(scaled_latitude(reduced, 1 / (1 - flattening)))) {
            const Coordinates place = dem.transform.to_grid(at);
            forward_[{col, row}] = static_cast<float>(place.x - 0.5);
            forward_[{col++, rows + row}] = static_cast<float>(place.y - 0.5);
        }
        progress.poll();
    }
}

Projection ProjectionTables::view_for(Window ground) const {
    Projection view = projection_;
    view.forward = forward_.view();
    view.inverse = inverse_.view();
    view.origin = {ground.col, ground.row};
    return view;
}

}  // namespace terracast
