// The same sum of light by the kernels and by the reference.
#pragma once

#include "kernels/solar/sunlight.hpp"
#include "tests/support/field.hpp"

namespace terracast::test {

struct LightCase {
    std::vector<double> instants;  ///< Each counts once, and for an hour of sun.
    std::optional<reference::Plane> panel;
    GridView<const float> albedos;
    GridView<const float> undulation;
    int directions = 24;
    kernels::Reflection reflection = kernels::Reflection::open;
    bool is_binned = false;
    float isotropic = 0;  ///< Further light from an even sky. The reference leaves it out.
    bool with_details = true;
    int bands = 1;  ///< Each has the same light, and the last is returned.
};

struct LightRun {
    Grid<float> global;
    Grid<float> direct;
    Grid<float> diffuse;
    Grid<float> reflected;
    Grid<float> sun_hours;
    double seconds = 0;  ///< In kernels.
};

LightRun light_of(Field& field, const LightCase& given, Device device);

/// Takes the time steps of `light` in place of the case's instants.
LightRun light_of(Field& field, const LightCase& given, kernels::SkyLight light, Device device);

struct ExpectedLight {
    reference::Light light;
    double sun_hours = 0;
    double closest_shave = 90;  ///< Degrees between the Sun and the edge of light.
};

/// With the reflection of open ground.
ExpectedLight reference_light(const Field& field, const LightCase& given, Cell cell);

}  // namespace terracast::test
