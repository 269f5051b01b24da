// The same sum of light by the kernels and by the reference.
#pragma once

#include "tests/support/field.hpp"

namespace terracast::test {

struct LightCase {
    std::vector<double> instants;  ///< Each counts once, and for an hour of sun.
    std::optional<reference::Plane> panel;
    GridView<const float> albedos;
    GridView<const float> undulation;
    int directions = 24;
};

struct LightRun {
    Grid<float> global;
    Grid<float> direct;
    Grid<float> diffuse;
    Grid<float> reflected;
    Grid<float> sun_hours;
    double seconds = 0;  ///< In kernels, with the sky view given.
};

LightRun light_of(Field& field, const LightCase& given, Device device);

struct ExpectedLight {
    reference::Light light;
    double sun_hours = 0;
    double closest_shave = 90;  ///< Degrees between the Sun and the edge of light.
};

ExpectedLight reference_light(const Field& field, const LightCase& given, Cell cell);

}  // namespace terracast::test
