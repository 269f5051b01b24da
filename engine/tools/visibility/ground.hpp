// The part of a DEM that some sight lines pass over, in memory.
#pragma once

#include <cmath>

#include "engine/tools/terrain/interpolate.hpp"
#include "engine/tools/visibility/screening.hpp"
#include "kernels/visibility/viewshed.hpp"

namespace terracast::visibility {

/// What an observer stands on, in metres.
struct ObserverGround {
    float ground = 0;       ///< At the very point.
    float screening = 0;    ///< The height of what stands on its cell.
    float centre = nodata;  ///< The ground at its cell's centre.
};

/// Cells are those of the DEM, unless they are on the stage.
struct Ground {
    Window window;
    std::optional<kernels::GroundSector> sector;  ///< If only that much of the window is held.
    Grid<float> heights;
    Grid<float> surface;  ///< What blocks, if there is screening.
    ScreeningCheck check;
    std::optional<kernels::DeviceDem> device_dem;

    ObserverGround observer_ground_at(Position place) const {
        const Cell cell = window.local(place.cell);
        return {interpolated_height(heights.view(), {cell, place.offset}),
                surface.view() ? std::fmax(surface[cell] - heights[cell], 0.0F) : 0, heights[cell]};
    }

    /// With only those of its targets that lie in `tile`.
    kernels::Viewpoint localized(kernels::Viewpoint viewpoint, Window tile) const {
        viewpoint.targets = window.local(overlap(viewpoint.targets, tile));
        viewpoint.observer = window.local(viewpoint.observer);
        return viewpoint;
    }
};

}  // namespace terracast::visibility
