// The options that the visibility tools share, and their parameters.
// Lengths are ground metres, and angles degrees.
#pragma once

#include <map>
#include <optional>

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"
#include "engine/io/points.hpp"
#include "engine/viewshed/screening.hpp"
#include "kernels/viewshed/viewshed.hpp"

namespace terracast {

using kernels::ViewshedAlgorithm;

/// What each observer may have of its own.
struct ViewSettings {
    double observer_height = 1.7;
    std::optional<double> observer_altitude;
    std::optional<double> target_height = 0;
    double min_distance = 0;
    std::optional<double> max_distance;
    double azimuth_start = 0;
    double azimuth_end = 360;
    double min_pitch = -90;
    double max_pitch = 90;
};

struct SceneryOptions : DemOptions {
    RasterInput screening;
    ScreeningHeights screening_heights = ScreeningHeights::absolute;
};

struct SightOptions : SceneryOptions, ViewSettings {
    bool curvature = true;
    double refraction = 1.0 / 7;
};

/// Of the tools that take a layer of observers.
struct ObserverOptions : SightOptions {
    double spacing = 100;  ///< Along lines.
    /// The layer's field for a setting, by that setting's key.
    std::map<std::string, std::string> fields;
    bool match_fields = true;  ///< Also use fields that are named as the settings are.
};

namespace visibility {

inline constexpr std::string_view group = "Visibility";
inline constexpr Range heights{0, 1e8};  // Beyond geostationary orbit.
inline constexpr Range ranges{0.001, 4e7};

/// Names a pair of limits that contradict each other, if there is one.
std::optional<std::string> contradiction_in(const ViewSettings& settings);

Parameters view_parameters(ViewSettings& settings);
Parameters screening_parameters(SceneryOptions& options);

/// Those two, with the curvature.
Parameters sight_parameters(SightOptions& options);

Parameter algorithm_parameter(ViewshedAlgorithm& member);
Parameter crop_parameter(bool& member);

/// `spacing`, and the choice of a field in `layer` for each setting.
Parameters observer_parameters(ObserverOptions& options, const std::string& layer);
Parameter field_parameter(ObserverOptions& options, const Parameter& setting,
                          const std::string& layer);

/// For a tool that has more to say of one of them.
Parameter& parameter_in(Parameters& parameters, std::string_view key);

}  // namespace visibility

}  // namespace terracast
