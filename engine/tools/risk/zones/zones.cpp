#include "engine/tools/risk/zones/zones.hpp"

#include <algorithm>
#include <regex>
#include <set>

#include "engine/geodesy/ground_frame.hpp"
#include "engine/geodesy/metric_crs.hpp"
#include "engine/io/vector/contour.hpp"
#include "engine/io/vector/features.hpp"

namespace terracast::risk {

namespace {

constexpr double level_with_margin = 1e-5;

double highest_beside_nodata(GridView<const double> risk) {
    double highest = 0;
    for (int row = 0; row < risk.rows; ++row) {
        for (int col = 0; col < risk.cols; ++col) {
            if (std::isnan(risk[{col, row}])) {
                highest = std::max(highest, io::highest_beside({col, row}, risk));
            }
        }
    }
    return highest;
}

/// Returns the highest risk among the cells of a tile that are outside `inland` or next to nodata.
double highest_outside(Window inland, GridView<const double> risk, Window tile) {
    double highest = highest_beside_nodata(risk);
    for_each_cell(risk, tile, [&](Cell cell, double value) {
        if (!inland.contains(cell)) highest = std::max(highest, value);
    });
    return highest;
}

Window inland_of(const Georeference& grid) {
    constexpr double metres = 200;
    const GroundMetric metric = GroundFrame(grid, middle_of(grid.window())).metric();
    const auto cells = [](double count) {
        return static_cast<int>(std::lround(std::clamp(count, 1.0, 1e9)));
    };
    const Cell margin{cells(metric.cols_within(metres)), cells(metric.rows_within(metres))};
    return {margin.col, margin.row, grid.cols - 2 * margin.col, grid.rows - 2 * margin.row};
}

}  // namespace

std::string Zone::label() const { return label_of(level); }

std::string label_of(double level) {
    static const std::regex padding(R"(\.?0*(e-?)\+?0*(\d))");
    return std::regex_replace(fmt::format("{:.5e}", level), padding, "$1$2");
}

Zoning::Zoning(const ZoneOptions& options, const io::InputGrid& inputs)
    : options_(&options),
      grid_(inputs.grid()),
      inland_(inland_of(grid_)),
      warn_(inputs.context().warn),
      population_(Population::read(options, inputs)) {
    if (options.levels.empty()) throw InputError("`levels` is empty.");
    if (options.weather_margin > 0 && std::ranges::count(options.levels, level_with_margin) == 0) {
        warn_("`weather_margin` has no effect, since 1e-5 is not among `levels`.");
    }
    if (options.buildings.empty()) return;
    buildings_ =
        io::one_for_each(inputs.read_features(options.buildings, "buildings", io::Keep::near_grid),
                         warn_, inputs.context().progress);
}

double Zoning::km2_of(const io::Shape& shape) const {
    const Crs& crs = grid_.crs;
    if (crs.is_on_globe() && !is_true_to_scale(crs, grid_.centre_of(middle_of(grid_.window())))) {
        return shape.geodesic_area(crs) / 1e6;
    }
    return shape.area() * std::pow(crs.horizontal_unit().metres, 2) / 1e6;
}

Zone Zoning::measured(io::Shape polygons, Progress& progress) const {
    Zone zone{.shape = std::move(polygons)};
    if (zone.shape) zone.km2 = km2_of(zone.shape);
    if (zone.shape && buildings_) zone.buildings = buildings_->within(zone.shape, grid_, progress);
    for (const auto& period : population_.periods) {
        zone.people.push_back(zone.shape ? period->within(zone.shape, grid_, progress) : 0);
    }
    return zone;
}

Zone Zoning::zone_at(double level, GridView<const double> risk, Progress& progress) const {
    const double margin = level == level_with_margin ? options_->weather_margin : 0;
    const double traced = level / (1 + margin / 100);  // Risk is linear in traffic.
    Zone zone = measured(io::area_above(risk, grid_.transform, traced, progress), progress);
    zone.level = level;
    zone.margin = margin;
    zone.is_cut_off = highest_outside(risk.window().grown(-1), risk, risk.window()) > traced;
    return zone;
}

std::vector<Zone> Zoning::zones_of(GridView<const double> risk, Progress& progress) const {
    std::vector<Zone> zones =
        values_of(std::set(options_->levels.begin(), options_->levels.end()),
                  [&](double level) { return zone_at(level, risk, progress); });
    check_counts(zones);
    return zones;
}

void Zoning::check_counts(const std::vector<Zone>& zones) const {
    if (!zones.front().shape) {
        warn_(fmt::format("The risk is nowhere above {}, so there are no contours.",
                          zones.front().label()));
    }
    if (zones.front().shape && buildings_ && zones.front().buildings == 0) {
        warn_("None of `buildings` lies within a contour. Check its CRS if some should.");
    }
    const std::vector<double>& people = zones.front().people;
    if (const auto nobody = std::ranges::find(people, 0);
        zones.front().shape && nobody != people.end()) {
        warn_(fmt::format(
            "Nobody {} is within a contour. Check its CRS if some should be.",
            nobody == people.begin() ? "of `population`" : "of the population by night"));
    }
    if (population_.periods.empty() || population_.is_placed) return;
    for (const Zone& zone : zones) {
        if (!zone.shape || zone.level < 1e-6 || zone.people.front() < 1) continue;
        if (population_.periods.front()->largest_area_in(zone.shape) < zone.shape.area()) continue;
        warn_(fmt::format(
            "Polygons of `population` are larger than the {} contour, and their people are spread "
            "evenly, over runways and fields too. Give the buildings as `population_mask`.",
            zone.label()));
        return;
    }
}

Features Zoning::polygons_of(std::vector<Zone> zones, const std::string& location_model) const {
    std::erase_if(zones, [](const Zone& zone) { return !zone.shape; });
    const auto of = [&](auto value) { return values_of(zones, value); };
    // A shapefile's field names have at most ten characters.
    Table table{
        {"level", of(&Zone::level)}, {"label", of(&Zone::label)}, {"area_km2", of(&Zone::km2)}};
    if (buildings_) {
        table.push_back(
            {"buildings", of([](const Zone& zone) { return static_cast<int>(zone.buildings); })});
    }
    for (std::size_t period = 0; period < population_.periods.size(); ++period) {
        table.push_back({period == 0 ? "people" : "at_night",
                         of([&](const Zone& zone) { return zone.people[period]; })});
    }
    table.push_back({"margin", of(&Zone::margin)});
    table.push_back({"cut_off", of([](const Zone& zone) { return zone.is_cut_off ? 1 : 0; })});
    if (!location_model.empty()) {
        table.push_back({"model", std::vector(zones.size(), location_model)});
    }

    return {std::move(table), of(&Zone::shape), grid_.crs.wkt()};
}

double Zoning::highest_near_edge(GridView<const double> risk, Window tile) const {
    return highest_outside(inland_, risk, tile);
}

void Zoning::check_edge(double highest) const {
    if (highest < 1e-6) return;
    warn_(
        "The 1e-6 contour comes within 200 m of the grid's edge, or meets nodata. Take a larger "
        "extent.");
}

}  // namespace terracast::risk
