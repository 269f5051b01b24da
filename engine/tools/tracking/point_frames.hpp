// A layer of points with times, as the frames of a series.
#pragma once

#include "engine/io/input_context.hpp"
#include "engine/tools/tracking/scene.hpp"

namespace terracast::tracking {

struct PointFrames {
    struct Sighted {
        Coordinates at;
        Vector3<double> place;
        int row = 0;  ///< Its number in the table
    };

    PointFrames(const TrackObjectsOptions& options, const io::InputContext& context);

    Scene scene;
    std::vector<std::vector<Sighted>> frames;  ///< Each in the order of the rows
};

}  // namespace terracast::tracking
