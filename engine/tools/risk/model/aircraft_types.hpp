#pragma once

#include <map>

#include "engine/io/table/read_table.hpp"

namespace terracast::risk {

/// The generation of each ICAO type, by key_of() its code. Light types have none.
struct AircraftTypes {
    std::map<std::string, std::optional<int>> generations;
    bool are_given = false;

    /// Reads the table from `source`. There are no types if it is empty.
    static AircraftTypes read(const std::string& source, const io::InputContext& context);
};

/// Parses an aircraft generation, 1 to 3. Returns nothing for an empty cell, or for 4, which is the
/// Schiphol regulation's light aircraft.
std::optional<int> generation_in(const io::InputTable& table, const io::Row& row,
                                 std::size_t column);

}  // namespace terracast::risk
