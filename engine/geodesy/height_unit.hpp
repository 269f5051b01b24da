#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/geodesy/crs.hpp"

namespace terracast {

enum class HeightUnit : std::uint8_t { metre, foot, us_foot };

/// For a band's unit, such as "ft", if it is a length.
std::optional<double> metres_in(std::string_view band_unit);

struct HeightClues {
    std::optional<HeightUnit> given;  ///< By the user, which overrides the rest.
    std::string_view band_unit;
    const Crs& crs;
    std::string_view raster;     ///< For messages: its name,
    std::string_view parameter;  ///< and the parameter that gives the unit.

    bool say_nothing() const;
};

/// Metres in one unit of a raster's heights. It never guesses: where the clues disagree, or x and
/// y are in feet and nothing is declared, it throws an InputError.
double metres_per_height_unit(const HeightClues& clues);

}  // namespace terracast
