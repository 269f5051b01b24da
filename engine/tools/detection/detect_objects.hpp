// The detect_objects tool. docs/detection.md shows it in use.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/tools/detection/options.hpp"

namespace terracast {

struct DetectObjectsOptions : ImageryOptions {
    std::string detector;  ///< The name of a file, or its XML
    std::optional<double> min_size;
    std::optional<double> max_size;
    double scale_step = 1.15;
    std::vector<double> rotations;
    std::optional<double> min_score;
    int min_windows = 1;
    bool merge = true;
    double overlap = 0.15;
    bool opencv_scan = false;
    std::optional<double> density_size;
    Destination output;
    Destination centres;
    RasterOutput score_map;
    RasterOutput density;
};

Declaration declare(DetectObjectsOptions& options);
TERRACAST_API Summary detect_objects(DetectObjectsOptions options, const Feedback& feedback = {});

}  // namespace terracast
