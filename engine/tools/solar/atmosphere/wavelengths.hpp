// The parts of the spectrum that light is summed over.
#pragma once

#include <string>
#include <vector>

#include "engine/tools/solar/atmosphere/spectrl2.hpp"

namespace terracast::solar {

struct Wavelengths {
    double shortest = 300;  ///< nm
    double longest = 4000;
    std::string label;  ///< Empty for the whole spectrum that nobody asked for by name.

    /// The nanometres that each band counts for in a trapezoid sum. The spectrum is a straight
    /// line between bands, so ranges that meet add up.
    std::array<double, band_count> weights() const;
};

/// Each item is a name, or nanometres as in "400-700". None gives the whole spectrum.
std::vector<Wavelengths> parse_wavelengths(const std::vector<std::string>& items);

}  // namespace terracast::solar
