// The options that the tools of flows with momentum share, and their parameters.
#pragma once

#include "engine/tools/flow/options.hpp"
#include "engine/tools/flow/ranges.hpp"

namespace terracast {

enum class Material : std::uint8_t { snow, debris, water };
enum class Friction : std::uint8_t { voellmy, coulomb, manning };
enum class DepthDirection : std::uint8_t { normal, vertical };

/// The optional settings from `friction` to `depth_direction` follow `material` unless they are
/// set.
struct MomentumOptions : MassOptions {
    MomentumOptions() { dem_includes_source = false; }

    std::optional<Material> material;
    std::optional<Friction> friction;
    std::optional<double> mu;
    std::optional<double> xi;
    std::optional<double> manning;
    std::optional<double> density;
    std::optional<bool> steep_slope;
    std::optional<DepthDirection> depth_direction;
    RasterInput mu_raster;
    RasterInput xi_raster;
    RasterInput manning_raster;
    bool centrifugal = true;
    std::optional<double> water_level;
    std::string hydrograph;
    RasterInput inflow;  ///< A raster, or a layer of polygons.
    double entrainment_depth = 0;
    RasterInput entrainment_depth_raster;
    std::optional<double> entrainment_rate;
    std::optional<double> duration;
    double stop_fraction = 0.02;
    std::string path;
    bool crop = false;
};

/// The ranges that settings vary over. Each is empty, or holds its lowest and highest value.
struct MomentumRanges {
    std::vector<double> volume_range;  ///< Factors on the source's depth
    std::vector<double> mu_range;
    std::vector<double> xi_range;
    std::vector<double> manning_range;
};

namespace momentum {

inline constexpr std::string_view tool_group = "Avalanches, debris flows and floods";
inline constexpr std::string_view limits =
    "The material sets starting values, not a calibration. The model is depth-averaged, so it has "
    "no powder cloud and only one phase.";

inline constexpr Range mus{0, 5};
inline constexpr Range xis{1, 1e7};
inline constexpr Range mannings{0, 5};
inline constexpr Range erodible_depths{0, 1000};

/// The settings that differ between runs. Those that the friction law does not use are NaN.
struct Setting {
    double volume_factor = 1;
    double mu = 0;
    double xi = 0;
    double manning = 0;
};

/// Fills in what follows from the material, so that the results' metadata records it. Refuses
/// options that contradict each other.
void settle(MomentumOptions& options, const Warn& warn);

Friction friction_of(const MomentumOptions& options);
double density_of(const MomentumOptions& options);

/// These three take settled options.
Setting usual_setting(const MomentumOptions& options);
slide::Ranges checked_ranges(const MomentumRanges& ranges, const MomentumOptions& options);
Setting setting_at(slide::Shares shares, const MomentumRanges& ranges,
                   const MomentumOptions& options);

Parameters range_parameters(MomentumRanges& ranges);

/// Returns the DEM, the source and the material, then the tool's own parameters, then the rest.
Parameters with_momentum_parameters(MomentumOptions& options, const Parameters& own);

}  // namespace momentum

}  // namespace terracast
