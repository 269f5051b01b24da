// What horizon.cpp hands to fill(). tasks-inl.hpp answers them.
#pragma once

#include "kernels/terrain/horizon.hpp"

namespace terracast::kernels {

struct SlopeTask {
    RayScene scene;
    GridView<float> slope;
    GridView<float> aspect;
};

template <bool with_distances>
struct HorizonTask {
    RayScene scene;
    Fan fan;
    GridView<float> angles;  ///< The results for each direction, below those for the one before.
    GridView<float> metres;
};

struct SkyViewTask {
    RayScene scene;
    Fan fan;
    SkyViewJob job;
    bool is_first = true;  ///< The grids hold sums between the passes,
    bool is_last = true;   ///< and means after this one.
    GridView<float> shares;
    GridView<float> openness;
};

}  // namespace terracast::kernels
