// How tracks move: their steps, their runs and tumbles, and their mean squared displacement.
#pragma once

#include "engine/tools/tracking/tracks.hpp"

namespace terracast::tracking {

struct Step {
    int object = 0;  ///< Where it ends
    int missed = 0;  ///< Frames
    double seconds = 0;
    GroundOffset way;
    double length = 0;
    double turn_rate = 0;  ///< In degrees a second. It is NaN for a track's first step.
    bool is_tumble = false;

    double speed() const { return length / seconds; }
};

/// In degrees clockwise from true north, or NaN for no way at all.
double azimuth_of(GroundOffset way);

/// Returns NaN if there are none.
double median_of(std::vector<double> values);

/// Returns the steps of each track.
std::vector<std::vector<Step>> steps_of(const Tracks& tracks, const TrackObjectsOptions& options);

std::map<std::string, double> figures_of(std::span<const std::vector<Step>> tracks,
                                         bool has_tumbles);

/// The drift is the mean step of all tracks from each frame to the next.
Table displacement_of(const Tracks& tracks, int max_lag, Progress& progress);

}  // namespace terracast::tracking
