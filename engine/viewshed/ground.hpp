// The part of a DEM that some sight lines pass over, in memory.
#pragma once

#include "engine/viewshed/screening.hpp"
#include "kernels/viewshed/viewshed.hpp"

namespace terracast::visibility {

/// What an observer stands on, in metres.
struct Footing {
    float ground = 0;
    float screening = 0;  ///< Above that.
};

/// Cells are those of the DEM, unless they are on the stage.
struct Ground {
    Window window;
    std::optional<kernels::GroundSector> sector;  ///< If only that much of the window is held.
    Grid<float> heights;
    Grid<float> surface;  ///< What blocks, if there is screening.
    ScreeningCheck check;
    std::optional<kernels::Stage> stage;

    Footing footing_at(Cell cell) const {
        const float height = heights[window.local(cell)];
        return {height, surface.view() ? surface[window.local(cell)] - height : 0};
    }

    /// With only those of its targets that lie in `tile`.
    kernels::Viewpoint on_stage(kernels::Viewpoint viewpoint, Window tile) const {
        viewpoint.targets = window.local(overlap(viewpoint.targets, tile));
        viewpoint.observer = window.local(viewpoint.observer);
        return viewpoint;
    }
};

}  // namespace terracast::visibility
