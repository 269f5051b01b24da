// The score_detections tool. docs/detection.md shows it in use.
#pragma once

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"

namespace terracast {

struct ScoreDetectionsOptions : RunOptions {
    std::string input;
    std::string reference;
    std::string area;
    double min_overlap = 0.4;
    Destination output;
    Destination curve;
    Destination plot;
};

Declaration declare(ScoreDetectionsOptions& options);
TERRACAST_API Summary score_detections(ScoreDetectionsOptions options,
                                       const Feedback& feedback = {});

}  // namespace terracast
