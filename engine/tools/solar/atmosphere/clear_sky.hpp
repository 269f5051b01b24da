// SPECTRL2 summed over wavelength, as the tables that the kernels interpolate in.
#pragma once

#include <optional>

#include "engine/tools/solar/atmosphere/wavelengths.hpp"
#include "kernels/solar/sunlight.hpp"

namespace terracast::solar {

/// The air's levels for a range of heights.
class AirTable {
public:
    /// For altitudes in metres above sea level.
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
    /// With no albedo, it serves any.
    ClearSkyTable(const Atmosphere& atmosphere, const kernels::AirLevels& levels,
                  const Wavelengths& range, std::optional<double> albedo, Progress& progress);

    kernels::ClearSky view() const { return {table_.view(), albedos_}; }

    /// On the first level and albedo, as the kernels read it.
    kernels::ClearLight at(double zenith_cosine) const;

private:
    int albedos_;
    Grid<kernels::ClearLight> table_;
};

}  // namespace terracast::solar
