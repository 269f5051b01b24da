#include "engine/tools/risk/comparison/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/table/number_columns.hpp"
#include "engine/text.hpp"
#include "engine/tools/risk/zones/risk_grid.hpp"

namespace terracast::risk {

namespace {

std::map<double, io::Shape> read_permitted(const CompareRiskOptions& options,
                                           const io::InputGrid& inputs) {
    const io::InputTable table = inputs.read_features(options.permitted, "permitted");
    const std::optional<std::size_t> column =
        options.level_field.empty() ? table.column("level")
                                    : table.named_by(options.level_field, "level_field");
    const std::optional<std::size_t> margin = table.column("margin");
    const io::NumberColumns numbers(table,
                                    column ? std::vector{*column} : std::vector<std::size_t>{});
    const Bounds on_grid = inputs.grid().bounds(inputs.grid().window());
    bool is_near = false;
    std::map<double, io::Shape> permitted;
    for (const io::Row& row : table.rows) {
        const io::Shape polygons = row.shape ? row.shape.as_valid_polygons() : row.shape;
        if (!polygons) throw table.bad_row(row, "it must be a polygon with an area");
        const double level = column ? numbers.at(row, *column) : options.permitted_level;
        if (column && !(level > 0 && level < 1)) {
            throw table.bad_cell(row, *column, "must be a yearly risk, such as 1e-6");
        }
        io::Shape& kept = permitted[level];
        // Contours of several levels lie within each other, and the widest would permit too much.
        const io::Shape shared = kept && !column ? kept.within(polygons) : io::Shape();
        if (shared && shared.area() > 0.9 * std::min(kept.area(), polygons.area())) {
            throw table.bad_row(row,
                                "it and an earlier polygon lie within each other, as contours of "
                                "several levels do. Set `level_field`, or give only one contour");
        }
        kept = kept ? kept.with(polygons) : polygons;
        if (const double drawn = margin ? to_number(row.cells[*margin]).value_or(0) : 0;
            drawn > 0 && drawn != options.weather_margin) {
            inputs.context().warn(
                fmt::format("{} was drawn with {:g}% more traffic, and the scenario is with {:g}%. "
                            "To test like with like, set `weather_margin`.",
                            table.name, drawn, options.weather_margin));
        }
        is_near = is_near || meet(polygons.bounds(), on_grid);
    }
    if (!is_near) {
        throw InputError("{} has no polygon within {}. Check its CRS.", table.name,
                         inputs.grid().describe());
    }
    return permitted;
}

Grid<double> interpolated(GridView<const double> risk, const Georeference& from,
                          const Georeference& onto, Progress& progress) {
    std::optional<Transformation> back;
    if (from.crs.is_on_globe() && !from.crs.same_plane_as(onto.crs)) {
        back.emplace(onto.crs, from.crs);
    }
    Grid<double> values(onto.cols, onto.rows);
    for (int row = 0; row < onto.rows; ++row, progress.poll()) {
        for (int col = 0; col < onto.cols; ++col) {
            const Coordinates centre = onto.centre_of({col, row});
            const std::optional<Coordinates> at = back ? (*back)(centre) : centre;
            values[{col, row}] = at ? risk_at(*at, risk, from) : std::nan("");
        }
    }
    return values;
}

std::int64_t known_cells(const Grid<double>& grid) {
    return std::ranges::count_if(grid.view().cells(),
                                 [](double each) { return !std::isnan(each); });
}

/// Returns a copy of `risk` that is nodata wherever `other` is.
Grid<double> where_known(const Grid<double>& risk, const Grid<double>& other) {
    Grid<double> common(risk.view().cols, risk.view().rows);
    std::ranges::transform(risk.view().cells(), other.view().cells(), common.view().data,
                           [](double own, double its) { return std::isnan(its) ? its : own; });
    return common;
}

}  // namespace

Comparison::Comparison(const CompareRiskOptions& options, const io::InputGrid& inputs)
    : options_(&options), warn_(inputs.context().warn), zoning_(options, inputs) {
    if (!options.permitted.empty()) permitted_ = read_permitted(options, inputs);
}

void Comparison::read(const io::ValueReader& scenario, const io::ValueReader& baseline,
                      Progress& progress) {
    const Georeference& grid = zoning_.grid();
    const Georeference& other = baseline.georeference();
    scenario_ = read_risks(scenario, "set `nodata` to it", warn_, progress);
    const Grid<double> as_stored = read_risks(baseline, "declare it as nodata", warn_, progress);
    baseline_ = where_known(interpolated(as_stored.view(), other, grid, progress), scenario_);

    const double share =
        static_cast<double>(known_cells(baseline_)) / static_cast<double>(known_cells(scenario_));
    if (share == 0) {
        throw InputError("{} lies outside the scenario's grid, which has {}. Check its CRS.",
                         baseline.name(), grid.describe());
    }
    if (share < 0.995) {
        warn_(fmt::format("{} covers about {:.0f}% of the scenario's grid. Only that is compared.",
                          baseline.name(), 100 * share));
    }
    if (!other.crs.same_plane_as(grid.crs) || !other.place_of(grid)) {
        warn_(baseline.name() +
              " has other cells than the scenario, and is interpolated. Part of the difference "
              "comes from that.");
    }
}

Grid<double> Comparison::difference() const {
    Grid<double> change(zoning_.grid().cols, zoning_.grid().rows);
    std::ranges::transform(scenario_.view().cells(), baseline_.view().cells(), change.view().data,
                           std::minus());
    return change;
}

void Comparison::evaluate(Progress& progress) {
    const Grid<double> scenario = where_known(scenario_, baseline_);
    const Grid<double>& baseline = baseline_;
    const auto pair_at = [&](Zone zone) {
        Zone before = zoning_.zone_at(zone.level, baseline.view(), progress);
        return ZonePair{std::move(zone), std::move(before)};
    };
    zoning_.check_edge(zoning_.highest_near_edge(scenario.view(), zoning_.grid().window()));
    pairs_ = values_of(zoning_.zones_of(scenario.view(), progress), pair_at);
    tested_ = pair_at(zoning_.zone_at(options_->permitted_level, scenario.view(), progress));

    if (permitted_.empty()) {
        permits_.push_back(test(tested_.scenario, tested_.baseline.shape, progress));
    }
    for (const auto& [level, polygons] : permitted_) {
        permits_.push_back(test(zoning_.zone_at(level, std::as_const(scenario_).view(), progress),
                                polygons, progress));
    }
}

Permit Comparison::test(const Zone& whole, const io::Shape& permitted, Progress& progress) const {
    io::Shape outside = whole.shape && permitted ? whole.shape.without(permitted) : whole.shape;
    // A contour that was stored or reprojected differs from itself by slivers.
    constexpr double least_share = 1e-4;
    if (outside && outside.area() < least_share * whole.shape.area()) outside = {};
    Permit permit{permitted, zoning_.measured(outside, progress)};
    permit.outside.level = whole.level;
    permit.outside.margin = whole.margin;
    permit.outside.is_cut_off = whole.is_cut_off;
    return permit;
}

double Comparison::outside_km2() const {
    return std::ranges::max(
        values_of(permits_, [](const Permit& each) { return each.outside.km2; }));
}

std::string Comparison::verdict() const {
    if (outside_km2() > 0) return "no";
    const auto is_cut_off = [](const Permit& each) { return each.outside.is_cut_off; };
    return std::ranges::any_of(permits_, is_cut_off) ? "unknown" : "yes";
}

Table Comparison::changes() const {
    const auto of = [&](auto value) { return values_of(pairs_, value); };
    Table table{{"level", of([](const ZonePair& pair) { return pair.scenario.level; })},
                {"label", of([](const ZonePair& pair) { return pair.scenario.label(); })}};
    const auto add = [&](const std::string& name, auto value) {
        table.push_back({name, of([&](const ZonePair& pair) { return value(pair.scenario); })});
        table.push_back(
            {"baseline_" + name, of([&](const ZonePair& pair) { return value(pair.baseline); })});
        table.push_back({"change_" + name, of([&](const ZonePair& pair) {
                             return value(pair.scenario) - value(pair.baseline);
                         })});
    };
    add("area_km2", [](const Zone& zone) { return zone.km2; });
    if (zoning_.has_buildings()) add("buildings", [](const Zone& zone) { return zone.buildings; });
    for (std::size_t period = 0; period < zoning_.population().periods.size(); ++period) {
        add(period == 0 ? "people" : "at_night",
            [&](const Zone& zone) { return zone.people[period]; });
    }
    table.push_back({"cut_off", of([](const ZonePair& pair) {
                         return pair.scenario.is_cut_off || pair.baseline.is_cut_off ? 1 : 0;
                     })});
    return table;
}

Features Comparison::exceedance() const {
    return zoning_.polygons_of(values_of(permits_, &Permit::outside), "");
}

}  // namespace terracast::risk
