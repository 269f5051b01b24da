// The wavelength ranges that light is summed over.
#pragma once

#include <string>
#include <vector>

#include "engine/tools/solar/atmosphere/spectrl2.hpp"

namespace terracast::solar {

struct Wavelengths {
    double shortest = 300;  ///< nm
    double longest = 4000;
    std::string label;  ///< Empty for the default range, the whole spectrum.

    /// Returns each spectral band's weight, in nm, in a trapezoid sum over this range. The spectrum
    /// is linear between bands, so adjacent ranges add up.
    std::array<double, band_count> weights() const;
};

/// Parses wavelength ranges, each a name or nanometres as in "400-700". An empty list gives the
/// whole spectrum.
std::vector<Wavelengths> parse_wavelengths(const std::vector<std::string>& items);

}  // namespace terracast::solar
