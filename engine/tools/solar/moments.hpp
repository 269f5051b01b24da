// A schedule's steps, as the kernels take them.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/tools/solar/schedule.hpp"
#include "kernels/solar/sunlight.hpp"

namespace terracast::solar {

/// The steps that a cell takes in one launch.
struct Pass {
    std::vector<kernels::Moment> moments;
    double even_light = 0;  ///< Of all wavelengths.
};

std::vector<Pass> passes_of(const Schedule& schedule, const Stretch& stretch, Progress& progress);

/// Tells when it is night on all of an area, so that such times cost nothing.
class Night {
public:
    explicit Night(GridView<const kernels::SiteNode> nodes)
        : middle_(nodes[middle_of(nodes.window())].up) {
        // More than refraction lifts the Sun by, and than the rounding of a cosine near 1 hides.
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

/// Adds those that are not at night. `even_share` is the wavelengths' share of the even light.
void add_passes(kernels::LightSum& sum, const std::vector<Pass>& passes, const Night& night,
                double even_share);

}  // namespace terracast::solar
