#include "engine/tools/solar/weather/station.hpp"

#include <cmath>

namespace terracast::solar {

Coordinates station_place(std::optional<Coordinates> of_file, const std::optional<Point>& point,
                          const TiledDem& terrain, const Warn& warn) {
    const Georeference& dem = terrain.grid();
    const Coordinates middle = terrain.place_of(middle_of(dem.window()));
    std::optional<Coordinates> place = of_file.value_or(middle);
    if (point) {
        const Crs own = Crs::parse(point->crs, "station");
        place = Transformation(own ? own : dem.crs, Crs::parse("EPSG:4326", "station"))(point->at);
    }
    if (!place || std::abs(place->y) > 90) {
        throw InputError("`station` {:.120} is no place on the Earth. Give x before y.",
                         to_text(point.value_or(Point{})));
    }

    constexpr double far = 200'000;  // m
    if (const double metres = metres_between(*place, middle); metres > far) {
        warn(
            fmt::format("The weather station, at longitude {:.2f} and latitude {:.2f}, is {:.0f} "
                        "km from the DEM's middle.",
                        place->x, place->y, metres / 1000));
    }
    return *place;
}

double station_height(const std::optional<Point>& point, TiledDem& terrain, double sea_level,
                      Progress& progress) {
    if (point) {
        const Georeference& dem = terrain.grid();
        const Crs own = Crs::parse(point->crs, "station");
        const auto on_map = Transformation(own ? own : dem.crs, dem.crs)(point->at);
        const std::optional<Cell> cell = on_map ? dem.cell_under(*on_map) : std::nullopt;
        const float ground = cell ? terrain.height_at(*cell, progress) : nodata;
        if (!std::isnan(ground)) return ground - sea_level;
    }
    return terrain.heights_in_reach().mean() - sea_level;
}

}  // namespace terracast::solar
