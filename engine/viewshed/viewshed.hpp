// The viewshed tool. declaration.cpp explains each option, and docs/viewshed.md the method.
#pragma once

#include <optional>

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"
#include "engine/viewshed/screening.hpp"
#include "kernels/viewshed/viewshed.hpp"

namespace terracast {

using kernels::ViewshedAlgorithm;

/// Lengths are ground metres, and angles degrees.
struct ViewshedOptions : DemOptions {
    std::optional<Point> observer;
    double observer_height = 1.7;
    std::optional<double> observer_altitude;
    double target_height = 0;
    double min_distance = 0;
    std::optional<double> max_distance;
    double azimuth_start = 0;
    double azimuth_end = 360;
    double min_pitch = -90;
    double max_pitch = 90;
    ViewshedAlgorithm algorithm = ViewshedAlgorithm::r3;
    bool curvature = true;
    double refraction = 1.0 / 7;
    RasterInput screening;
    ScreeningHeights screening_heights = ScreeningHeights::absolute;
    bool crop = false;

    RasterOutput output;
    RasterOutput required_height;
    RasterOutput source_height;
};

Declaration declare(ViewshedOptions& options);

/// Throws InputError, Cancelled, or another std::exception, and then leaves no output.
Summary viewshed(ViewshedOptions options, const Feedback& feedback = {});

}  // namespace terracast
