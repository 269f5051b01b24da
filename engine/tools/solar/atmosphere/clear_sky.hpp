// SPECTRL2 summed over wavelength, as the tables that the kernels interpolate in.
#pragma once

#include <optional>

#include "engine/tools/solar/atmosphere/wavelengths.hpp"
#include "kernels/solar/sunlight.hpp"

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

class ClearSkyTable {
public:
    /// Tabulates the light for one albedo or, if none is given, for albedos from 0 to 1.
    ClearSkyTable(const Atmosphere& atmosphere, const kernels::AirLevels& levels,
                  const Wavelengths& range, std::optional<double> albedo, Progress& progress);

    kernels::ClearSky view() const { return {table_.view(), albedos_}; }

    /// Interpolates the light at the first level and albedo, in the same way as the kernels.
    kernels::ClearLight at(double zenith_cosine) const;

private:
    int albedos_;
    Grid<kernels::ClearLight> table_;
};

}  // namespace terracast::solar
