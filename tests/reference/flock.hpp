// One step of a flock with no noise, in which every bird tests every other. It is in double
// precision and in metres, and has no code of the kernels'.
#pragma once

#include <functional>
#include <optional>
#include <valarray>
#include <vector>

namespace terracast::reference {

using Triple = std::valarray<double>;

/// The members are the tool's parameters.
struct Kind {
    double speed, min_speed, max_speed, thrust, max_turn, max_climb;
    double sight, view, vertical_view, separation, species_distance, predator_distance;
    double cohesion, alignment;
    int neighbours;
    bool is_predator;
};

struct Flyer {
    const Kind* kind = nullptr;
    Triple place;
    Triple velocity;    ///< Through the air
    double height = 0;  ///< The one that it keeps
};

struct Sky {
    std::function<std::optional<double>(double x, double y)> ground;  ///< If there is any
    double box = 0;
    Triple wind{0, 0, 0};
    std::optional<Triple> goal;
};

std::vector<Flyer> flown(const std::vector<Flyer>& birds, const Sky& sky, double time_step);

}  // namespace terracast::reference
