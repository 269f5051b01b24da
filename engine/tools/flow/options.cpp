#include "engine/tools/flow/options.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/errors.hpp"
#include "engine/tools/flow/ranges.hpp"

namespace terracast::slide {

namespace {

constexpr Presence advanced = Presence::advanced;
constexpr Range friction_angles{0, steepest_friction};
constexpr Range adherences{0, 100};

Binding bind_relaxation(double& share) {
    Binding binding = bind::number(share, "", {0, 1});
    binding.check = [&share] {
        if (share > 0 && share <= 1) return;
        throw InputError("must be above 0 and at most 1, not {}. The published value is 0.5",
                         share);
    };
    return binding;
}

Parameters rule_parameters(SlideOptions& options) {
    return {
        {"friction_angle", "Friction angle",
         "Nothing flows down a gentler slope of the surface, so the flow comes to rest. It sets "
         "the runout, so fit it to your site. At 0 the flow never rests, and stops at the last "
         "step.",
         bind::or_raster(bind::number(options.friction_angle, "degrees", friction_angles),
                         options.friction_raster)},
        {"adherence", "Adherence", "The layer that stays behind in each cell.",
         bind::number(options.adherence, "m", adherences)},
        {"spreading", "Spreading",
         "slope follows the fall line, on any grid. minimise is the published rule, which follows "
         "the grid's axes and needs square cells.",
         bind::choice(options.spreading, {"minimise", "slope"})},
        {"steps", "Maximum steps",
         "By default the flow goes on until it rests, or for 4000 steps of the published rule with "
         "no friction.",
         bind::integer(options.steps, "", {1, 10'000'000})},
        {"relaxation", "Relaxation", "The share of the levelling that happens in one step.",
         bind_relaxation(options.relaxation), advanced},
        {"friction_raster", "Friction raster",
         "An angle for each cell, on any grid. Where it has no value, the plain angle holds.",
         bind::raster_for("friction_angle", options.friction_raster), advanced},
    };
}

}  // namespace

void settle_steps(SlideOptions& options, const std::vector<double>& friction_range) {
    const double highest = friction_range.empty() ? options.friction_angle : friction_range.back();
    if (options.steps || options.friction_raster || highest > 0) return;
    if (options.spreading == Spreading::slope) {
        throw InputError(
            "Set `friction_angle`, such as 10 degrees for an earth flow: with no friction the mass "
            "never comes to rest. Or else give `steps`, or set `spreading` to minimise for the "
            "published rule.");
    }
    options.steps = published_steps;
}

Parameters mass_parameters(MassOptions& options) {
    return {
        {"threshold", "Thickness threshold",
         "A cell counts as reached once the flow there is thicker than this.",
         bind::number(options.threshold, "m", {0, 1000})},
        {"barriers", "Barriers",
         "Lines with a field height, in metres above the ground, or crest, an elevation. A 3-D "
         "line with neither is its own crest.",
         bind::layer_input(options.barriers, {"line"})},
        {"barrier_height", "Barrier height", "For every barrier, in place of the field.",
         bind::number(options.barrier_height, "m", {0, 1000}), advanced},
        {"boundary", "Edges and nodata",
         "open lets the flow out and counts it as lost. wall holds it.",
         bind::choice(options.boundary, {"open", "wall"}), advanced},
        {"depth_scale", "Depth scale",
         "Multiplies the source's own depths: -1 if they are stored negative, or 0.3048 for feet.",
         bind::number(options.depth_scale, "", {-1000, 1000}), advanced},
        {"dem_includes_source", "The DEM includes the sliding mass",
         "Otherwise the mass is laid on top of it.", bind::flag(options.dem_includes_source),
         advanced},
    };
}

Parameters range_parameters(SlideRanges& ranges) {
    return {
        {"volume_range", "Range of volume",
         "The lowest and highest factor on the source's depth, as in 0.5,1.5.",
         bind_range(ranges.volume_range, {0.001, 1000})},
        {"friction_range", "Range of friction (degrees)",
         "The lowest and highest angle, as in 5,15. It replaces the friction angle.",
         bind_range(ranges.friction_range, friction_angles)},
        {"adherence_range", "Range of adherence (m)",
         "The lowest and highest, as in 0.01,0.5. It replaces the adherence.",
         bind_range(ranges.adherence_range, adherences)},
    };
}

Parameters with_slide_parameters(SlideOptions& options, const Parameters& own) {
    const Parameters release{
        {"source", "Source",
         "The sliding mass: a raster of its vertical thickness in metres, or polygons with a field "
         "depth.",
         bind::mask_input(options.source), Presence::required},
        {"depth", "Source depth", "One depth for all of the source, in place of its own values.",
         bind::number(options.depth, "m", {0.001, 1000})},
    };
    return joined(options, {release,
                            own,
                            rule_parameters(options),
                            mass_parameters(options),
                            {resume_parameter(options)}});
}

}  // namespace terracast::slide
