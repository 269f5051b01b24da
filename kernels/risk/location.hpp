// Where an aircraft comes down: probability densities about a flight path or a helipad.
//
// A density is (a distribution along the path) x (a mixture across it), as in the NLR model (Erkamp
// 2013, appendix A). s runs along the path from the density's origin, and t across it, in metres.
#pragma once

#include <cmath>
#include <cstdint>
#include <variant>
#include <vector>

namespace terracast::kernels {

/// A position or a direction vector, in metres east and north.
struct Vector2 {
    double x = 0;
    double y = 0;
};

constexpr Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vector2 operator*(double times, Vector2 a) { return {times * a.x, times * a.y}; }
constexpr double dot(Vector2 a, Vector2 b) { return a.x * b.x + a.y * b.y; }
constexpr Vector2 left_of(Vector2 heading) { return {-heading.y, heading.x}; }
inline double length_of(Vector2 step) { return std::hypot(step.x, step.y); }

/// Rotates `step` anticlockwise by `angle` radians.
inline Vector2 turned(Vector2 step, double angle) {
    return std::cos(angle) * step + std::sin(angle) * left_of(step);
}

/// Returns the anticlockwise angle from one direction to another, from -pi to pi.
inline double angle_between(Vector2 from, Vector2 to) {
    return std::atan2(dot(left_of(from), to), dot(from, to));
}

/// A straight segment or a circular arc, between two distinct points.
struct Leg {
    Vector2 from;
    Vector2 to;
    double turn = 0;  ///< Change of heading in radians, positive to the left. Under a whole circle.

    double chord() const { return length_of(to - from); }
    /// The radius of an arc, in metres. Negative for a turn to the right.
    double radius() const { return chord() / (2 * std::sin(std::abs(turn) / 2)) * sense(); }
    double length() const { return turn == 0 ? chord() : radius() * turn; }

    /// The unit direction at the fraction `share` of the leg's length.
    Vector2 heading(double share) const {
        const Vector2 along_chord = 1 / chord() * (to - from);
        return turn == 0 ? along_chord : turned(along_chord, (share - 0.5) * turn);
    }
    Vector2 at(double share) const {
        if (share == 1) return to;
        const double part = turn == 0 ? share : std::sin(share * turn / 2) / std::sin(turn / 2);
        return from + part * turned(to - from, (share - 1) * turn / 2);
    }

private:
    double sense() const { return turn < 0 ? -1 : 1; }
};

/// A flight path. Each leg begins where the one before ends, and the path continues straight past
/// both its ends.
struct Path {
    std::vector<Leg> legs;
    double start = 0;  ///< The s of the path's first point, in metres.
};

/// The directions in which helicopters leave a pad or come to it. s is the distance from the pad.
struct Sector {
    Vector2 pad;
    double from = 0;   ///< Radians anticlockwise from east.
    double width = 0;  ///< Radians: above 0, and at most 2 pi.
};

/// The longitudinal distribution of crashes: along the path, or outward from a pad.
struct Along {
    enum class Form : std::uint8_t { weibull, lognormal, gamma };

    Form form = Form::weibull;
    double shape = 1;  ///< Weibull's beta, the lognormal's sigma, or the gamma's shape.
    double scale = 1;  ///< Weibull's eta, exp(mu), or the gamma's scale.
};

/// One component of the lateral distribution of crashes, across the path.
struct Across {
    enum class Form : std::uint8_t { gauss, laplace, box };

    Form form = Form::gauss;
    double weight = 1;
    double scale = 1;   ///< At s = 0: Gauss's sigma, Laplace's a, or the box's whole width.
    double growth = 0;  ///< Increase of the scale per metre of s.
    double shape = 1;   ///< The generalised Laplace's b.
};

inline constexpr int max_across = 3;

struct Density {
    std::variant<Path, Sector> frame;
    Along along;                 ///< Must be Weibull about a pad.
    std::vector<Across> across;  ///< Empty about a pad.
    double factor = 1;           ///< Multiplies a path's density. See integral_of().
};

}  // namespace terracast::kernels
