// The chance that a blade strikes a bird that flies through a rotor, by Band (2012), "Using a
// collision risk model to assess bird collision risks for offshore windfarms", stage C.
#pragma once

namespace terracast::kernels::flock {

/// In metres.
struct Blades {
    double radius = 0;
    double rpm = 0;
    double count = 3;
    double chord = 0;  ///< At the widest
    double pitch = 0;  ///< In degrees
};

struct Body {
    double speed = 0;
    double length = 0;
    double wingspan = 0;
    bool glides = false;
};

/// Returns the mean over the disc, for a bird that does not avoid the blades.
double collision_chance(const Blades& blades, const Body& body, bool is_upwind);

}  // namespace terracast::kernels::flock
