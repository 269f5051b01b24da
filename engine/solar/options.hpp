// The options that the terrain and sunlight tools share, and their parameters.
// Lengths are ground metres, and angles degrees.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/calendar.hpp"
#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"
#include "engine/solar/atmosphere.hpp"
#include "engine/terrain/outlook.hpp"
#include "kernels/horizon/horizon.hpp"

namespace terracast {

enum class ReceiverKind : std::uint8_t { ground, horizontal, panel };

struct ReceiverOptions {
    ReceiverKind receiver = ReceiverKind::ground;
    std::optional<double> panel_tilt;
    std::optional<double> panel_azimuth;
};

/// Of every tool that gives light.
struct SunlightOptions : OutlookOptions, ReceiverOptions, solar::Atmosphere {
    std::optional<double> utc_offset;  ///< Hours.
    double albedo = 0.2;
    RasterInput albedo_raster;
    RasterInput geoid;
    int directions = 72;
};

/// Of those that map it.
struct LightMapOptions : SunlightOptions {
    std::optional<Time> start;
    std::optional<Time> end;
    std::vector<std::string> wavelengths;
    RasterInput sky_view;
    RasterInput mask;

    RasterOutput output;
    RasterOutput direct;
    RasterOutput diffuse;
    RasterOutput reflected;
};

namespace solar {

inline constexpr std::string_view terrain_group = "Terrain and sky";
inline constexpr std::string_view sunlight_group = "Sunlight";

/// Refuses a panel without its angles, and angles without a panel.
kernels::Receiver receiver_of(const ReceiverOptions& options);

Parameter utc_offset_parameter(std::optional<double>& hours);
Parameters outlook_parameters(OutlookOptions& options);
Parameters receiver_parameters(ReceiverOptions& options, Presence presence);
Parameters sky_parameters(SunlightOptions& options);
Parameters light_map_parameters(LightMapOptions& options, const std::string& quantity,
                                const std::string& unit);

}  // namespace solar

}  // namespace terracast
