#include "engine/solar/station.hpp"

#include <cmath>

namespace terracast::solar {

Station station_for(const Weather& weather, const std::optional<Point>& point,
                    std::optional<double> height, Landscape& landscape, double sea_level,
                    const Warn& warn, Progress& progress) {
    const Georeference& dem = landscape.grid();
    const Coordinates middle = landscape.place_of(middle_of(dem.window()));
    Station station =
        weather.station.value_or(Station{middle, landscape.heights_in_reach().mean() - sea_level});

    if (point) {
        const Crs own = Crs::parse(point->crs, "station");
        const Crs& crs = own ? own : dem.crs;
        const auto place = Transformation(crs, Crs::parse("EPSG:4326", "station"))(point->at);
        if (!place || std::abs(place->y) > 90) {
            throw InputError("`station` {:.120} is no place on the Earth. Give x before y.",
                             to_text(*point));
        }
        station.place = *place;
        const std::optional<Coordinates> on_map = Transformation(crs, dem.crs)(point->at);
        const std::optional<Cell> cell = on_map ? dem.cell_under(*on_map) : std::nullopt;
        const float ground =
            cell && !weather.station ? landscape.height_at(*cell, progress) : nodata;
        if (!std::isnan(ground)) station.height = ground - sea_level;
    }
    station.height = height.value_or(station.height);

    constexpr double far = 200'000;  // m
    if (const double metres = metres_between(station.place, middle); metres > far) {
        warn(
            fmt::format("The weather station, at longitude {:.2f} and latitude {:.2f}, is {:.0f} "
                        "km from the DEM's middle.",
                        station.place.x, station.place.y, metres / 1000));
    }
    return station;
}

}  // namespace terracast::solar
