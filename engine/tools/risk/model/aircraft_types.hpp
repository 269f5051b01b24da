// What tables say of an aircraft: in their own columns, or by its ICAO type.
#pragma once

#include <map>

#include "engine/io/table/read_table.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"

namespace terracast::risk {

/// What is known of an aircraft. Light ones have no generation.
struct AircraftFacts {
    std::optional<Category> category;
    std::optional<int> generation;
    std::optional<double> mtow_kg;

    /// Returns these facts, with those that are unknown taken from `other`.
    AircraftFacts or_else(const AircraftFacts& other) const {
        return {category ? category : other.category, generation ? generation : other.generation,
                mtow_kg ? mtow_kg : other.mtow_kg};
    }

    friend auto operator<=>(const AircraftFacts&, const AircraftFacts&) = default;
};

struct AircraftTypes {
    std::map<std::string, AircraftFacts> facts;  ///< By key_of() the type's code.
    bool are_given = false;

    /// Reads the table from `source`. There are no types if it is empty.
    static AircraftTypes read(const std::string& source, const io::InputContext& context);

    /// Returns the facts of a type, or null if it is not in the table.
    const AircraftFacts* find(std::string_view code) const;
};

inline constexpr const char* type_column_names = "icao_type|type_?code|aircraft_type|ac_?type";

/// A table's column of maximum take-off weights, in the unit that its name gives.
struct WeightColumn {
    std::size_t index = 0;
    double kg_per_unit = 1;

    /// Finds the column, if any. Throws if its name gives a unit that is not kg, lb or t.
    static std::optional<WeightColumn> find(const io::InputTable& table);
};

/// Parses an aircraft generation, 1 to 3. Returns nothing for an empty cell, or for 4, which is the
/// Schiphol regulation's light aircraft.
std::optional<int> generation_in(const io::InputTable& table, const io::Row& row,
                                 std::size_t column);

}  // namespace terracast::risk
