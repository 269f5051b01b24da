#pragma once

#include <string>

#include "engine/geodesy/georeference.hpp"

namespace terracast::test {

struct Dem {
    Georeference georeference;
    Grid<float> heights;
};

Dem read_dem(const std::string& path);

/// As they are stored, whatever their unit.
Grid<float> read_values(const std::string& path, int band = 1);

/// `heights` in the middle, and its mirror images around it out to `side` cells square.
Grid<float> mirrored_outward(const Grid<float>& heights, int side);

}  // namespace terracast::test
