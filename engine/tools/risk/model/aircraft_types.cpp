#include "engine/tools/risk/model/aircraft_types.hpp"

#include "engine/text.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"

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

AircraftTypes AircraftTypes::read(const std::string& source, const io::InputContext& context) {
    if (source.empty()) return {};
    const io::InputTable table = io::read_table(
        source, "aircraft_types",
        {[](const io::Row& row) {
             return row.cells.size() > 1 && !io::columns_named(row, "icao_type").empty();
         },
         "icao_type and generation"},
        context);
    const std::size_t type = table.required("icao_type", "a column icao_type");
    const std::size_t generation = table.required(
        table.column("generation") ? "generation" : "category", "a column generation");

    AircraftTypes types{.are_given = true};
    for (const io::Row& row : table.rows) {
        const std::optional<int> value = generation_in(table, row, generation);
        if (types.generations.try_emplace(key_of(row.cells[type]), value).first->second != value) {
            throw table.bad_cell(row, type, "has another generation in an earlier row");
        }
    }
    return types;
}

}  // namespace terracast::risk
