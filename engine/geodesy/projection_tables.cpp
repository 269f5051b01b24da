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

/// Returns the latitude whose tangent is `factor` times that of `degrees`. A factor of 1 - f gives
/// the reduced latitude.
double scaled_latitude(double degrees, double factor) {
    return Math::atan2d(factor * Math::sind(degrees), Math::cosd(degrees));
}

/// The part of the globe that the DEM covers, as found from the nodes of the inverse table.
struct Coverage {
    double south = 90;  ///< Reduced latitudes, in degrees.
    double north = -90;
    bool is_whole = true;  ///< Whether every node is on the globe.
    GridOffset placed;     ///< The grid position of one node that is on the globe.
};

/// Fills the inverse table (grid position to unit vector), with a node for each cell of `nodes`.
Coverage tabulate_inverse(const Georeference& dem, const Projection& projection, Window nodes,
                          GridView<float> table, Progress& progress) {
    const Transformation to_degrees(dem.crs, dem.crs.longitude_latitude());
    const double prime_meridian = dem.crs.prime_meridian();
    Coverage coverage;
    for (int row = 0; row < nodes.rows; ++row) {
        for (int col = 0; col < nodes.cols; ++col) {
            const GridOffset place{col / double{projection.nodes_per_col} - 0.5,
                                   row / double{projection.nodes_per_row} - 0.5};
            // A grid's edge may lie past a pole, and the vectors go smoothly on there.
            const std::optional<Coordinates> degrees = to_degrees(dem.coordinates_of({{}, place}));
            coverage.is_whole = coverage.is_whole && degrees;
            if (!degrees) continue;
            const double latitude = scaled_latitude(degrees->y, 1 - projection.flattening);
            const double longitude = degrees->x + prime_meridian;
            const std::array vector{Math::cosd(latitude) * Math::cosd(longitude),
                                    Math::cosd(latitude) * Math::sind(longitude),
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

/// Samples map coordinates along parallels of latitude, on both sides of a middle longitude.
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

    /// Returns the map width of 360 degrees in a cylindrical projection, and otherwise 0.
    double x_per_turn() const { return 2 * half_turn * x_per_node_; }

    /// Returns a parallel's nodes, from 180 degrees west of the middle to 180 degrees east.
    std::vector<Coordinates> along(double latitude) const {
        std::vector<Coordinates> nodes(2 * half_turn + 1, at(0, latitude));
        for (int node = -half_turn; node <= half_turn; ++node) {
            Coordinates& place = nodes[half_turn + node];
            place = x_per_node_ != 0 ? Coordinates{middle_x_ + node * x_per_node_, place.y}
                                     : at(node, latitude);
        }
        // Interpolation right up to the map's cut needs two nodes extrapolated past it. The third
        // is nodata, and separates those from the far side.
        const std::vector<Coordinates> given = nodes;
        for (const int way : {-1, 1}) {
            for (int count = 1, past_cut = 3; count <= half_turn; ++count) {
                const int node = half_turn + way * count;
                const bool is_cut =
                    past_cut >= 3 && jumps(given[node - 2 * way], given[node - way], given[node]);
                past_cut = is_cut ? 1 : past_cut + 1;
                if (past_cut == 3) nodes[node] = nowhere;
                if (past_cut >= 3) continue;
                nodes[node] =
                    continued(nodes[node - 3 * way], nodes[node - 2 * way], nodes[node - way]);
            }
        }
        return nodes;
    }

private:
    Coordinates at(int node, double latitude) const {
        return to_map_(Coordinates{longitude_ + node * degrees_per_node, latitude})
            .value_or(nowhere);
    }

    /// Whether the step from `b` to `c` is so much longer than that from `a` to `b` that it crosses
    /// the map's cut. The margin is for a pole, where the steps are nothing but rounding.
    static bool jumps(Coordinates a, Coordinates b, Coordinates c) {
        return !(std::hypot(c.x - b.x, c.y - b.y) <= 4 * std::hypot(b.x - a.x, b.y - a.y) + 1e-3);
    }

    /// Extrapolates the next point on the parabola through three evenly spaced points.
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

    // Nodes lie about half a degree apart.
    const auto gaps =
        static_cast<int>(std::min(512.0, globe.span() / radius * Projection::nodes_per_radian + 8));
    const Window nodes{0, 0, gaps + 1, gaps + 1};
    projection_.nodes_per_col = static_cast<float>(gaps) / static_cast<float>(dem.cols);
    projection_.nodes_per_row = static_cast<float>(gaps) / static_cast<float>(dem.rows);
    inverse_ = {nodes.cols, 3 * nodes.rows, nodata};
    const Coverage coverage = tabulate_inverse(dem, projection_, nodes, inverse_.view(), progress);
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
    projection_.dem = dem.window();
    projection_.period = period_of(dem);
    if (dem.transform.y_per_col == 0 && dem.transform.x_per_row == 0) {
        projection_.cols_per_turn =
            static_cast<float>(std::abs(parallels.x_per_turn() / dem.transform.x_per_col));
    }
    const double cell_size = globe.span() / std::hypot(dem.cols, dem.rows);
    constexpr double rounding = 8;  // Metres, in the third difference of four points.
    projection_.tolerance = static_cast<float>(std::max(1.0 / 16, rounding / cell_size));

    // The latitude range has a margin of a degree, which also takes in a pole that lies between the
    // inverse table's nodes.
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
