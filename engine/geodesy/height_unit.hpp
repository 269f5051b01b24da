#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/geodesy/crs.hpp"

namespace terracast {

enum class HeightUnit : std::uint8_t { metre, foot, us_foot };

/// Returns the metres in a band's unit, such as "ft", or nothing if it is no known length.
std::optional<double> metres_in(std::string_view band_unit);

struct HeightClues {
    std::optional<HeightUnit> given;  ///< The user's choice, which overrides the other clues.
    std::string_view band_unit;
    const Crs& crs;
    std::string_view raster;     ///< The raster's name, for messages.
    std::string_view parameter;  ///< The parameter that sets the unit, for messages.

    bool say_nothing() const;
};

/// Metres in one unit of a raster's heights. It never guesses: where the clues disagree, or x and
/// y are in feet and nothing is declared, it throws an InputError.
double metres_per_height_unit(const HeightClues& clues);

}  // namespace terracast
