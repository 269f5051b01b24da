// Slopes, horizons and sky views. docs/details/sunlight.md has the method.
//
// Slopes are Horn's (1981). A horizon is exact on the surface of walk-inl.hpp. The tilted
// sky view is Dozier and Frew's (1990), and openness Yokoyama, Shirasawa and Pike's (2002).
// Angles are degrees, and azimuths run clockwise from each cell's own true north.
// Results are grids on the host, of the shape of RayCaster::results(). Leave out those not wanted.
#pragma once

#include <cstdint>
#include <functional>

#include "kernels/rays/ray_caster.hpp"

namespace terracast::kernels {

/// The horizon of a ray that crosses no known ground: nothing blocks it.
inline constexpr float no_horizon = -90;

/// The plane that takes the light.
struct Receiver {
    bool follows_ground = true;
    Direction normal;  ///< If it does not.
};

/// A cell with no slope has no aspect. Each target is one unit of progress.
void slope_aspect(RayCaster& caster, GridView<float> slope, GridView<float> aspect);

/// Gets the angles for one direction and, if they were asked for, the metres to the horizon.
using HorizonTaker =
    std::function<void(int direction, GridView<const float> angles, GridView<const float> metres)>;

/// How many directions' results horizons() holds at once.
int horizons_held(Window results);

/// For evenly spaced azimuths, from north. Each target and direction is one unit of progress.
void horizons(RayCaster& caster, int directions, bool with_distances, const HorizonTaker& take);

enum class SkyViewDefinition : std::uint8_t { tilted, horizontal, solid_angle };

struct SkyViewJob {
    int directions = 72;
    SkyViewDefinition definition = SkyViewDefinition::tilted;
    Receiver receiver;           ///< For the tilted definition.
    GridView<const float> mask;  ///< Cells where it is 0 or nodata are left as nodata.
};

/// Each target and direction is one unit of progress.
void sky_view(RayCaster& caster, const SkyViewJob& job, GridView<float> shares,
              GridView<float> openness);

}  // namespace terracast::kernels
