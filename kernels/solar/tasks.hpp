// What sunlight.cpp hands to fill(). tasks-inl.hpp answers them.
#pragma once

#include "kernels/solar/sunlight.hpp"

namespace terracast::kernels {

struct ShadowTask {
    RayScene scene;
    ShadowJob job;
    ShadowGrids grids;
};

struct LightTask {
    RayScene scene;
    LightJob job;
    ClearSky sky;
    LightGrids grids;
    bool is_first = true;  ///< Otherwise it adds to what the grids hold.
    float even_light = 0;
    int count = 0;
    std::array<Moment, rays_per_pass> moments;
};

static_assert(sizeof(LightTask) <= 4096 - 32, "CUDA allows 4 kB of arguments, and fill adds some.");

}  // namespace terracast::kernels
