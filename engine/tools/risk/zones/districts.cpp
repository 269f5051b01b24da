#include "engine/tools/risk/zones/districts.hpp"

#include <cmath>
#include <ranges>

namespace terracast::risk {

namespace {

constexpr const char* all_of_them = "all";

std::string name_in_cell(const io::Row& row, std::size_t column) {
    return row.cells[column].empty() ? "(none)" : row.cells[column];
}

std::map<std::string, io::Shape> read_districts(const BreakdownOptions& options,
                                                const io::InputGrid& inputs) {
    const io::InputTable table =
        inputs.read_features(options.districts, "districts", io::Keep::near_grid);
    const std::size_t name = options.district_field.empty()
                                 ? table.required("name|district|municipality",
                                                  "a field name, or else set `district_field`")
                                 : table.named_by(options.district_field, "district_field");
    std::map<std::string, io::Shape> districts;
    for (const io::Row& row : table.rows) {
        if (!row.shape) continue;
        const io::Shape polygons = row.shape.as_valid_polygons();
        if (!polygons) throw table.bad_row(row, "it must be a polygon with an area");
        io::Shape& kept = districts[name_in_cell(row, name)];
        kept = kept ? kept.with(polygons) : polygons;
        inputs.context().progress.poll();
    }
    if (districts.empty()) {
        throw InputError("{} has no polygon near {}. Check its CRS.", table.name,
                         inputs.grid().describe());
    }
    return districts;
}

}  // namespace

Districts::Districts(const BreakdownOptions& options, const std::string& buildings,
                     const Zoning& zoning, const io::InputGrid& inputs)
    : zoning_(&zoning), warn_(inputs.context().warn) {
    if (!options.districts.empty()) districts_ = read_districts(options, inputs);
    if (options.building_field.empty()) return;
    if (buildings.empty()) throw InputError("`building_field` needs `buildings`.");

    const io::InputTable table = inputs.read_features(buildings, "buildings", io::Keep::near_grid);
    const std::size_t type = table.named_by(options.building_field, "building_field");
    std::map<std::string, std::vector<io::Counted>> by_type;
    for (const io::Row& row : table.rows) {
        if (const auto point = row.shape ? row.shape.inner_point() : std::nullopt) {
            by_type[name_in_cell(row, type)].push_back({io::Shape::point(*point), 1});
        }
        inputs.context().progress.poll();
    }
    if (constexpr std::size_t most = 1000; by_type.size() > most) {
        throw InputError("`building_field` has {} different values, and the limit is {} types.",
                         by_type.size(), most);
    }
    for (const auto& [name, points] : by_type) buildings_by_type_[name] = io::counts_of(points);
}

std::vector<DistrictZone> Districts::split(const std::vector<Zone>& zones,
                                           Progress& progress) const {
    std::vector<DistrictZone> parts;
    const auto add = [&](const std::string& district, const Zone& zone) {
        DistrictZone& part = parts.emplace_back(district, zone);
        for (const auto& [type, buildings] : buildings_by_type_) {
            const double count = buildings->within(zone.shape, zoning_->grid(), progress);
            if (count > 0) part.buildings_by_type[type] = count;
        }
    };
    bool has_warned = false;
    for (const Zone& zone : zones | std::views::reverse) {
        if (!zone.shape) continue;
        add(all_of_them, zone);
        double km2 = 0;
        for (const auto& [name, polygons] : districts_) {
            if (!meet(polygons.bounds(), zone.shape.bounds())) continue;
            Zone part = zoning_->measured(zone.shape.within(polygons), progress);
            part.level = zone.level;
            km2 += part.km2;
            if (part.shape) add(name, part);
        }
        if (districts_.empty() || has_warned || std::abs(km2 / zone.km2 - 1) < 0.01) continue;
        has_warned = true;
        warn_(
            fmt::format("`districts` cover {:.0f}% of the {} contour, so they do not add up to it.",
                        100 * km2 / zone.km2, zone.label()));
    }
    return parts;
}

Table Districts::table_of(const std::vector<DistrictZone>& parts) const {
    struct Line {
        const DistrictZone* part;
        std::string type;
        double buildings;
    };
    std::vector<Line> lines;
    for (const DistrictZone& part : parts) {
        lines.push_back({&part, all_of_them, part.zone.buildings});
        for (const auto& [type, count] : part.buildings_by_type) {
            lines.push_back({&part, type, count});
        }
    }
    const auto of = [&](auto value) { return values_of(lines, value); };
    // Area and people belong to a district, and to no type of building.
    const auto of_zone = [&](auto value) {
        return of([&](const Line& line) {
            const bool is_whole = &line == lines.data() || (&line - 1)->part != line.part;
            return is_whole ? value(line.part->zone) : std::nan("");
        });
    };
    Table table{{"level", of([](const Line& line) { return line.part->zone.level; })},
                {"label", of([](const Line& line) { return line.part->zone.label(); })},
                {"district", of([](const Line& line) { return line.part->district; })},
                {"building_type", of(&Line::type)},
                {"area_km2", of_zone([](const Zone& zone) { return zone.km2; })}};
    if (zoning_->has_buildings()) {
        table.push_back(
            {"buildings", of([](const Line& line) { return static_cast<int>(line.buildings); })});
    }
    for (std::size_t period = 0; period < zoning_->population().periods.size(); ++period) {
        table.push_back({period == 0 ? "people" : "at_night",
                         of_zone([&](const Zone& zone) { return zone.people[period]; })});
    }
    return table;
}

}  // namespace terracast::risk
