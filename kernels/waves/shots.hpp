// Runs shots of elastic waves through one medium, as a batch, and gives their maps and traces.
#pragma once

#include <stdexcept>

#include "kernels/core/device.hpp"
#include "kernels/waves/recorder.hpp"
#include "kernels/waves/wavelet.hpp"

namespace terracast::kernels::waves {

struct Emitter {
    Weights weights;
    double delay = 0;  ///< In seconds
};

/// The emitters that fire in one run.
using Shot = std::vector<Emitter>;

/// What all shots share.
struct Survey {
    Wavelet wavelet;
    int steps = 0;  ///< For which the maps count
    Recording recording;
    bool wants_beam = false;

    /// The share of a cell's peak speed that counts as an arrival, or 0 for no map of those. It
    /// takes a second pass, since the first finds the peaks.
    double arrival_threshold = 0;

    int steps_in_all() const {
        return std::max(steps, recording.steps()) + (arrival_threshold > 0 ? steps : 0);
    }
    int planes(bool has_losses) const {
        return Elastic::usual_planes + (has_losses ? 3 : 0) + (wants_beam ? 2 : 0) +
               (arrival_threshold > 0 ? 1 : 0);
    }
};

/// The speeds of a batch's first shot, taken as it runs.
struct Frames {
    std::vector<int> steps;  ///< Rising. A frame shows the last half step of so many.
    std::function<void(int frame, Grid<float> speeds)> take;
};

/// The maps cover the medium, and mean nothing in its voids.
struct Outcome {
    Grid<float> peak_speed;  ///< m/s
    Grid<float> beam;        ///< J/m2
    Grid<float> arrival;     ///< In seconds, or nodata
    Records records;
};

/// Thrown when a value grows without bound.
class Unstable : public std::runtime_error {
public:
    explicit Unstable(double time) : std::runtime_error("unstable"), seconds(time) {}
    double seconds;
};

/// Advances `progress` by Survey::steps_in_all() for each shot.
std::vector<Outcome> fire(const Scheme& scheme, const Survey& survey, std::span<const Shot> shots,
                          const Frames& frames, Device device, Progress& progress);

/// How many shots a batch should have. A GPU takes as many as its cache holds.
int shots_at_once(const Scheme& scheme, Device device);

}  // namespace terracast::kernels::waves
