// The options that the flow tools share, and their parameters.
// Lengths are metres, and angles degrees.
#pragma once

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"
#include "kernels/flow/sciddica.hpp"

namespace terracast {

using kernels::Boundary;
using kernels::Spreading;

/// What every flow tool has: a mass, and what it meets on its way.
struct MassOptions : DemOptions {
    RasterInput source;  ///< A raster, or a layer of polygons.
    std::optional<double> depth;
    double depth_scale = 1;
    bool dem_includes_source = true;
    Boundary boundary = Boundary::open;
    std::string barriers;
    std::optional<double> barrier_height;
    double threshold = 0.1;
};

struct SlideOptions : MassOptions {
    std::optional<int> steps;  ///< By default, until the flow rests.
    double adherence = 0.001;
    double relaxation = 0.5;
    double friction_angle = 0;
    RasterInput friction_raster;
    Spreading spreading = Spreading::slope;
};

/// The ranges that settings vary over. Each is empty, or holds its lowest and highest value.
struct SlideRanges {
    std::vector<double> volume_range;  ///< Factors on the source's thickness.
    std::vector<double> friction_range;
    std::vector<double> adherence_range;
};

// The namespace is `slide` because `flow` names the tool's function.
namespace slide {

inline constexpr std::string_view tool_group = "Landslide flows";
inline constexpr double steepest_friction = 80;

/// The model's limitations, for each flow tool's help.
inline constexpr std::string_view limits =
    "It screens slow earth and mud flows. The model has no time and no speed: steps are not "
    "seconds. Depths are vertical.";

/// The step count of the published rule, which has no friction and so does not come to rest.
inline constexpr int published_steps = 4000;

/// Handles a flow with no friction, where `steps` sets the runout. If `steps` is unset, the
/// published rule gets `published_steps`, and spreading by slope is an InputError.
void settle_steps(SlideOptions& options, const std::vector<double>& friction_range = {});

Parameters range_parameters(SlideRanges& ranges);

/// The parameters of MassOptions that follow the source and its depth.
Parameters mass_parameters(MassOptions& options);

/// Returns the DEM and source parameters, then the tool's own, then those of the flow rule.
Parameters with_slide_parameters(SlideOptions& options, const Parameters& own);

}  // namespace slide

}  // namespace terracast
