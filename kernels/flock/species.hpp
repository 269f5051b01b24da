#pragma once

namespace terracast::kernels::flock {

inline constexpr int most_neighbours = 32;

/// In metres, seconds and degrees. The speed, the view, the separation and the neighbours are those
/// of starlings in Hemelrijk and Hildenbrandt (2011). The rest are made up.
struct Species {
    double speed = 10;
    double min_speed = 5;
    double max_speed = 20;
    double thrust = 10;    ///< The greatest acceleration
    double max_turn = 90;  ///< In a second
    double max_climb = 3;
    double height = 80;
    double height_spread = 0;  ///< The range of the heights that its birds keep
    double sight = 30;
    double view = 270;           ///< The level angle that it sees, about its course
    double vertical_view = 180;  ///< The same about the horizon
    double separation = 4;
    double species_distance = 10;
    double predator_distance = 50;
    double wander = 0.5;  ///< The random change of its velocity in a second, on each axis
    double cohesion = 0.2;
    double alignment = 0.5;
    int neighbours = 7;  ///< 0 for all in sight
    bool is_predator = false;
    int count = 0;  ///< In each member
};

}  // namespace terracast::kernels::flock
