#include "engine/viewshed/setting_fields.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "engine/text.hpp"

namespace terracast::visibility {

namespace {

std::optional<std::size_t> column_for(const io::Sheet& sheet, const std::string& key,
                                      const ObserverOptions& options) {
    const auto chosen = options.fields.find(key);
    if (chosen == options.fields.end() || chosen->second.empty()) {
        constexpr std::size_t in_a_shapefile = 10;
        return options.match_fields
                   ? sheet.column(key + "(_m|_deg)?|" + key.substr(0, in_a_shapefile))
                   : std::nullopt;
    }
    const std::vector<std::string>& names = sheet.header.cells;
    auto found = std::ranges::find(names, chosen->second);
    if (found == names.end()) {
        found = std::ranges::find(names, lower_case(chosen->second), lower_case);
    }
    if (found != names.end()) return found - names.begin();
    throw InputError("`{}_field` is '{:.60}', but {} has {:.300}.", key, chosen->second, sheet.name,
                     names.empty() ? "no fields" : fmt::format("only: {}", fmt::join(names, ", ")));
}

void check_unit(const io::Sheet& sheet, const std::string& field, const Parameter& setting) {
    static const std::regex other_unit(
        R"(.*[ _(\[](ft|feet|foot|km|cm|mi|miles?|nm|rad|radians|gon)\.?[)\]]?)",
        std::regex::icase);
    if (setting.value.unit.empty() || !std::regex_match(field.substr(0, 100), other_unit)) return;
    throw InputError("{} has the field '{}', but `{}` must be in {}. Convert it.", sheet.name,
                     field, setting.key, setting.value.unit);
}

}  // namespace

SettingFields::SettingFields(const io::Sheet& sheet, const Parameters& settings,
                             const ObserverOptions& options)
    : sheet_(&sheet) {
    for (const Parameter& setting : settings) {
        const std::optional<std::size_t> column = column_for(sheet, setting.key, options);
        if (!column) continue;
        check_unit(sheet, sheet.header.cells[*column], setting);
        fields_.push_back({setting, *column, {sheet, {*column}}});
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
