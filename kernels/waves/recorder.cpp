#include "kernels/waves/recorder.hpp"

#include <cmath>
#include <map>
#include <numbers>

namespace terracast::kernels::waves {

Recorder::Recorder(const Recording& recording, double dt, int peak_steps)
    : steps_per_sample_(recording.steps_per_sample),
      samples_(recording.samples),
      dt_(dt),
      peak_steps_(peak_steps) {
    std::map<std::array<int, 3>, int> indices;
    const auto sum_of = [&](const Weights& weights) {
        Sum sum;
        for (const auto& [node, value] : weights) {
            const auto [found, is_new] =
                indices.try_emplace({node.plane, node.cell.row, node.cell.col}, probes_.size());
            if (is_new) probes_.push_back(node);
            sum.emplace_back(found->second, value);
        }
        return sum;
    };
    for (const Weights& weights : recording.traces) {
        traces_.push_back(sum_of(weights));
        stages_.push_back(weights.empty() ? 0 : weights.front().node.stage);
    }
    std::ranges::transform(recording.velocities, std::back_inserter(velocities_), sum_of);
    if (traces_.empty()) return;

    // With Blackman's window, the gain is within 0.1% of 1 up to a third of the sampling rate.
    const int half_steps = 2 * steps_per_sample_;
    for (int index = 0; index <= Recording::reach * half_steps; ++index) {
        const double angle = std::numbers::pi * index / half_steps;
        const double window = 0.42 + 0.5 * std::cos(angle / Recording::reach) +
                              0.08 * std::cos(2 * angle / Recording::reach);
        filter_.push_back(static_cast<float>((index == 0 ? 1 : std::sin(angle) / angle) * window /
                                             steps_per_sample_));
    }
}

Records Recorder::blank() const {
    return {{static_cast<int>(traces_.size()), samples_, 0.0F},
            std::vector<Peak>(velocities_.size() / 2)};
}

void Recorder::add(int step, std::span<const float> values, double scale, Records& records) const {
    const auto value_of = [&](const Sum& sum) {
        double total = 0;
        for (const auto [probe, weight] : sum) total += weight * values[probe];
        return static_cast<float>(scale * total);
    };
    for (std::size_t index = 0; step < peak_steps_ && index < records.peaks.size(); ++index) {
        const float vx = std::abs(value_of(velocities_[2 * index]));
        const float vz = std::abs(value_of(velocities_[2 * index + 1]));
        const auto speed = static_cast<float>(std::sqrt(double{vx} * vx + double{vz} * vz));
        Peak& peak = records.peaks[index];
        peak = {std::max(peak.speed, speed), std::max(peak.vx, vx), std::max(peak.vz, vz),
                speed > peak.speed ? static_cast<float>((step + 0.5) * dt_) : peak.time};
    }
    if (traces_.empty()) return;

    std::vector<float> now(traces_.size());
    std::ranges::transform(traces_, now.begin(), value_of);
    const int middle = step / steps_per_sample_;
    for (int sample = std::max(0, middle + 1 - Recording::reach);
         sample < std::min(samples_, middle + 1 + Recording::reach); ++sample) {
        const int apart = 2 * (step - sample * steps_per_sample_) + 1;
        const float for_velocity = filter_[std::abs(apart)];
        const float for_stress = filter_[std::abs(apart + 1)];
        float* const row = records.traces.view().row(sample);
        for (std::size_t trace = 0; trace < now.size(); ++trace) {
            row[trace] += (stages_[trace] == 0 ? for_velocity : for_stress) * now[trace];
        }
    }
}

}  // namespace terracast::kernels::waves
