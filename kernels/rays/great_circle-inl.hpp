// A geodesic of up to half a turn, as a great circle on Bessel's auxiliary sphere (Karney 2013,
// "Algorithms for geodesics", equations 7 and 8).
//
// With f the flattening, b the polar radius, w the longitude on the sphere, z the sine of the
// reduced latitude and z' its derivative by the arc s, to the first order in f:
//
//     longitude = w - f s sin(azimuth at the equator)
//     metres    = b s + b e'^2 / 4 ((z^2 + z'^2) s - [z z']),    e'^2 = f (2 - f) / (1 - f)^2
//
// On the Earth, the second order is under 6 m in 1,000 km.
#if defined(TERRACAST_GREAT_CIRCLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_GREAT_CIRCLE_INL
#undef TERRACAST_GREAT_CIRCLE_INL
#else
#define TERRACAST_GREAT_CIRCLE_INL
#endif

#include "kernels/core/angles-inl.hpp"
#include "kernels/rays/projection-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

class GreatCircle {
public:
    /// `direction` need only be nearly level at `start`, and may have any length.
    TERRACAST_LANE_FN GreatCircle(const Projection& projection, const Vector& start,
                                  const Vector& direction)
        : projection_(projection),
          start_(start),
          ahead_(normalized(mul_add(-dot(direction, start), start, direction))) {}

    /// The geodesic from `start` that passes through `end`.
    TERRACAST_LANE_COLD_FN static GreatCircle through(const Projection& projection,
                                                      const Vector& start, const Vector& end) {
        GreatCircle circle(projection, start, mul_add(-1.0F, start, end));
        // Vincenty's iteration for the longitude on the sphere. Each round gains a factor of f.
        Vector on_sphere = end;
        TERRACAST_DO_NOT_UNROLL
        for (int round = 0; round < 3; ++round) {
            const Float turn = circle.lag_after(circle.arc_towards(on_sphere));
            const Float cosine = mul_add(turn, -0.5F * turn, 1.0F);
            on_sphere = {mul_add(cosine, end.x, -turn * end.y),
                         mul_add(cosine, end.y, turn * end.x), end.z};
            circle.ahead_ = GreatCircle(projection, start, mul_add(-1.0F, start, on_sphere)).ahead_;
        }
        circle.arc_ = circle.arc_towards(on_sphere);
        return circle;
    }

    /// Returns the arc, in radians, to the `end` that was passed to through().
    TERRACAST_LANE_FN Float arc() const { return arc_; }

    /// Returns the horizontal direction at the start. `east` is the unit vector to the east there.
    TERRACAST_LANE_FN EastNorth direction(const Vector& east) const {
        const Vector north{-start_.z * east.y, start_.z * east.x, distance_from_axis(start_)};
        return {dot(ahead_, east), dot(ahead_, north)};
    }

    TERRACAST_LANE_COLD_FN Float metres_at(Float arc) const {
        const float f = projection_.flattening;
        const float quarter_e2 = f * (2 - f) / (4 * (1 - f) * (1 - f));
        const SineCosine turned = sine_and_cosine(arc);
        const Float z = mul_add(turned.cosine, start_.z, turned.sine * ahead_.z);
        const Float rate = mul_add(turned.cosine, ahead_.z, -turned.sine * start_.z);
        const Float excess = mul_add(mul_add(start_.z, start_.z, ahead_.z * ahead_.z), arc,
                                     mul_add(start_.z, ahead_.z, -z * rate));
        return projection_.polar_radius * mul_add(quarter_e2, excess, arc);
    }

    /// The inverse of metres_at(), up to half a turn.
    TERRACAST_LANE_FN Float arc_at(Float metres) const {
        Float arc = 0.0F;
        TERRACAST_DO_NOT_UNROLL
        for (int round = 0; round < 3; ++round) {
            arc = clamped(arc + (metres - metres_at(arc)) / projection_.polar_radius, 0,
                          2 * right_angle);
        }
        return arc;
    }

    /// Returns the DEM's column and row at `arc` radians from the start.
    TERRACAST_LANE_COLD_FN Offsets position_at(Float arc) const {
        const SineCosine turned = sine_and_cosine(arc);
        const Vector at = mul_add(turned.cosine, start_, turned.sine * ahead_);
        return on_dem(projection_, angle_of(at.y, at.x) - lag_after(arc),
                      elevation_of(at.z, distance_from_axis(at)));
    }

private:
    /// Clairaut's constant: the sine of the azimuth at the equator.
    TERRACAST_LANE_FN Float clairaut() const {
        return mul_add(start_.x, ahead_.y, -start_.y * ahead_.x);
    }

    /// Returns the radians by which the true longitude lags the auxiliary sphere's after `arc`.
    TERRACAST_LANE_FN Float lag_after(Float arc) const {
        return projection_.flattening * clairaut() * arc;
    }

    TERRACAST_LANE_FN Float arc_towards(const Vector& place) const {
        return angle_of(abs(dot(mul_add(-1.0F, start_, place), ahead_)), dot(place, start_));
    }

    const Projection& projection_;
    Vector start_;
    Vector ahead_;  ///< The unit tangent at the start.
    Float arc_ = 0.0F;
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
