// What the tools that look across the ground share.
#pragma once

#include "engine/catalogue/common_options.hpp"

namespace terracast {

inline constexpr double refraction_of_light = 1.0 / 7;
inline constexpr Range ground_distances{0.001, 4e7};  // Once around the Earth.

/// Of every tool that looks out from its cells.
struct OutlookOptions : DemOptions {
    std::optional<double> max_distance;
    double receiver_height = 0;
    bool curvature = true;
    double refraction = refraction_of_light;
};

inline constexpr Range direction_counts{1, 3600};

Parameter curvature_parameter(bool& member);
Parameter refraction_parameter(double& member);

}  // namespace terracast
