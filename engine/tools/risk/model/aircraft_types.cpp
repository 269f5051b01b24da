#include "engine/tools/risk/model/aircraft_types.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/table/number_columns.hpp"
#include "engine/text.hpp"

namespace terracast::risk {

std::optional<int> generation_in(const io::InputTable& table, const io::Row& row,
                                 std::size_t column) {
    constexpr auto spellings =
        std::to_array<std::string_view>({"", "1", "2", "3", "4", "na", "n/a"});
    std::string text = row.cells[column];
    std::ranges::replace(text, ',', '.');
    if (const auto number = to_number(text)) text = fmt::format("{}", *number);
    const std::optional<std::size_t> index = find_word(spellings, key_of(text));
    if (!index || (text.starts_with('-') && *index > 0)) {
        throw table.bad_cell(row, column, "must be 1, 2 or 3, or empty for a light aircraft");
    }
    return *index >= 1 && *index <= 3 ? std::optional(static_cast<int>(*index)) : std::nullopt;
}

std::optional<WeightColumn> WeightColumn::find(const io::InputTable& table) {
    const std::string weight = "(mtow|mtom|max(imum)?_take_?off_(weight|mass))";
    const std::optional<std::size_t> index =
        table.column(weight + "(_(in_)?(kg|lbs?|pounds|t|tonnes))?");
    if (!index) return std::nullopt;
    const io::Row header{.cells = {table.header.cells[*index]}};
    const auto names = [&](const std::string& unit) {
        return !io::columns_named(header, weight + R"(_?[(\[]?(in_)?()" + unit + R"()[)\]]?)")
                    .empty();
    };
    constexpr double kg_per_pound = 0.45359237;
    if (names("lbs?|pounds")) return WeightColumn{*index, kg_per_pound};
    if (names("t|tonnes")) return WeightColumn{*index, 1000};
    if (names("kg|kilograms") || header.cells[0].find_first_of("([") == std::string::npos) {
        return WeightColumn{*index};
    }
    throw table.lacks("a column mtow_kg, mtow_lb or mtow_t");
}

const AircraftFacts* AircraftTypes::find(std::string_view code) const {
    const auto found = facts.find(key_of(code));
    return found != facts.end() ? &found->second : nullptr;
}

AircraftTypes AircraftTypes::read(const std::string& source, const io::InputContext& context) {
    if (source.empty()) return {};
    const io::InputTable table = io::read_table(
        source, "aircraft_types",
        {[](const io::Row& row) {
             return row.cells.size() > 1 && !io::columns_named(row, type_column_names).empty();
         },
         "icao_type, and generation, category or mtow_kg"},
        context);
    const std::size_t type = table.required(type_column_names, "a column icao_type");
    // The Schiphol regulation's table calls the generation a category.
    const std::optional<std::size_t> called_category = table.column("category");
    const bool holds_generations =
        called_category && !table.column("generation") &&
        std::ranges::none_of(table.rows, [&](const io::Row& row) {
            return category_named(row.cells[*called_category]).has_value();
        });
    const auto generation = table.column(holds_generations ? "category" : "generation");
    const bool has_category = called_category && !holds_generations;
    const std::optional<WeightColumn> weight = WeightColumn::find(table);
    if (!generation && !has_category && !weight) {
        throw table.lacks("a column generation, category or mtow_kg");
    }
    const io::NumberColumns numbers(
        table, weight ? std::vector{weight->index} : std::vector<std::size_t>{});

    AircraftTypes types{.are_given = true};
    for (const io::Row& row : table.rows) {
        AircraftFacts facts;
        if (generation) facts.generation = generation_in(table, row, *generation);
        if (has_category) facts.category = category_named(row.cells[called_category.value_or(0)]);
        if (weight && std::isfinite(numbers.at(row, weight->index))) {
            facts.mtow_kg = weight->kg_per_unit * numbers.at(row, weight->index);
        }
        if (types.facts.try_emplace(key_of(row.cells[type]), facts).first->second != facts) {
            throw table.bad_cell(row, type,
                                 "has another generation, category or weight in an earlier row");
        }
    }
    return types;
}

}  // namespace terracast::risk
