// The train_detector tool. docs/details/detection.md has the method.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/tools/detection/options.hpp"

namespace terracast {

struct TrainDetectorOptions : ImageryOptions {
    std::string examples;
    std::optional<double> size;
    std::string counter_examples;
    Channels channels = Channels::automatic;
    bool turns = false;
    int window = 20;
    int stages = 8;
    double validation = 0.25;
    int seed = 1;
    Destination output;
    Destination report;
};

Declaration declare(TrainDetectorOptions& options);
TERRACAST_API Summary train_detector(TrainDetectorOptions options, const Feedback& feedback = {});

}  // namespace terracast
