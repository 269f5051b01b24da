// The horizon angle: the steepest line from an eye to the ground along a heading.
//
// With c the drop of the Earth's surface over the ray's whole run, the line that grazes ground g
// above the eye at the share t of the way rises by g / t - c t over that run.
#if defined(TERRACAST_HORIZON_ANGLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_HORIZON_ANGLE_INL
#undef TERRACAST_HORIZON_ANGLE_INL
#else
#define TERRACAST_HORIZON_ANGLE_INL
#endif

#include <cstdint>

#include "kernels/rays/heading-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// The tangent that stands for "no ground". It is finite, so that bounds on it are too.
inline constexpr float no_ground = -1e15F;

/// What a HorizonAngle searches for.
enum class Seek : std::uint8_t {
    angle,
    angle_and_distance,
    any_blocker,  ///< Ends at the first ground above the floor.
};

/// A RayVisitor for march() that finds the horizon's elevation angle and, optionally, its distance.
template <Seek seek>
class HorizonAngle {
public:
    /// Ground whose elevation angle has a tangent under `floor` is ignored.
    TERRACAST_LANE_FN HorizonAngle(Float eye, Float run_metres, Float drop_per_square_metre,
                                   Float floor)
        : eye_(eye),
          run_metres_(run_metres),
          drop_(drop_per_square_metre * run_metres * run_metres),
          floor_(floor * run_metres),
          rise_(floor_) {}

    TERRACAST_LANE_FN Mask is_above_floor() const { return rise_ > floor_; }

    TERRACAST_LANE_FN Float tangent() const {
        return select(is_above_floor(), rise_ / run_metres_, no_ground);
    }

    TERRACAST_LANE_FN Float metres() const { return share_ * run_metres_; }

    /// Return the rise in metres, over the ray's whole run, of the steepest line so far and of the
    /// line to a crossing.
    TERRACAST_LANE_FN Float rise() const { return rise_; }
    TERRACAST_LANE_FN Float rise_to(const Crossing& at) const {
        const Float above_eye = mul_add(at.base - eye_, at.span, at.weight * (at.beside - at.base));
        return mul_add(above_eye, reciprocal(at.index), -drop_ * at.inverse_span * at.index);
    }

    TERRACAST_LANE_FN Mask visit(const Crossing& at) {
        const Float rise = rise_to(at);
        const Mask higher = rise > rise_;
        rise_ = fmax(rise_, rise);
        if constexpr (seek == Seek::angle_and_distance) {
            share_ = select(higher, at.index * at.inverse_span, share_);
        }
        return higher;
    }

    /// Takes a horizon that was found on other ground, where it is the higher.
    TERRACAST_LANE_FN void include(Float tangent, Float metres) {
        const Float rise = tangent * run_metres_;
        share_ = select(rise > rise_, metres / run_metres_, share_);
        rise_ = fmax(rise_, rise);
    }

    /// Returns the height that ground must exceed to raise the horizon. Over the curved Earth the
    /// line is the convex parabola t (rise + c t), so its tangent at `middle` is a lower bound.
    TERRACAST_LANE_FN Ceiling ceiling(Float middle, Float /*half_length*/) const {
        constexpr float rounding = 0x1p-19F;
        const Float chord = mul_add(drop_, middle, mul_add(abs(rise_), -rounding, rise_));
        const Float tangent = mul_add(drop_, middle, chord);
        return Ceiling::above(eye_, chord * middle, tangent);
    }

    TERRACAST_LANE_FN Mask settled() const {
        return rise_ > (seek == Seek::any_blocker ? floor_ : Float{infinity});
    }

protected:
    TERRACAST_LANE_FN Float eye() const { return eye_; }
    TERRACAST_LANE_FN Float run_metres() const { return run_metres_; }

private:
    Float eye_;
    Float run_metres_;
    Float drop_;
    Float floor_;
    Float rise_;
    Float share_ = nodata;
};

/// Makes a HorizonAngle visitor for an eye `eye_height` metres above the target.
template <Seek seek>
TERRACAST_LANE_FN HorizonAngle<seek> horizon_along(const RaySetup& setup, const Target& target,
                                                   const Heading& heading, float eye_height,
                                                   Float floor) {
    return {target.ground + eye_height, heading.metres(),
            0.5F * setup.curvature / target.site.earth_radius, floor};
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
