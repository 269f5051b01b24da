#include "engine/tools/terrain/options.hpp"

#include "engine/catalogue/bindings.hpp"

namespace terracast {

Parameter curvature_parameter(bool& member) {
    return {"curvature", "Allow for the Earth's curvature",
            "Lower distant ground by the Earth's curvature, less refraction.", bind::flag(member),
            Presence::advanced};
}

Parameter refraction_parameter(double& member) {
    return {"refraction", "Refraction coefficient",
            "How much the air bends sight lines, as a share of the Earth's curvature: 1/7 for "
            "light, 0.25 for radio.",
            bind::number(member, "", {-4, 1}), Presence::advanced};
}

Parameter wall_slope_parameter(double& member) {
    return {"wall_slope", "Slope of a wall",
            "A steeper step between two cells is a wall, unless the slope goes on beyond them. A "
            "roof's edge then keeps the roof's slope. 90 finds no walls.",
            bind::number(member, "degrees", {10, 90}), Presence::advanced};
}

kernels::Receiver receiver_of(const ReceiverOptions& options) {
    const auto& [receiver, panel_tilt, panel_azimuth, wall_slope] = options;
    if (receiver != ReceiverKind::panel) {
        if (!panel_tilt && !panel_azimuth) return {receiver == ReceiverKind::ground, {}};
        throw InputError("`panel_tilt` and `panel_azimuth` need `receiver` to be panel.");
    }
    if (!panel_tilt || !panel_azimuth) {
        throw InputError("A panel needs both `panel_tilt` and `panel_azimuth`.");
    }
    return {false, kernels::Direction::towards(*panel_azimuth, 90 - *panel_tilt)};
}

Parameters ray_parameters(RayOptions& options) {
    return {
        {"max_distance", "Maximum distance",
         "Ground farther away blocks nothing. By default there is no limit.",
         bind::distance(options.max_distance, ground_distances)},
        {"far_terrain", "Far terrain",
         "A second, wider DEM that shades the first, as mountains do a town. It may have any cell "
         "size and CRS, and counts only where the first has no heights.",
         bind::raster_input(options.far_terrain)},
        {"far_terrain_z_unit", "Unit of the far terrain's heights",
         "By default the unit that it declares, or else the DEM's if they share a CRS.",
         bind_height_unit(options.far_terrain.z_unit), Presence::advanced},
        {"far_terrain_nodata", "Further nodata values of the far terrain",
         "Stored values that mark voids in the far terrain but are not declared.",
         bind::value_ranges(options.far_terrain.nodata), Presence::advanced},
        {"receiver_height", "Receiver height",
         "How high above each cell the sky is seen from, such as 1.1 for a person's middle.",
         bind::number(options.receiver_height, "m", {0, 10'000}), Presence::advanced},
        curvature_parameter(options.curvature),
        refraction_parameter(options.refraction),
    };
}

Parameters receiver_parameters(ReceiverOptions& options, Presence presence) {
    return {
        {"receiver", "Receiver",
         "What takes the light on each cell: the sloping ground, a horizontal plane, or a panel.",
         bind::choice(options.receiver, {"ground", "horizontal", "panel"}), presence},
        {"panel_tilt", "Panel tilt", "With the receiver panel: 0 lies flat, and 90 is upright.",
         bind::number(options.panel_tilt, "degrees", {0, 90}), presence},
        {"panel_azimuth", "Panel azimuth",
         "With the receiver panel: the way it faces, clockwise from true north. 180 is south.",
         bind::number(options.panel_azimuth, "degrees", {0, 360}), presence},
        wall_slope_parameter(options.wall_slope),
    };
}

}  // namespace terracast
