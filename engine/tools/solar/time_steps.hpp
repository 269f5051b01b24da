// Converts a schedule's time steps to the kernels' Moments.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/tools/solar/schedule.hpp"
#include "kernels/solar/sunlight.hpp"

namespace terracast::solar {

/// The time steps that each cell processes in one kernel launch.
struct Pass {
    std::vector<kernels::TimeStep> time_steps;
    /// Weighted sum of the steps' Cloudiness::isotropic_light, over all wavelengths.
    double isotropic_light = 0;
};

std::vector<Pass> passes_of(const Schedule& schedule, const BandPeriod& band_period,
                            Progress& progress);

/// Tests whether it is night over a whole area, so that such time steps can be skipped.
class Night {
public:
    explicit Night(GridView<const kernels::SiteNode> nodes)
        : middle_(nodes[middle_of(nodes.window())].up) {
        // Radians. It exceeds the Sun's refraction, and the rounding error of a cosine near 1.
        constexpr double margin = 0.03;
        double radius = 0;
        for (const kernels::SiteNode& node : nodes.cells()) {
            radius = std::max(radius, angle_to(node.up));
        }
        farthest_sun_ = std::numbers::pi / 2 + radius + margin;
    }

    bool holds_for(const kernels::Sun& sun) const {
        return angle_to(sun.direction) > farthest_sun_;
    }

private:
    double angle_to(const std::array<float, 3>& other) const {
        return std::acos(std::clamp(
            std::inner_product(middle_.begin(), middle_.end(), other.begin(), 0.0), -1.0, 1.0));
    }

    std::array<float, 3> middle_;
    double farthest_sun_ = 0;
};

/// Adds the passes to `sum`, skipping the time steps at night. `even_share` is the fraction of
/// Pass::isotropic_light that lies in the current wavelength range.
void add_passes(kernels::LightSum& sum, const std::vector<Pass>& passes, const Night& night,
                double even_share);

}  // namespace terracast::solar
