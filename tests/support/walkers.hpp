// Random walkers that start in a square, with steps of sigma 1, for the tests and the benchmark of
// linking.
#pragma once

#include <cmath>
#include <random>

#include "kernels/tracking/linker.hpp"

namespace terracast::test {

/// Returns their places in each frame, always in one order.
inline std::vector<std::vector<kernels::tracking::Sighting>> walkers_in(double side, int count,
                                                                        int frames) {
    std::mt19937_64 random(count);
    std::uniform_real_distribution<double> anywhere(0, side);
    std::normal_distribution<double> step;
    std::vector<kernels::tracking::Sighting> walkers(count);
    for (auto& each : walkers) each.place = {anywhere(random), anywhere(random)};
    std::vector<std::vector<kernels::tracking::Sighting>> all;
    while (std::ssize(all) < frames) {
        all.push_back(walkers);
        for (auto& each : walkers) {
            each.place = each.place + Vector3<double>{step(random), step(random)};
        }
    }
    return all;
}

/// Links them within a distance of 5. Returns the share of the true links that are found.
inline double share_found(std::span<const std::vector<kernels::tracking::Sighting>> frames,
                          bool is_optimal) {
    kernels::tracking::Linker linker({.max_distance = 5, .is_optimal = is_optimal});
    Progress progress;
    const auto count = static_cast<int>(frames.front().size());
    double found = 0;
    for (int frame = 0, object = 0; frame < std::ssize(frames); ++frame) {
        for (const kernels::tracking::Link& link :
             linker.link(frame, frame, frames[frame], progress)) {
            found += link.previous == object++ - count && frame > 0 ? 1 : 0;
        }
    }
    return found / count / static_cast<double>(frames.size() - 1);
}

}  // namespace terracast::test
