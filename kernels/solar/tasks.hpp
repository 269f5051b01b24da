// The tasks that sunlight.cpp passes to RayCaster::run(). Their kernels are in tasks-inl.hpp.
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
    bool is_first = true;  ///< If true, the task overwrites the grids. Otherwise it adds to them.
    float isotropic_light = 0;
    int count = 0;
    std::array<TimeStep, rays_per_pass> time_steps;
};

static_assert(sizeof(LightTask) <= 4096 - 32, "CUDA allows 4 kB of arguments, and fill adds some.");

}  // namespace terracast::kernels
