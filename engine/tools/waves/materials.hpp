// Elastic materials by name or by class: the built-in ones, and those of a user's table.
#pragma once

#include <map>

#include "engine/io/input_context.hpp"
#include "engine/io/table/number_columns.hpp"
#include "kernels/waves/medium.hpp"

namespace terracast::waves {

using kernels::waves::Material;

inline constexpr std::string_view tool_group = "Elastic waves";

/// Returns the material as the kernel takes it, with air as a vacuum. `q` may be NaN. If no such
/// material can exist, it throws an InputError that begins with name().
Material checked_material(double vp, double vs, double density, double q,
                          const std::function<std::string()>& name, const Warn& warn);

/// Reads the material of each row of a table: a name, numbers, or a name with some of its numbers
/// replaced.
class MaterialColumns {
public:
    explicit MaterialColumns(const io::InputTable& table);

    static bool is_in(const io::Row& header);

    std::string name_of(const io::Row& row) const;
    bool is_blank(const io::Row& row) const;

    /// Refuses a column that is neither a material's nor `used`, but looks as if it should count.
    void check_unused(std::vector<std::size_t> used, bool is_drawing = false) const;

    Material at(const io::Row& row,
                const std::function<std::optional<Material>(const std::string&)>& known,
                const Warn& warn) const;

private:
    const io::InputTable* table_;
    std::optional<std::size_t> name_;
    std::array<std::optional<std::size_t>, 4> columns_;
    std::array<double, 4> factors_;
    io::NumberColumns numbers_;
};

class Materials {
public:
    /// `source` may be empty.
    Materials(const std::string& source, const io::InputContext& context);

    bool has_classes() const { return !by_class_.empty(); }
    std::optional<Material> of_class(double number) const;

    /// Takes a name in any letter case, or the number of a class.
    std::optional<Material> named(const std::string& name) const;

    static std::optional<Material> built_in(const std::string& name);

private:
    std::map<double, Material> by_class_;
    std::map<std::string, Material> by_name_;
};

}  // namespace terracast::waves
