#include "engine/tools/waves/materials.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/io/named_units.hpp"
#include "engine/io/table/read_table.hpp"
#include "engine/text.hpp"

namespace terracast::waves {

namespace {

constexpr const char* name_pattern = "material|material_name";
constexpr const char* class_pattern = "class|value|code|id";
constexpr std::array<const char*, 4> number_patterns{"v_?p(_.*)?", "v_?s(_.*)?",
                                                     "(density|rho)(_.*)?", "q"};

/// Usual values. Those of soil, rock and concrete vary severalfold from place to place.
constexpr std::array<std::pair<std::string_view, Material>, 11> built_in_materials{{
    {"steel", {5900, 3230, 7850}},
    {"aluminium", {6320, 3130, 2700}},
    {"aluminum", {6320, 3130, 2700}},
    {"concrete", {4000, 2400, 2400}},
    {"water", {1480, 0, 1000}},
    {"ice", {3850, 1950, 917}},
    {"soil", {500, 200, 1800, 20}},
    {"rock", {3500, 2000, 2600}},
    {"void", {}},
    {"air", {}},
    {"vacuum", {}},
}};

std::vector<std::size_t> present(std::span<const std::optional<std::size_t>> columns) {
    std::vector<std::size_t> found;
    for (const std::optional<std::size_t> column : columns) {
        if (column) found.push_back(*column);
    }
    return found;
}

/// In a CAD drawing, the name of a shape's layer is its material.
std::optional<std::size_t> name_column_of(const io::InputTable& table) {
    if (const std::optional<std::size_t> found = table.column(name_pattern)) return found;
    if (table.column("entity_?handle")) return table.column("layer");
    return table.column(number_patterns[0]) ? table.column("name") : std::nullopt;
}

/// Seismologists give speeds in km/s and densities in g/cm3.
std::array<double, 4> factors_of(const io::InputTable& table,
                                 std::span<const std::optional<std::size_t>, 4> columns) {
    std::array<double, 4> factors{1, 1, 1, 1};
    for (const std::size_t index : {0, 1, 2}) {
        const std::optional<std::size_t> column = columns[index];
        if (!column) continue;
        const std::string& label = table.header.cells[*column];
        factors.at(index) =
            index < 2 ? io::unit_factor(table.name, label, "v.?[ps]",
                                        {{"|mp?s(ec|-1)?", 1}, {"kms(ec|-1)?|mm(u|µ|μ)s", 1000}},
                                        "m/s, km/s and mm/us")
                      : io::unit_factor(table.name, label, "density|rho",
                                        {{"|kgm-?(3|³)", 1}, {"gcc|(gcm|tm|mgm)-?(3|³)", 1000}},
                                        "kg/m3 and g/cm3");
    }
    return factors;
}

}  // namespace

Material checked_material(double vp, double vs, double density, double q,
                          const std::function<std::string()>& name, const Warn& warn) {
    const bool is_air = vs == 0 && density >= 0 && density < 10 &&
                        (vp == 0 || (vp > 250 && vp < 450) || density == 0);
    if (is_air) return {};
    const auto refuse = [&](std::string_view why) {
        return InputError("{} has vp {:g}, vs {:g} and density {:g}, but {}.", name(), vp, vs,
                          density, why);
    };
    if (!(vp > 0 && vp <= 30'000 && vs >= 0 && density > 0 && density <= 30'000)) {
        throw refuse("needs speeds of 0 to 30,000 m/s and a density of up to 30,000 kg/m3");
    }
    if (vp <= 1.155 * vs) {
        throw refuse(
            "no material has a vp of under 1.155 times its vs. Check that they are not swapped");
    }
    if (density < 10) throw refuse("that density looks like g/cm3. Give it in kg/m3");
    if (q != 0 && q < 2) {
        throw InputError("{} has q {:g}. It must be 2 or more, or empty for no losses.", name(), q);
    }
    if (vp < 15 || (vs > 0 && vs < 9 && vp > 300 * vs)) {
        warn(
            "Some speeds look like km/s, but are taken as m/s. Multiply them by 1000 if they are.");
    }
    return {static_cast<float>(vp), static_cast<float>(vs), static_cast<float>(density),
            q < 1e6 ? static_cast<float>(q) : 0};
}

MaterialColumns::MaterialColumns(const io::InputTable& table)
    : table_(&table),
      name_(name_column_of(table)),
      columns_{table.column(number_patterns[0]), table.column(number_patterns[1]),
               table.column(number_patterns[2]), table.column(number_patterns[3])},
      factors_(factors_of(table, columns_)),
      numbers_(table, present(columns_)) {}

bool MaterialColumns::is_in(const io::Row& header) {
    return !io::columns_named(header, fmt::format("{}|{}", name_pattern, number_patterns[0]))
                .empty();
}

std::string MaterialColumns::name_of(const io::Row& row) const {
    return name_ ? lower_case(row.cells[*name_]) : "";
}

bool MaterialColumns::is_blank(const io::Row& row) const {
    return name_of(row).empty() && std::ranges::all_of(present(columns_), [&](std::size_t column) {
               return row.cells[column].empty();
           });
}

void MaterialColumns::check_unused(std::vector<std::size_t> used, bool is_drawing) const {
    const std::string of_material =
        "v_?[ps].*|vel.*|speed.*|q[_ps].*|quality.*|dens.*|damp.*|atten.*|unit_?weight.*";
    std::ranges::copy(present(columns_), std::back_inserter(used));

    for (std::size_t column = 0; column < table_->header.cells.size(); ++column) {
        const auto holds_number = [&](const io::Row& row) {
            return to_number(replaced(row.cells[column], ",", ".")).has_value();
        };
        const bool may_matter =
            !io::columns_named({.cells = {table_->header.cells[column]}},
                               is_drawing
                                   ? of_material
                                   : of_material + "|(v|q|depth|thick|top|bottom).*|[hdz](_.*)?")
                 .empty();
        if (!may_matter || std::ranges::count(used, column) > 0 ||
            std::ranges::none_of(table_->rows, holds_number)) {
            continue;
        }
        throw InputError(
            "{} has the column '{}', which would be ignored. Remove it, or name it vp, vs, "
            "density{}. P and S waves share one q.",
            table_->name, table_->header.cells[column],
            is_drawing ? " or q" : ", q, thickness or base");
    }
}

Material MaterialColumns::at(
    const io::Row& row, const std::function<std::optional<Material>(const std::string&)>& known,
    const Warn& warn) const {
    const std::optional<Material> named = known(name_of(row));
    std::array<double, 4> values{nodata, nodata, nodata, 0};
    if (named) values = {named->vp, named->vs, named->density, named->q};
    std::array<bool, 4> is_given{};
    for (std::size_t index = 0; const std::optional<std::size_t> column : columns_) {
        const double value = column ? numbers_.at(row, *column) * factors_.at(index) : nodata;
        is_given.at(index) = !std::isnan(value);
        if (!std::isnan(value)) values.at(index) = value;
        ++index;
    }
    // A row with all three numbers is a material of its own, whatever it is called.
    if (is_given[0] && is_given[1] && is_given[2] && !is_given[3]) values[3] = 0;
    if (std::isnan(values[0] + values[1] + values[2])) {
        throw table_->bad_row(
            row, fmt::format("'{:.40}' is no known material. Give its vp, vs and density, or name "
                             "one of steel, aluminium, concrete, water, ice, soil, rock and void",
                             name_of(row)));
    }
    const auto name = [&] {
        const std::optional<std::size_t> number = table_->names;
        return fmt::format("In {}, row {} ({})", table_->name, row.number,
                           number ? "class " + row.cells[*number] : name_of(row));
    };
    return checked_material(values[0], values[1], values[2], values[3], name, warn);
}

Materials::Materials(const std::string& source, const io::InputContext& context) {
    if (source.empty()) return;
    io::InputTable table = io::read_table(
        source, "materials", {MaterialColumns::is_in, "class, and material or vp, vs and density"},
        context);
    if (table.rows.empty()) throw InputError("{} has no rows.", table.name);
    // QGIS adds a field id of its own.
    for (const char* const pattern : {class_pattern, "class"}) {
        if (const auto found = io::columns_named(table.header, pattern); !found.empty()) {
            table.names = found.front();
        }
    }
    const std::optional<std::size_t> classes = table.names;
    const io::NumberColumns numbers(table, present({&classes, 1}));
    const MaterialColumns columns(table);
    columns.check_unused(present({&classes, 1}));
    for (const io::Row& row : table.rows) {
        const Material material = columns.at(row, built_in, context.warn);
        const double number = classes ? numbers.at(row, *classes) : nodata;
        if (!std::isnan(number) && !by_class_.emplace(number, material).second) {
            throw table.bad_row(row, "an earlier row has the same class");
        }
        const auto [earlier, is_new] = by_name_.emplace(columns.name_of(row), material);
        if (std::isnan(number) && earlier->second != material) {
            throw table.bad_row(row, "it needs a class, or a name of its own");
        }
    }
    by_name_.erase("");
}

std::optional<Material> Materials::of_class(double number) const {
    const auto found = by_class_.find(number);
    return found != by_class_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<Material> Materials::named(const std::string& name) const {
    if (const auto found = by_name_.find(lower_case(name)); found != by_name_.end()) {
        return found->second;
    }
    const std::optional<double> number = to_number(name);
    return number && std::isfinite(*number) ? of_class(*number) : built_in(name);
}

std::optional<Material> Materials::built_in(const std::string& name) {
    for (const auto& [own, material] : built_in_materials) {
        if (own == lower_case(name)) return material;
    }
    return std::nullopt;
}

}  // namespace terracast::waves
