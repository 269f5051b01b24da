#include "engine/tools/visibility/setting_fields.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/io/named_units.hpp"
#include "engine/text.hpp"

namespace terracast::visibility {

namespace {

/// The fields of other viewshed tools that mean the same as a setting.
struct ForeignField {
    std::string_view key;
    const char* arcgis;
    const char* visibility_analysis;  ///< The QGIS plugin of that name.
};

constexpr std::array foreign_fields{ForeignField{"observer_height", "offseta", "observ_hgt"},
                                    ForeignField{"target_height", "offsetb", "target_hgt"},
                                    ForeignField{"min_distance", "radius1", "radius_in"},
                                    ForeignField{"max_distance", "radius2", "radius"},
                                    ForeignField{"azimuth_start", "azimuth1", "azim_1"},
                                    ForeignField{"azimuth_end", "azimuth2", "azim_2"},
                                    ForeignField{"min_pitch", "vert2", "angle_down"},
                                    ForeignField{"max_pitch", "vert1", "angle_up"}};

std::optional<std::size_t> foreign_column(const io::InputTable& table, std::string_view key) {
    const auto field = std::ranges::find(foreign_fields, key, &ForeignField::key);
    if (field == foreign_fields.end()) return std::nullopt;
    if (const auto column = table.column(field->arcgis)) return column;
    // The plugin always writes observ_hgt. Without it, a radius may be anything's.
    return table.column("observ_hgt") ? table.column(field->visibility_analysis) : std::nullopt;
}

/// Returns the column that is named like `setting`, if any. Warns where the match could
/// be a coincidence.
std::optional<std::size_t> matching_column(const io::InputTable& table, const Parameter& setting,
                                           const Warn& warn) {
    constexpr std::size_t in_a_shapefile = 10;
    const std::string& key = setting.key;
    const std::optional<std::size_t> whole = table.column(key + "(_m|_deg)?");
    const std::optional<std::size_t> found =
        whole ? whole : table.column(key.substr(0, in_a_shapefile));
    if (found && (!whole || key == "weight")) {
        warn(
            fmt::format("The field '{}' of {} is taken as each feature's `{}`{}{}. Name it in "
                        "`{}_field` to confirm that, or switch `match_fields` off.",
                        table.header.cells[*found], table.name, key,
                        setting.value.unit.empty() ? "" : " in ", setting.value.unit, key));
    }
    return found;
}

std::optional<std::size_t> column_for(const io::InputTable& table, const Parameter& setting,
                                      const NamedFields& named, bool match_fields,
                                      const Warn& warn) {
    const std::string& key = setting.key;
    if (!named.contains(key)) {
        const bool would_overrule = key == "observer_altitude" && named.contains("observer_height");
        return match_fields && !would_overrule ? matching_column(table, setting, warn)
                                               : std::nullopt;
    }
    const std::string& chosen = named.at(key);
    if (const auto found = io::column_called(table.header, chosen)) return found;
    const std::vector<std::string>& names = table.header.cells;
    throw InputError("`{}_field` is '{:.60}', but {} has {:.300}.", key, chosen, table.name,
                     names.empty() ? "no fields" : fmt::format("only: {}", fmt::join(names, ", ")));
}

}  // namespace

SettingFields::SettingFields(const io::InputTable& table, const Parameters& settings,
                             const NamedFields& named, bool match_fields, const Warn& warn)
    : input_table_(&table) {
    for (const Parameter& setting : settings) {
        const std::optional<std::size_t> column =
            column_for(table, setting, named, match_fields, warn);
        if (!column) continue;
        add(setting, *column);
        if (std::ranges::none_of(table.rows,
                                 [&](const io::Row& row) { return gives(setting.key, row); })) {
            warn(fmt::format("The field '{}' of {} is empty in every row, so it gives no `{}`.",
                             table.header.cells[*column], table.name, setting.key));
        }
    }
}

void SettingFields::add(const Parameter& setting, std::size_t column) {
    io::check_unit(input_table_->name, input_table_->header.cells[column], setting.value.unit);
    const Range range = setting.value.range.value_or(Range{});
    fields_.push_back(
        {setting, column, {*input_table_, {column}, std::max(range.max, -range.min)}});
}

bool SettingFields::take_foreign(const Parameters& settings, bool is_in_metres, const Warn& warn) {
    std::vector<std::string> taken;
    for (const Parameter& setting : settings) {
        const std::optional<std::size_t> column = foreign_column(*input_table_, setting.key);
        if (!column || has(setting.key) || !is_free(*column)) continue;
        if (!is_in_metres && setting.value.unit == "m") {
            warn_of_unused(setting.key, *column, warn);
            continue;
        }
        add(setting, *column);
        // In ArcGIS, a negative radius is one along the map, as ours are.
        fields_.back().drops_sign = setting.value.kind == Kind::distance;
        taken.push_back(
            fmt::format("'{}' as `{}`", input_table_->header.cells[*column], setting.key));
    }
    if (taken.empty()) return false;
    warn(fmt::format(
        "{} has the fields of another viewshed tool, and gives {}. Switch `match_fields` off to "
        "ignore them.",
        input_table_->name, fmt::join(taken, ", ")));
    return true;
}

bool SettingFields::is_free(std::size_t column) const {
    return std::ranges::count(fields_, column, &Field::column) == 0 &&
           std::ranges::any_of(input_table_->rows,
                               [&](const io::Row& row) { return !row.cells[column].empty(); });
}

bool SettingFields::has(std::string_view key) const {
    return std::ranges::any_of(fields_,
                               [&](const Field& field) { return field.setting.key == key; });
}

bool SettingFields::gives(std::string_view key, const io::Row& row) const {
    return std::ranges::any_of(fields_, [&](const Field& field) {
        return field.setting.key == key && !std::isnan(field.numbers.at(row, field.column));
    });
}

void SettingFields::apply(const io::Row& row) const {
    for (const auto& [setting, column, numbers, drops_sign] : fields_) {
        const double given = numbers.at(row, column);
        const double value = drops_sign ? std::abs(given) : given;
        if (std::isnan(value)) continue;
        const Range range = setting.value.range.value_or(Range{});
        if (value < range.min || value > range.max) {
            throw input_table_->bad_cell(
                row, column,
                trimmed(fmt::format("must be from {:.12g} to {:.12g} {}", range.min, range.max,
                                    setting.value.unit)));
        }
        setting.assign(fmt::format("{}", value));
    }
}

void SettingFields::point_out(const std::string& key, const std::string& pattern,
                              const Warn& warn) const {
    if (has(key)) return;
    for (const std::size_t column : io::columns_named(input_table_->header, pattern)) {
        if (!is_free(column)) continue;
        warn_of_unused(key, column, warn);
        return;
    }
}

void SettingFields::warn_of_unused(const std::string& key, std::size_t column,
                                   const Warn& warn) const {
    warn(fmt::format(
        "The field '{}' of {} is not used. If it holds the `{}`, name it in `{}_field`.",
        input_table_->header.cells[column], input_table_->name, key, key));
}

}  // namespace terracast::visibility
