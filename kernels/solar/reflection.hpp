// Light that reaches a target from the ground and the walls that it sees, after one bounce.
//
// Each ray goes from the receiver's own plane upwards. A step that raises its horizon is seen, and
// fills the part of the view between the two horizons. Surfaces are matt (Lambertian).
#pragma once

#include "kernels/solar/walls.hpp"
#include "kernels/terrain/horizon.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin solar_reflection_fatbin;

/// The most bands that share one pass of rays.
inline constexpr int bands_per_reflection = 4;

struct ReflectionJob {
    int directions = 72;
    Receiver receiver;
    GridView<const float> mask;  ///< Optional. Targets where it is nodata or 0 cast no rays.
    Window surroundings;         ///< The cells of the DEM that may reflect.
    /// The surroundings are cells of the far terrain, which is seen above the DEM's own horizon.
    bool is_far = false;
};

/// The light that leaves the surfaces: their albedo times the light on them.
struct Exitance {
    int bands = 1;
    GridView<const float> of_cells;  ///< A grid over the surroundings for each band, stacked.
    GridView<const float> of_walls;  ///< A row for each band, with an entry for each sample.
};

/// Sets `seen`, which covers the surroundings, to 1 on the cells whose light reflect() needs, and
/// on the first cells of the blocks whose walls it needs.
void mark_seen(RayCaster& caster, const ReflectionJob& job, GridView<float> seen);

/// Computes the `reflected` light, with a grid of results for each band, stacked. `unblocked` is
/// the part of the view in which the rays met no surface. Each target and direction is one unit of
/// progress.
void reflect(RayCaster& caster, const ReflectionJob& job, const Walls& walls,
             const Exitance& exitance, GridView<float> reflected, GridView<float> unblocked);

/// The task of both functions, with its grids on the device.
struct ReflectionTask {
    static constexpr cuda::Symbol kernel{&solar_reflection_fatbin, "reflection_task"};

    RayScene scene;
    Fan fan;
    ReflectionJob job;
    float* seen = nullptr;  ///< If it is set, the task only marks.
    const int* wall_numbers = nullptr;
    const Wall* walls = nullptr;
    Exitance exitance;
    int first_ray = 0;
    bool is_last = true;
    GridView<float> reflected;
    GridView<float> unblocked;
};

struct FarReflectionTask : ReflectionTask {
    static constexpr cuda::Symbol kernel{&solar_reflection_fatbin, "far_reflection_task"};
};

}  // namespace terracast::kernels
