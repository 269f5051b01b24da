// How well a flight lines up with a runway. A landing is treated as a departure in reverse.
#pragma once

#include <algorithm>
#include <optional>

#include "engine/tools/risk/airport/airport.hpp"
#include "engine/tools/risk/model/vocabulary.hpp"

namespace terracast::risk {

/// A runway as the flights of one phase see it, looking away from the airport.
struct Outward {
    const Runway* runway;
    kernels::Vector2 heading;   ///< The runway's for a take-off, and the opposite for a landing.
    kernels::Vector2 last_end;  ///< The end that such a flight passes over.
    double length;

    Outward(const Runway& strip, Phase phase)
        : runway(&strip),
          heading((phase == Phase::takeoff ? 1 : -1) * strip.heading()),
          last_end(phase == Phase::takeoff ? strip.end : strip.start),
          length(strip.length()) {}

    /// Returns the metres along the axis past `last_end`, which are negative beside the runway.
    double past_end(kernels::Vector2 at) const { return dot(at - last_end, heading); }
    double aside(kernels::Vector2 at) const {
        return std::abs(dot(at - last_end, left_of(heading)));
    }
    kernels::Vector2 on_axis(double past) const { return last_end + past * heading; }
    double distance_to(kernels::Vector2 at) const {
        return length_of(at - on_axis(std::clamp(past_end(at), -length, 0.0)));
    }
};

/// How far from its runway a route or a track may stop.
struct Tolerance {
    double across = 100;  ///< Metres from the runway, or from its extended axis.
    double gap = 5000;    ///< Metres along that axis. Reception often fails near the ground.
};

/// Returns how badly a flight that is first seen at `at`, with the unit direction `course`, fits a
/// runway, in about metres. Returns nothing if it cannot have come from that runway.
inline std::optional<double> misfit_of(kernels::Vector2 at, kernels::Vector2 course,
                                       const Outward& outward, Tolerance tolerance) {
    constexpr double least_cosine = 0.9;  // 26 degrees.
    const double past = outward.past_end(at);
    const double cosine = dot(course, outward.heading);
    if (outward.aside(at) > tolerance.across || past < -outward.length || past > tolerance.gap ||
        cosine < least_cosine) {
        return std::nullopt;
    }
    // 10 degrees count as 15 m to the side, and so does a gap of 1.5 km.
    return outward.aside(at) + 1000 * (1 - cosine) + 0.01 * std::max(past, 0.0);
}

}  // namespace terracast::risk
