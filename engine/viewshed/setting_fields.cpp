#include "engine/viewshed/setting_fields.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/io/named_units.hpp"
#include "engine/text.hpp"

namespace terracast::visibility {

namespace {

/// It warns where the name could be a coincidence.
std::optional<std::size_t> matching_column(const io::Sheet& sheet, const Parameter& setting,
                                           const Warn& warn) {
    constexpr std::size_t in_a_shapefile = 10;
    const std::string& key = setting.key;
    const std::optional<std::size_t> whole = sheet.column(key + "(_m|_deg)?");
    const std::optional<std::size_t> found =
        whole ? whole : sheet.column(key.substr(0, in_a_shapefile));
    if (found && (!whole || key == "weight")) {
        warn(
            fmt::format("The field '{}' of {} is taken as each feature's `{}`{}{}. Name it in "
                        "`{}_field` to confirm that, or switch `match_fields` off.",
                        sheet.header.cells[*found], sheet.name, key,
                        setting.value.unit.empty() ? "" : " in ", setting.value.unit, key));
    }
    return found;
}

std::optional<std::size_t> column_for(const io::Sheet& sheet, const Parameter& setting,
                                      const NamedFields& named, bool match_fields,
                                      const Warn& warn) {
    const std::string& key = setting.key;
    if (!named.contains(key)) {
        const bool would_overrule = key == "observer_altitude" && named.contains("observer_height");
        return match_fields && !would_overrule ? matching_column(sheet, setting, warn)
                                               : std::nullopt;
    }
    const std::string& chosen = named.at(key);
    const std::vector<std::string>& names = sheet.header.cells;
    auto found = std::ranges::find(names, chosen);
    if (found == names.end()) {
        found = std::ranges::find(names, lower_case(chosen), lower_case);
    }
    if (found != names.end()) return found - names.begin();
    throw InputError("`{}_field` is '{:.60}', but {} has {:.300}.", key, chosen, sheet.name,
                     names.empty() ? "no fields" : fmt::format("only: {}", fmt::join(names, ", ")));
}

}  // namespace

SettingFields::SettingFields(const io::Sheet& sheet, const Parameters& settings,
                             const NamedFields& named, bool match_fields, const Warn& warn)
    : sheet_(&sheet) {
    for (const Parameter& setting : settings) {
        const std::optional<std::size_t> column =
            column_for(sheet, setting, named, match_fields, warn);
        if (!column) continue;
        io::check_unit(sheet.name, sheet.header.cells[*column], setting.value.unit);
        fields_.push_back({setting, *column, {sheet, {*column}}});
        if (std::ranges::none_of(sheet.rows,
                                 [&](const io::Row& row) { return gives(setting.key, row); })) {
            warn(fmt::format("The field '{}' of {} is empty in every row, so it gives no `{}`.",
                             sheet.header.cells[*column], sheet.name, setting.key));
        }
    }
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
    for (const auto& [setting, column, numbers] : fields_) {
        const double value = numbers.at(row, column);
        if (std::isnan(value)) continue;
        const Range range = setting.value.range.value_or(Range{});
        if (value < range.min || value > range.max) {
            throw sheet_->bad_cell(row, column,
                                   trimmed(fmt::format("must be from {:.12g} to {:.12g} {}",
                                                       range.min, range.max, setting.value.unit)));
        }
        setting.assign(fmt::format("{}", value));
    }
}

void SettingFields::point_out(const std::string& key, const std::string& pattern,
                              const Warn& warn) const {
    if (has(key)) return;
    for (const std::size_t column : io::columns_named(sheet_->header, pattern)) {
        if (std::ranges::count(fields_, column, &Field::column) > 0) continue;
        warn(fmt::format(
            "The field '{}' of {} is not used. If it holds the `{}`, name it in `{}_field`.",
            sheet_->header.cells[column], sheet_->name, key, key));
        return;
    }
}

}  // namespace terracast::visibility
