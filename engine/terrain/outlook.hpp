// What the tools that look across the ground share.
#pragma once

#include "engine/catalogue/common_options.hpp"

namespace terracast {

/// Of every tool that looks out from its cells.
struct OutlookOptions : DemOptions {
    std::optional<double> max_distance;
    double receiver_height = 0;
    bool curvature = true;
    double refraction = 1.0 / 7;
};

inline constexpr Range direction_counts{1, 3600};

Parameter curvature_parameter(bool& member);
Parameter refraction_parameter(double& member);

}  // namespace terracast
