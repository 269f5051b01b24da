// What a flight adds up. The sums are whole numbers, so their order changes no bit.
#pragma once

#include <array>

#include "kernels/flock/world.hpp"

namespace terracast::kernels::flock {

/// Distances are level, over the ground.
inline constexpr float lengths_per_metre = 4096;

inline constexpr int height_classes = 100;

struct Tally {
    /// The distance flown in each class of height. The last is open, and one more is for unknown
    /// ground.
    std::array<std::uint64_t, height_classes + 1> flown;
    std::uint64_t lifts;
    std::uint64_t arrived;
    std::uint64_t left;
};

struct TrailPoint {
    Place place;
    float height;  ///< Above the ground
    float lowest;  ///< The least height of any step so far
    float speed;   ///< Through the air. It is 0 for a point that was not reached.
    int step;
};

struct Recording {
    bool has_density = false;
    bool has_rotor_density = false;
    float rotor_bottom = 0;  ///< Above the ground
    float rotor_top = 0;
    float class_height = 10;
    int trails = 0;
    int steps_per_point = 1;
    int points = 1;  ///< Of each trail, from its start

    /// Returns the point that a step overwrites, so that a trail's last is where its bird ended.
    constexpr int point_at(int step) const {
        return std::min(divide_up(step, steps_per_point), points - 1);
    }
};

struct Records {
    Tally tally{};
    std::vector<std::uint64_t> density;  ///< The distance flown in each cell
    std::vector<std::uint64_t> rotor_density;
    std::vector<std::uint64_t> transits;  ///< By member, species and rotor: downwind, then upwind
    std::vector<TrailPoint> trails;
};

}  // namespace terracast::kernels::flock
