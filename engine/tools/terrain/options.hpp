// The options that the tools which cast rays from every cell share, and their parameters.
#pragma once

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"
#include "kernels/terrain/horizon.hpp"

namespace terracast {

inline constexpr double refraction_of_light = 1.0 / 7;
inline constexpr double usual_wall_slope = 63.4;      // A rise of two cell widths.
inline constexpr Range ground_distances{0.001, 4e7};  // Once around the Earth.

/// Options of every tool that casts rays from its cells.
struct RayOptions : DemOptions {
    std::optional<double> max_distance;
    double receiver_height = 0;
    bool curvature = true;
    double refraction = refraction_of_light;
    RasterInput far_terrain;
};

enum class ReceiverKind : std::uint8_t { ground, horizontal, panel };

struct ReceiverOptions {
    ReceiverKind receiver = ReceiverKind::ground;
    std::optional<double> panel_tilt;
    std::optional<double> panel_azimuth;
    double wall_slope = usual_wall_slope;
};

inline constexpr Range direction_counts{1, 3600};
inline constexpr std::string_view terrain_group = "Terrain and sky";

/// Converts the options to the kernels' receiver. Throws for a panel without its angles, or angles
/// without a panel.
kernels::Receiver receiver_of(const ReceiverOptions& options);

Parameter curvature_parameter(bool& member);
Parameter refraction_parameter(double& member);
Parameter wall_slope_parameter(double& member);
Parameters ray_parameters(RayOptions& options);
Parameters receiver_parameters(ReceiverOptions& options, Presence presence);

}  // namespace terracast
