// Turns the samples of every step into traces at a longer interval. A windowed sinc filters out
// what would alias, and also brings the velocities, which lie at half steps, to the stresses'
// times.
#pragma once

#include "kernels/waves/transducers.hpp"

namespace terracast::kernels::waves {

struct Recording {
    /// The filter reaches so many samples each way, so a run lasts that much longer than its
    /// traces.
    static constexpr int reach = 8;

    std::vector<Weights> traces;
    /// Pairs of vx and vz, whose peaks are found among all steps
    std::vector<Weights> velocities;
    int steps_per_sample = 1;
    int samples = 0;

    int steps() const { return traces.empty() ? 0 : (samples - 1 + reach) * steps_per_sample; }
};

/// The greatest motion at a receiver.
struct Peak {
    float speed = 0;
    float vx = 0;
    float vz = 0;
    float time = 0;  ///< Of `speed`
};

struct Records {
    Grid<float> traces;  ///< A row for each sample, and a column for each trace
    std::vector<Peak> peaks;
};

class Recorder {
public:
    /// Peaks count for the first `peak_steps`.
    Recorder(const Recording& recording, double dt, int peak_steps);

    const std::vector<leapfrog::Node>& probes() const { return probes_; }
    Records blank() const;

    /// Takes the values of the probes after a step, whose unit is `scale`.
    void add(int step, std::span<const float> values, double scale, Records& records) const;

private:
    /// Weights, on the probes by their index.
    using Sum = std::vector<std::pair<int, double>>;

    int steps_per_sample_;
    int samples_;
    double dt_;
    int peak_steps_;
    std::vector<leapfrog::Node> probes_;
    std::vector<Sum> traces_;
    std::vector<Sum> velocities_;
    std::vector<int> stages_;    ///< Of each trace
    std::vector<float> filter_;  ///< For each half step from its middle
};

}  // namespace terracast::kernels::waves
