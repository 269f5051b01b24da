// SPECTRL2 summed over wavelength, as the tables that the kernels interpolate in.
#pragma once

#include <optional>

#include "engine/tools/solar/atmosphere/wavelengths.hpp"
#include "kernels/core/progress.hpp"
#include "kernels/solar/sky.hpp"

namespace terracast::solar {

/// A lookup table of air density, at evenly spaced levels over a range of heights.
class AirTable {
public:
    /// `lowest` and `highest` are altitudes in metres above sea level.
    AirTable(const Atmosphere& atmosphere, double lowest, double highest);

    const kernels::AirLevels& levels() const { return levels_; }
    kernels::Air air(GridView<const float> undulation) const {
        return {levels_, density_.view(), undulation};
    }

private:
    kernels::AirLevels levels_;
    Grid<float> density_;
};

/// Returns each band's direct normal light at a geopotential height, from a Sun below the level.
/// `sine` is that of its apparent elevation.
std::array<double, band_count> beam_from_below(const Atmosphere& atmosphere, double height,
                                               double sine);

class ClearSkyTable {
public:
    /// Tabulates the light for one albedo or, if none is given, for albedos from 0 to 1.
    ClearSkyTable(const Atmosphere& atmosphere, const kernels::AirLevels& levels,
                  const Wavelengths& range, std::optional<double> albedo, Progress& progress);

    kernels::ClearSky view() const { return {table_.view(), albedos_}; }

    /// Interpolates the light at the first level and albedo, by the sine of the Sun's elevation.
    kernels::ClearLight at(double sine) const { return view().at(0, sine); }

private:
    int albedos_;
    Grid<kernels::ClearLight> table_;
};

}  // namespace terracast::solar
