// Fields of a layer that stand in for a tool's parameters, feature by feature.
#pragma once

#include "engine/io/table/number_columns.hpp"
#include "engine/tools/visibility/options.hpp"

namespace terracast::visibility {

class SettingFields {
public:
    /// Finds the field, if any, for each of the settings. `table` must outlive this object.
    SettingFields(const io::InputTable& table, const Parameters& settings, const NamedFields& named,
                  bool match_fields, const Warn& warn);

    /// Adds the fields that ArcGIS and the Visibility Analysis plugin have for those settings, and
    /// tells whether there are any. Their lengths are in the DEM's units, so unless those are
    /// metres they only get a warning.
    bool take_foreign(const Parameters& settings, bool is_in_metres, const Warn& warn);

    bool has(std::string_view key) const;
    bool gives(std::string_view key, const io::Row& row) const;

    /// Sets the members that the settings are bound to, from the row's cells that are not empty.
    void apply(const io::Row& row) const;

    /// Warns of a field that is not used, though its name fits the pattern for that setting.
    void point_out(const std::string& key, const std::string& pattern, const Warn& warn) const;

private:
    struct Field {
        Parameter setting;
        std::size_t column;
        io::NumberColumns numbers;
        bool drops_sign = false;
    };

    void add(const Parameter& setting, std::size_t column);

    /// Whether the column holds any value, and is not yet used for a setting.
    bool is_free(std::size_t column) const;
    void warn_of_unused(const std::string& key, std::size_t column, const Warn& warn) const;

    const io::InputTable* input_table_;
    std::vector<Field> fields_;
};

}  // namespace terracast::visibility
