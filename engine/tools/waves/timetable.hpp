// The times of a run of elastic waves: its step, its duration, its samples and its snapshots.
#pragma once

#include "engine/tools/waves/acquisition.hpp"

namespace terracast::waves {

struct Timetable {
    /// The step does not depend on which outputs are asked for.
    Timetable(const ElasticWavesOptions& options, const Section& section,
              const Acquisition& acquisition, const kernels::waves::Wavelet& wavelet,
              const Warn& warn);

    double duration = 0;
    double sample_interval = 0;
    double dt = 0;
    int steps = 0;
    int steps_per_sample = 1;
    int samples = 0;
    std::vector<int> snapshot_steps;

    std::vector<io::BandLabel> snapshot_labels() const;
};

/// Returns the unit in which a time reads well, and the seconds in it.
std::pair<std::string_view, double> unit_for(double seconds);

}  // namespace terracast::waves
