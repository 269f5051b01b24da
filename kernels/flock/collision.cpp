#include "kernels/flock/collision.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace terracast::kernels::flock {

double collision_chance(const Blades& blades, const Body& body, bool is_upwind) {
    using std::numbers::pi;
    // Band's blade: the chord's share at each twentieth of the radius.
    constexpr std::array chords{0.73, 0.79, 0.88, 0.96, 1.00, 0.98, 0.92, 0.85, 0.80, 0.75,
                                0.70, 0.64, 0.58, 0.52, 0.47, 0.41, 0.37, 0.30, 0.24, 0.00};
    const double turning = 2 * pi * blades.rpm / 60;
    const double pitch = pi * blades.pitch / 180;
    double mean = 0;
    for (std::size_t ring = 1; ring <= chords.size(); ++ring) {
        const double share = static_cast<double>(ring) / chords.size();
        const double ratio = body.speed / (share * blades.radius * turning);
        const double blade =
            blades.chord * chords.at(ring - 1) *
            std::abs(ratio * std::cos(pitch) + (is_upwind ? 1 : -1) * std::sin(pitch));
        const double bird = ratio < body.length / body.wingspan
                                ? body.length
                                : body.wingspan * ratio * (body.glides ? 2 / pi : 1);
        const double chance =
            std::min(1.0, blades.count * turning / (2 * pi * body.speed) * (blade + bird));
        mean += (ring < chords.size() ? 2 : 1) * share * chance / chords.size();  // By trapezoids
    }
    return mean;
}

}  // namespace terracast::kernels::flock
