#include "engine/tools/terrain/horizon_profiles.hpp"

#include <cmath>

#include "engine/geodesy/spa.hpp"
#include "engine/tools/terrain/point_results.hpp"

namespace terracast {

namespace {

struct SunPath {
    std::string_view label;
    std::string_view colour;
    double declination;  ///< Degrees.
};

constexpr auto sun_paths = std::to_array<SunPath>({{"21 June", "#d7301f", 23.44},
                                                   {"21 May, 23 July", "#ef6548", 20.15},
                                                   {"20 Apr, 23 Aug", "#fc8d59", 11.47},
                                                   {"20 Mar, 23 Sep", "#e6a800", 0},
                                                   {"18 Feb, 23 Oct", "#74a9cf", -11.47},
                                                   {"20 Jan, 22 Nov", "#3690c0", -20.15},
                                                   {"21 December", "#045a8d", -23.44}});

double along(const Axis& azimuths, double azimuth) {
    return azimuth < azimuths.low ? azimuth + 360 : azimuth;
}

void add_sun_path(Chart& chart, const SunPath& path, double latitude) {
    constexpr int steps_per_hour = 12;
    Curve curve{std::string(path.label), std::string(path.colour)};
    const solar::SunPosition at_noon{{0, path.declination}};
    double last_x = 0;
    for (int step = 0; step <= 24 * steps_per_hour; ++step) {
        const double hour = static_cast<double>(step) / steps_per_hour;
        const solar::AzimuthElevation sun =
            at_noon.after((hour - 12) * seconds_per_hour).seen_from({0, latitude}, 1);
        const Coordinates at{along(chart.x, sun.azimuth), sun.elevation};
        if (std::abs(at.x - std::exchange(last_x, at.x)) > 180) {
            curve.points.push_back({at.x, nodata});
        }
        curve.points.push_back({at.x, sun.elevation >= 0 ? at.y : nodata});
        const bool is_solstice = &path == &sun_paths.front() || &path == &sun_paths.back();
        if (is_solstice && step % steps_per_hour == 0 && sun.elevation > 0 && hour < 24) {
            chart.notes.push_back({at, fmt::format("{}", hour)});
        }
    }
    chart.curves.push_back(std::move(curve));
}

}  // namespace

HorizonProfiles::HorizonProfiles(const TiledDem& terrain, const io::PlacedPoints& points,
                                 int directions)
    : terrain_(&terrain),
      points_(&points),
      angles_(directions, static_cast<int>(points.all().size())),
      metres_(directions, angles_.rows()) {}

PartialResult HorizonProfiles::compute(const TilePoints& some, Device device,
                                       Progress& progress) const {
    Grid<float> all_angles(static_cast<int>(some.indices.size()), angles_.cols());
    Grid<float> all_metres(all_angles.cols(), all_angles.rows());
    kernels::RayCaster caster(some.setup, device, progress);
    kernels::horizons(caster, angles_.cols(), true, [&](int direction, auto angles, auto metres) {
        std::ranges::copy(angles.cells(), all_angles.view().row(direction));
        std::ranges::copy(metres.cells(), all_metres.view().row(direction));
    });
    PartialResult partial;
    partial.add("points", some.indices);
    partial.add("angles", all_angles);
    partial.add("metres", all_metres);
    return partial;
}

void HorizonProfiles::merge(const PartialResult& partial) {
    const std::span<const int> points = partial.indices("points", angles_.rows());
    const Window shape{0, 0, static_cast<int>(points.size()), angles_.cols()};
    for (const auto& [name, all] :
         {std::pair("angles", angles_.view()), {"metres", metres_.view()}}) {
        for_each_cell(partial.grid<float>(name, shape), shape,
                      [&](Cell cell, float value) { all[{cell.row, points[cell.col]}] = value; });
    }
}

Table HorizonProfiles::table() const {
    const auto flat = [](const Grid<float>& grid) {
        return std::vector(grid.view().cells().begin(), grid.view().cells().end());
    };
    std::vector<double> azimuths(angles_.view().size());
    for (std::size_t row = 0; row < azimuths.size(); ++row) {
        azimuths[row] = azimuth_of(static_cast<int>(row % angles_.cols()));
    }
    Table table = point_columns(points_->all(), angles_.cols(), &io::PlacedPoint::at);
    table.push_back({"azimuth", std::move(azimuths)});
    table.push_back({"horizon", flat(angles_)});
    table.push_back({"distance", flat(metres_)});
    return table;
}

Chart HorizonProfiles::chart_of(int index) const {
    const io::PlacedPoint& point = points_->all().at(index);
    const std::optional<Coordinates> place =
        terrain_->globe().degrees_at(point.cell.col, point.cell.row);
    // Centre the chart on the Sun's paths: on north in the southern hemisphere, otherwise on south.
    const double left = place && place->y < 0 ? 180 : 0;
    Chart chart{.title = title_of(point),
                .x = {"Azimuth (degrees from true north)", left, left + 360, 45, 360},
                .y = {"Elevation (degrees)", -10, 90, 10}};
    if (place) {
        chart.x.label += ". Numbers on the paths are hours of solar time.";
        for (const SunPath& path : sun_paths) add_sun_path(chart, path, place->y);
    }

    Curve skyline{.label = "Terrain", .colour = "#9a948c", .filled = true};
    const int directions = angles_.cols();
    const int first = left > 0 ? directions / 2 : 0;
    for (int direction = first; direction <= first + directions + 1; ++direction) {
        skyline.points.push_back({azimuth_of(direction), angles_[{direction % directions, index}]});
    }
    chart.curves.push_back(std::move(skyline));
    return chart;
}

Plot HorizonProfiles::plot(const Warn& warn) const {
    Plot plot;
    const auto count = static_cast<int>(plotted(points_->all(), warn).size());
    for (int index = 0; index < count; ++index) plot.charts.push_back(chart_of(index));
    return plot;
}

}  // namespace terracast
