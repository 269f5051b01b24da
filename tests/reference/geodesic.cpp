#include "tests/reference/geodesic.hpp"

#include <GeographicLib/Ellipsoid.hpp>
#include <GeographicLib/GeodesicLine.hpp>
#include <algorithm>
#include <limits>

namespace terracast::reference {

using GeographicLib::Geodesic;

std::vector<Waypoint> Earth::path_along(Waypoint from, double azimuth, double metres) const {
    const Degrees start = degrees_at(from.col, from.row);
    const GeographicLib::GeodesicLine line(Geodesic::WGS84(), start.latitude, start.longitude,
                                           azimuth);
    const auto pieces = static_cast<int>(std::ceil(metres / spacing));
    std::vector<Waypoint> path{{from.col, from.row, 0}};
    for (int piece = 1; piece <= pieces; ++piece) {
        Degrees at;
        line.Position(metres * piece / pieces, at.latitude, at.longitude);
        path.push_back(on_grid(at));
        path.back().metres = metres * piece / pieces;
    }
    return path;
}

std::vector<Waypoint> Earth::path_between(Waypoint from, Waypoint to) const {
    const Degrees start = degrees_at(from.col, from.row);
    const Degrees end = degrees_at(to.col, to.row);
    double metres = 0;
    double azimuth = 0;
    double arriving = 0;
    Geodesic::WGS84().Inverse(start.latitude, start.longitude, end.latitude, end.longitude, metres,
                              azimuth, arriving);
    std::vector<Waypoint> path = path_along(from, azimuth, metres);
    path.back() = {to.col, to.row, metres};
    return path;
}

double Earth::drop_per_square_metre(Waypoint at) const {
    const double latitude = degrees_at(at.col, at.row).latitude;
    const auto& figure = GeographicLib::Ellipsoid::WGS84();
    return (1 - 1.0 / 7) / 2 /
           std::sqrt(figure.MeridionalCurvatureRadius(latitude) *
                     figure.TransverseCurvatureRadius(latitude));
}

double Earth::margin(const Heights& ground, Waypoint observer, double eye_height,
                     Waypoint target) const {
    const std::vector<Waypoint> path = path_between(observer, target);
    const double drop = drop_per_square_metre(observer);
    const double eye = ground_height(ground, observer.col, observer.row) + eye_height;
    double slope = -std::numeric_limits<double>::infinity();
    for (const Crossing& at : crossings_between(ground, path)) {
        slope = std::max(slope, (at.height - eye) / at.metres - drop * at.metres);
    }
    const double metres = path.back().metres;
    return eye + metres * (slope + drop * metres) - ground_height(ground, target.col, target.row);
}

}  // namespace terracast::reference
