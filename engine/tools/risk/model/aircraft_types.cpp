#include "engine/tools/risk/model/aircraft_types.hpp"

#include "engine/text.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"

namespace terracast::risk {

std::optional<int> generation_in(const io::Sheet& sheet, const io::Row& row, std::size_t column) {
    constexpr auto spellings =
        std::to_array<std::string_view>({"", "1", "2", "3", "4", "na", "n/a"});
    std::string text = row.cells[column];
    std::ranges::replace(text, ',', '.');
    if (const auto number = to_number(text)) text = fmt::format("{}", *number);
    const std::optional<std::size_t> index = find_word(spellings, key_of(text));
    if (!index || (text.starts_with('-') && *index > 0)) {
        throw sheet.bad_cell(row, column, "must be 1, 2 or 3, or empty for a light aircraft");
    }
    return *index >= 1 && *index <= 3 ? std::optional(static_cast<int>(*index)) : std::nullopt;
}

AircraftTypes AircraftTypes::read(const std::string& source, const io::TableContext& context) {
    if (source.empty()) return {};
    const io::Sheet sheet = io::read_sheet(source, "aircraft_types",
                                           {[](const io::Row& row) {
                                                return row.cells.size() > 1 &&
                                                       !io::columns_named(row, "icao_type").empty();
                                            },
                                            "icao_type and generation"},
                                           context);
    const std::size_t type = sheet.required("icao_type", "a column icao_type");
    const std::size_t generation = sheet.required(
        sheet.column("generation") ? "generation" : "category", "a column generation");

    AircraftTypes types{.files = sheet.files};
    for (const io::Row& row : sheet.rows) {
        const std::optional<int> value = generation_in(sheet, row, generation);
        if (types.generations.try_emplace(key_of(row.cells[type]), value).first->second != value) {
            throw sheet.bad_cell(row, type, "has another generation in an earlier row");
        }
    }
    return types;
}

}  // namespace terracast::risk
