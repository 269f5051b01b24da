#include "engine/tools/flow/momentum/momentum_options.hpp"

#include "engine/catalogue/bindings.hpp"

namespace terracast::momentum {

namespace {

struct Preset {
    Friction friction;
    std::optional<double> mu;
    std::optional<double> xi;
    std::optional<double> manning;
    double density;
    bool steep_slope;
    DepthDirection depth_direction;
};

/// Snow's friction is that of ISeeSnow (Wirbel et al. 2025).
constexpr std::array<Preset, 3> presets{{
    {Friction::voellmy, 0.2, 2000, {}, 300, true, DepthDirection::normal},
    {Friction::voellmy, 0.1, 400, {}, 2000, true, DepthDirection::vertical},
    {Friction::manning, {}, {}, 0.035, 1000, false, DepthDirection::vertical},
}};

const Preset& preset_of(const MomentumOptions& options) {
    return presets.at(static_cast<std::size_t>(options.material.value_or(Material::snow)));
}

const std::vector<std::string>& friction_names() {
    static const std::vector<std::string> names{"voellmy", "coulomb", "manning"};
    return names;
}

const std::string& name_of(Friction friction) {
    return friction_names().at(static_cast<std::size_t>(friction));
}

void check_sources(const MomentumOptions& options) {
    if (options.hydrograph.empty() == static_cast<bool>(options.inflow)) {
        throw InputError(
            "`hydrograph` and `inflow` go together: one says how much, and the other where.");
    }
    if (!options.source && !options.inflow) {
        throw InputError(
            "Nothing would flow. Give a `source`, or a `hydrograph` with its `inflow`.");
    }
    if (!options.source && (options.depth || options.water_level)) {
        throw InputError("`{}` needs `source`.", options.depth ? "depth" : "water_level");
    }
    if (options.water_level && (options.depth || options.dem_includes_source)) {
        throw InputError(
            "`water_level` fills `source` from the DEM upward, so it cannot go with `{}`.",
            options.depth ? "depth" : "dem_includes_source");
    }
    const bool has_cover = options.entrainment_depth > 0 || options.entrainment_depth_raster;
    if (has_cover != options.entrainment_rate.has_value() && options.entrainment_rate != 0.0) {
        throw InputError("Entrainment needs both `entrainment_depth` and `entrainment_rate`.");
    }
}

Parameters source_parameters(MomentumOptions& options) {
    return {
        {"source", "Source",
         "The released mass: a raster of its depth in metres, or polygons with a field depth. It "
         "may be left out if there is a hydrograph.",
         bind::mask_input(options.source)},
        {"material", "Material", "It sets starting values for the friction and the density.",
         bind::choice(options.material, {"snow", "debris", "water"}), Presence::required},
        {"depth", "Source depth", "One depth for all of the source, in place of its own values.",
         bind::number(options.depth, "m", {0.001, 1000})},
        {"water_level", "Water level", "For a reservoir: fills the source up to this elevation.",
         bind::number(options.water_level, "m", {-12'000, 30'000})},
    };
}

Parameters law_parameters(MomentumOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    return {
        {"mu", "Dry friction mu",
         "It sets where the flow stops. Snow starts from 0.2, and debris from 0.1.",
         bind::or_raster(bind::number(options.mu, "", mus), options.mu_raster)},
        {"xi", "Turbulent friction xi",
         "A higher one gives a faster flow. Snow starts from 2000, and debris from 400.",
         bind::or_raster(bind::number(options.xi, "m/s2", xis), options.xi_raster)},
        {"manning", "Manning's n", "The roughness for water, which starts from 0.035.",
         bind::or_raster(bind::number(options.manning, "", mannings), options.manning_raster)},
        {"path", "Path", "A line from the top of the track, along which the runout is measured.",
         bind::layer_input(options.path, {"line"})},
        {"hydrograph", "Hydrograph",
         "A table of time in seconds and discharge in m3/s, linear between its rows.",
         bind::table_input(options.hydrograph)},
        {"inflow", "Inflow", "The polygons on which the hydrograph's discharge is spread.",
         bind::mask_input(options.inflow)},
        {"duration", "Longest duration",
         "By default, 600 s after any hydrograph has ended. Most flows stop sooner.",
         bind::number(options.duration, "s", {0.01, 1e6})},
        {"friction", "Friction law",
         "voellmy takes mu and xi, coulomb only mu, and manning its n. By default manning for "
         "water, and otherwise voellmy.",
         bind::choice(options.friction, friction_names()), advanced},
        {"mu_raster", "Raster of mu",
         "On any grid, as for a forest. Where it has no value, the plain one holds.",
         bind::raster_for("mu", options.mu_raster), advanced},
        {"xi_raster", "Raster of xi",
         "On any grid, as for a forest. Where it has no value, the plain one holds.",
         bind::raster_for("xi", options.xi_raster), advanced},
        {"manning_raster", "Raster of Manning's n",
         "On any grid. Where it has no value, the plain one holds.",
         bind::raster_for("manning", options.manning_raster), advanced},
        {"density", "Density",
         "It sets only the pressure. By default 300 for snow, 2000 for debris and 1000 for water.",
         bind::number(options.density, "kg/m3", {1, 20'000}), advanced},
        {"entrainment_depth", "Entrainment depth",
         "The cover that the flow can take up on its way.",
         bind::or_raster(bind::number(options.entrainment_depth, "m", erodible_depths),
                         options.entrainment_depth_raster),
         advanced},
        {"entrainment_depth_raster", "Raster of entrainment depth",
         "On any grid. Where it has no value, the plain one holds.",
         bind::raster_for("entrainment_depth", options.entrainment_depth_raster), advanced},
        {"entrainment_rate", "Entrainment rate",
         "The metres of cover that are taken up for each metre that the flow travels, such as "
         "0.005.",
         bind::number(options.entrainment_rate, "", {0, 1}), advanced},
        {"depth_direction", "Direction of depths",
         "How the source and the cover were measured: normal to the ground, as by default for "
         "snow, or vertical.",
         bind::choice(options.depth_direction, {"normal", "vertical"}), advanced},
        {"steep_slope", "Allow for steep slopes",
         "Without it, the equations are those of shallow water. By default it is on, but for "
         "water.",
         bind::flag(options.steep_slope), advanced},
        {"centrifugal", "Centrifugal friction",
         "A bend of the bed presses the flow down, or lifts it, which changes the dry friction.",
         bind::flag(options.centrifugal), advanced},
        {"stop_fraction", "Stop fraction",
         "The run ends when the momentum has fallen to this share of its peak, and the footprint "
         "has stopped growing. At 0 it waits for exact rest.",
         bind::number(options.stop_fraction, "", {0, 0.5}), advanced},
        {"crop", "Crop to the flow",
         "The rasters then cover only the cells that it reached, which saves time on a large DEM.",
         bind::flag(options.crop), advanced},
    };
}

}  // namespace

Friction friction_of(const MomentumOptions& options) {
    return options.friction.value_or(preset_of(options).friction);
}

double density_of(const MomentumOptions& options) {
    return options.density.value_or(preset_of(options).density);
}

void settle(MomentumOptions& options, const Warn& warn) {
    check_sources(options);
    const Preset& preset = preset_of(options);
    const Friction law = options.friction.emplace(friction_of(options));
    const auto settle_one = [&](std::string_view key, bool is_used, std::optional<double>& value,
                                const RasterInput& raster, std::optional<double> usual) {
        if (!is_used) {
            if (raster) {
                throw InputError("`{}_raster` has no use, since `friction` is {}.", key,
                                 name_of(law));
            }
            if (value) {
                warn(fmt::format("`{}` has no effect, since `friction` is {}.", key, name_of(law)));
            }
            value.reset();
        } else if (!value && usual) {
            value = usual;
        } else if (!value) {
            throw InputError(
                "This `material` has no starting value for the `friction` {}, so give `{}` as a "
                "number.",
                name_of(law), key);
        }
    };
    settle_one("mu", law != Friction::manning, options.mu, options.mu_raster, preset.mu);
    settle_one("xi", law == Friction::voellmy, options.xi, options.xi_raster, preset.xi);
    settle_one("manning", law == Friction::manning, options.manning, options.manning_raster,
               preset.manning);
    options.density = density_of(options);
    options.steep_slope = options.steep_slope.value_or(preset.steep_slope);
    options.depth_direction = options.depth_direction.value_or(preset.depth_direction);
}

Setting usual_setting(const MomentumOptions& options) {
    return {1, options.mu.value_or(nodata), options.xi.value_or(nodata),
            options.manning.value_or(nodata)};
}

slide::Ranges checked_ranges(const MomentumRanges& ranges, const MomentumOptions& options) {
    const auto check = [&](std::string_view key, const std::vector<double>& range, bool is_used) {
        if (range.empty() || is_used) return;
        throw InputError("`{}` has no effect, since `friction` is {}.", key,
                         name_of(friction_of(options)));
    };
    check("mu_range", ranges.mu_range, options.mu.has_value());
    check("xi_range", ranges.xi_range, options.xi.has_value());
    check("manning_range", ranges.manning_range, options.manning.has_value());
    if (!ranges.volume_range.empty() && (!options.source || options.water_level)) {
        throw InputError(
            "`volume_range` multiplies the depth of `source`, so it needs one with no "
            "`water_level`.");
    }
    return {ranges.volume_range, ranges.mu_range,
            options.manning ? ranges.manning_range : ranges.xi_range};
}

Setting setting_at(slide::Shares shares, const MomentumRanges& ranges,
                   const MomentumOptions& options) {
    const Setting usual = usual_setting(options);
    return {slide::within(ranges.volume_range, shares[0], usual.volume_factor),
            slide::within(ranges.mu_range, shares[1], usual.mu),
            slide::within(ranges.xi_range, shares[2], usual.xi),
            slide::within(ranges.manning_range, shares[2], usual.manning)};
}

Parameters range_parameters(MomentumRanges& ranges) {
    return {
        {"mu_range", "Range of mu",
         "The lowest and highest, as in 0.15,0.3. It replaces mu, but not its raster.",
         slide::bind_range(ranges.mu_range, mus)},
        {"xi_range", "Range of xi (m/s2)",
         "The lowest and highest, as in 1000,3000. It replaces xi, but not its raster.",
         slide::bind_range(ranges.xi_range, xis)},
        {"manning_range", "Range of Manning's n",
         "The lowest and highest, as in 0.02,0.06. It replaces n, but not its raster.",
         slide::bind_range(ranges.manning_range, mannings)},
        {"volume_range", "Range of volume",
         "The lowest and highest factor on the source's depth, as in 0.5,1.5.",
         slide::bind_range(ranges.volume_range, {0.001, 1000})},
    };
}

Parameters with_momentum_parameters(MomentumOptions& options, const Parameters& own) {
    return joined(options, {source_parameters(options),
                            own,
                            law_parameters(options),
                            slide::mass_parameters(options),
                            {resume_parameter(options)}});
}

}  // namespace terracast::momentum
