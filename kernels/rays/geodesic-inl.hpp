// A geodesic on the grid, as a cubic. At the fraction t of its true length, it has come
//
//     chord t + t (1 - t) (A + B t)
//
// columns and rows from its start. Each stretch of it is taken as straight.
#if defined(TERRACAST_GEODESIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_GEODESIC_INL
#undef TERRACAST_GEODESIC_INL
#else
#define TERRACAST_GEODESIC_INL
#endif

#include "kernels/rays/bend.hpp"
#include "kernels/rays/straight_line-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// The coefficients of the cubic above, in columns and rows.
struct Curve {
    Offsets chord;
    Offsets a;
    Offsets b;

    TERRACAST_LANE_FN Offsets velocity_at_start() const { return chord + a; }
    TERRACAST_LANE_FN Curve reversed() const { return {-1.0F * chord, a + b, -1.0F * b}; }

    /// Returns the most columns and rows by which the curve can leave its chord.
    TERRACAST_LANE_FN Offsets bulge() const { return 0.25F * (abs(a) + abs(b)); }
};

/// One of a Bend's two series, in each lane.
struct Series {
    Float cc, cr, rr, ccc, ccr, crr, rrr;

    TERRACAST_LANE_FN static Series in_every_lane(const Bend::Terms& terms) {
        return {terms[0], terms[1], terms[2], terms[3], terms[4], terms[5], terms[6]};
    }

    /// Evaluates Q as a symmetric bilinear form of two offsets.
    TERRACAST_LANE_FN Float quadratic(Offsets u, Offsets w) const {
        return mul_add(u.col, mul_add(cc, w.col, 0.5F * cr * w.row),
                       u.row * mul_add(rr, w.row, 0.5F * cr * w.col));
    }
    TERRACAST_LANE_FN Float quadratic(Offsets d) const {
        return mul_add(d.col, mul_add(cc, d.col, cr * d.row), rr * (d.row * d.row));
    }
    TERRACAST_LANE_FN Float cubic(Offsets d) const {
        return mul_add(d.col * d.col, mul_add(ccc, d.col, ccr * d.row),
                       d.row * d.row * mul_add(crr, d.col, rrr * d.row));
    }
};

/// A Bend in each lane.
struct Bends {
    Series col;
    Series row;
    Float longest_metres;

    TERRACAST_LANE_FN static Bends in_every_lane(const Bend& bend) {
        return {Series::in_every_lane(bend.col), Series::in_every_lane(bend.row),
                bend.longest_metres};
    }

    TERRACAST_LANE_FN Offsets quadratic(Offsets d) const {
        return {col.quadratic(d), row.quadratic(d)};
    }
    TERRACAST_LANE_FN Offsets cubic(Offsets d) const { return {col.cubic(d), row.cubic(d)}; }

    /// The geodesic that ends at `chord`.
    TERRACAST_LANE_FN Curve curve_to(Offsets chord) const {
        const Offsets a = cubic(chord) + quadratic(chord);
        return {chord, a, a - quadratic(chord + a)};
    }

    /// Returns the geodesic with the initial `velocity`, by inverting the series.
    TERRACAST_LANE_FN Curve curve_along(Offsets velocity) const {
        const Offsets q = quadratic(velocity);
        const Offsets b = mul_add(-2.0F, {col.quadratic(velocity, q), row.quadratic(velocity, q)},
                                  cubic(velocity));
        return {velocity - (q + b), q + b, b};
    }
};

/// A curved Line for march(). Its steps are equal fractions of its length, each under a cell
/// along both axes.
class Geodesic {
public:
    /// One extra step is walked, since a stretch may start anywhere between two lines of centres.
    static constexpr int steps_to_walk = stretch_steps(0) + 1;

    /// Returns the line strictly between the curve's ends. It is empty in lanes that
    /// are not `wanted`.
    TERRACAST_LANE_FN static Geodesic between(const GridPoint& from, const Curve& curve,
                                              Mask wanted) {
        Geodesic line(from, curve, least_steps(curve));
        line.end_ = select(wanted, line.steps_ - 2.0F * line.slack(), 0.0F);
        return line;
    }

    /// Like between(), for a piece of a longer line. Where another piece follows, the two overlap a
    /// little, so that no crossing falls between them.
    TERRACAST_LANE_FN static Geodesic piece(const GridPoint& from, const Curve& curve,
                                            Mask is_followed, Mask wanted) {
        Geodesic line = between(from, curve, wanted);
        line.end_ = select(wanted && is_followed, line.steps_ + 8.0F * line.slack(), line.end_);
        return line;
    }

    /// Returns the line up to the fraction `last` of the curve, which may exceed 1 by
    /// a rounding error.
    TERRACAST_LANE_FN static Geodesic up_to(const GridPoint& from, const Curve& curve, Float last) {
        // Round the steps up to whole stretches, so that the curve does not end inside one.
        constexpr float whole = stretch_steps(0);
        Geodesic line(from, curve, whole * floor(least_steps(curve) * (1 / whole) + 1.0F));
        line.end_ = last * line.steps_;
        return line;
    }

    TERRACAST_LANE_FN Float end() const { return end_; }
    TERRACAST_LANE_FN Float share_per_step() const { return share_per_step_; }
    TERRACAST_LANE_FN Float share_at(float step) const { return step * share_per_step_; }
    TERRACAST_LANE_FN Offsets position_at(Float step) const {
        return offset_at(step * share_per_step_) + to_float(start_.cell);
    }

    TERRACAST_LANE_FN Stretch stretch_from(Int first_step) const {
        constexpr float whole = stretch_steps(0);
        const Float step = to_float(first_step);
        const Float share = step * share_per_step_;
        const Float steps = fmin(whole, end_ - step);
        const Offsets velocity = select(
            step < steps_, mean_velocity(share, fmin(whole, steps_ - step) * share_per_step_),
            curve_.chord);
        const Frame frame = Frame::of(velocity);
        const Float run = fmax(end_slack, frame.along(velocity));
        const Float rise = frame.across(velocity);
        const Float inverse_run = reciprocal(run);

        // Stretches overlap by the rounding of their places, so that no crossing falls between.
        const Offsets start = offset_at(share);
        const Float overlap = select(first_step > 0, slack(), -end_slack);
        const Float corner_along = floor(frame.along(start) - overlap);
        const Float corner_across = floor(frame.across(start));
        const Float along = frame.along(start) - corner_along;
        const Float across = frame.across(start) - corner_across;
        return {
            .frame = frame,
            .corner = start_.cell + frame.cells(truncated(corner_along), truncated(corner_across)),
            .major = {mul_add(share, run, -along), run, inverse_run},
            .minor = {mul_add(share, rise, -across), rise, reciprocal(rise)},
            .slope = fmin(1.0F, rise * inverse_run),
            .remainder = mul_add(across, run, -along * rise),
            .from = along - overlap,
            .to = mul_add(steps, run * share_per_step_, along)};
    }

private:
    TERRACAST_LANE_FN Geodesic(const GridPoint& start, const Curve& curve, Float steps)
        : start_(start), curve_(curve), steps_(steps), share_per_step_(reciprocal(steps)) {}

    /// Returns enough steps for each to be under a cell. The velocity is a parabola, so it stays
    /// within its three Bezier points. The margin leaves room for the overlap of stretches.
    TERRACAST_LANE_FN static Float least_steps(const Curve& curve) {
        const Offsets first = curve.velocity_at_start();
        const Offsets middle = curve.chord + curve.b;
        const Offsets last = curve.chord - (curve.a + curve.b);
        const Float cols = fmax(fmax(abs(first.col), abs(middle.col)), abs(last.col));
        const Float rows = fmax(fmax(abs(first.row), abs(middle.row)), abs(last.row));
        const Float cells = fmax(fmax(1.0F, cols), rows);
        return cells * mul_add(cells, 0x1p-22F, 1.002F);
    }

    TERRACAST_LANE_FN Float slack() const { return mul_add(steps_, 0x1p-21F, end_slack); }

    /// Returns the position at the fraction `share` of the curve, from the centre of
    /// the first cell.
    TERRACAST_LANE_FN Offsets offset_at(Float share) const {
        const Offsets bent =
            mul_add(fmax(0.0F, 1.0F - share), mul_add(share, curve_.b, curve_.a), curve_.chord);
        return mul_add(share, bent, start_.offset);
    }

    /// Returns the mean velocity from the fraction `first` to `first + length`, which is the
    /// direction of that part's chord.
    TERRACAST_LANE_FN Offsets mean_velocity(Float first, Float length) const {
        const Float middle = mul_add(0.5F, length, first);
        return mul_add(mul_add(middle, mul_add(middle, -3.0F, 2.0F), -0.25F * length * length),
                       curve_.b, mul_add(mul_add(middle, -2.0F, 1.0F), curve_.a, curve_.chord));
    }

    GridPoint start_;
    Curve curve_;
    Float steps_;
    Float share_per_step_;
    Float end_ = 0.0F;
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
