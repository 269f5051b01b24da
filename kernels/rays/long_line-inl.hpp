// Lines that are too long for the series of bend.hpp, or pass near a pole that the grid draws as a
// whole row. Each is split until one parabola would follow every piece to within the projection's
// tolerance, and a piece is then marched along the cubic through four of its true points.
#if defined(TERRACAST_LONG_LINE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_LONG_LINE_INL
#undef TERRACAST_LONG_LINE_INL
#else
#define TERRACAST_LONG_LINE_INL
#endif

#include "kernels/rays/great_circle-inl.hpp"
#include "kernels/rays/sight_line-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// A Line for march(): the piece of a longer line that starts at the fraction `first` and spans the
/// fraction `length`. Its crossings are located as fractions of the whole line.
struct Piece {
    static constexpr int steps_to_walk = Geodesic::steps_to_walk;

    Geodesic path;
    Float first;
    Float length;

    TERRACAST_LANE_FN Float end() const { return path.end(); }
    TERRACAST_LANE_FN Float share_per_step() const { return length * path.share_per_step(); }
    TERRACAST_LANE_FN Float share_at(float step) const {
        return mul_add(length, path.share_at(step), first);
    }
    TERRACAST_LANE_FN Offsets position_at(Float step) const { return path.position_at(step); }

    TERRACAST_LANE_FN Stretch stretch_from(Int first_step) const {
        Stretch stretch = path.stretch_from(first_step);
        stretch.major = of_whole(stretch.major);
        stretch.minor = of_whole(stretch.minor);
        stretch.remainder = stretch.remainder / length;
        return stretch;
    }

private:
    TERRACAST_LANE_FN Axis of_whole(const Axis& own) const {
        const Float span = own.span / length;
        return {mul_add(first, span, own.index), span, own.inverse_span * length};
    }
};

/// The part of a geodesic that is to be marched.
struct LongLine {
    GreatCircle circle;
    GridPoint from;   ///< Where the circle starts.
    Offsets chord;    ///< The offset from `from` to the line's end. Nodata for a ray.
    Float first_arc;  ///< Where the march starts, in radians along the circle.
    Float last_arc;
    Float metres;  ///< The reference length. Crossings are located as fractions of it.
    /// The greatest ground height: the march ends once the visitor's ceiling stays above it.
    /// Infinity never ends it early.
    float highest;
};

/// Cuts a LongLine into successive pieces. Positions are relative to the line's first cell.
class Splitter {
public:
    TERRACAST_LANE_FN Splitter(const Projection& projection, const LongLine& line)
        : projection_(projection),
          line_(line),
          first_cell_(to_float(line.from.cell + in_every_lane(projection.origin))),
          arc_(line.first_arc),
          start_(select(arc_ > 0.0F, place_at(arc_, line.from.offset), line.from.offset)) {}

    TERRACAST_LANE_FN Mask has_more() const { return arc_ < line_.last_arc; }
    TERRACAST_LANE_FN Float share() const { return line_.circle.metres_at(arc_) / line_.metres; }

    /// Returns the next piece. It is empty in lanes that are not `wanted`, or if it misses `cells`.
    TERRACAST_LANE_COLD_FN Piece next(Mask wanted, Window cells) {
        while (true) {
            const Fit fit = fit_next();
            if (!any(wanted && fit.must_split)) return take(fit, wanted, cells);
            length_ = select(fit.must_split, 0.5F * (fit.end_arc - arc_), length_);
        }
    }

private:
    /// Limits on a piece's arc, in radians. Its points lie under a degree apart, so none steps over
    /// the forward table, which has that margin on each side. The shortest piece, 13 m, passes over
    /// a pole or the map's cut.
    static constexpr float longest = 0.05F;
    static constexpr float shortest = 2e-6F;

    struct Fit {
        Curve curve;
        Offsets end;
        Float end_arc;
        Float error;  ///< The fit's error over the allowed error. Nodata if a point is off the map.
        Mask must_split;
    };

    TERRACAST_LANE_FN Offsets unwrapped(Offsets place, Offsets near) const {
        const Float near_col = select(is_known(near.col), near.col, place.col);
        return {wrapped(place.col, projection_.cols_per_turn, near_col), place.row};
    }

    TERRACAST_LANE_FN Offsets place_at(Float arc, Offsets near) const {
        return unwrapped(line_.circle.position_at(arc) - first_cell_, near);
    }

    TERRACAST_LANE_FN Fit fit_next() const {
        // The last two pieces share what is left, so that neither is a sliver.
        const Float left = line_.last_arc - arc_;
        const Mask is_last = left <= length_;
        const Float arc = select(is_last, left, fmin(length_, 0.5F * left));
        Offsets third = start_;
        Offsets two_thirds = start_;
        Offsets end = start_;
        TERRACAST_DO_NOT_UNROLL
        for (int point = 1; point <= 3; ++point) {
            third = two_thirds;
            two_thirds = end;
            end = place_at(mul_add(static_cast<float>(point) / 3, arc, arc_), end);
        }
        end = select(is_last && is_known(line_.chord.col),
                     unwrapped(line_.from.offset + line_.chord, two_thirds), end);

        const Offsets chord = end - start_;
        const Offsets early = mul_add(4.5F, third - start_, -1.5F * chord);
        const Offsets late = mul_add(4.5F, two_thirds - start_, -3.0F * chord);
        const Curve curve{chord, early + (early - late), 3.0F * (late - early)};
        const Float error = error_of(curve, arc);
        const Mask is_on_map = is_known(start_.row) || is_known(third.row) ||
                               is_known(two_thirds.row) || is_known(end.row);
        const Mask may_matter =
            (is_nodata(error) && is_on_map) || touches(whole_dem(), point_of(curve), curve);
        return {curve, end, select(is_last, line_.last_arc, arc_ + arc), error,
                may_matter && !(error <= 1.0F) && length_ > shortest};
    }

    TERRACAST_LANE_FN Piece take(const Fit& fit, Mask wanted, Window cells) {
        const GridPoint start = point_of(fit.curve);
        const Mask is_marched = wanted && fit.error <= 1.0F && touches(cells, start, fit.curve);
        const Curve curve{select(is_marched, fit.curve.chord, {1.0F, 0.0F}),
                          select(is_marched, fit.curve.a, {0.0F, 0.0F}),
                          select(is_marched, fit.curve.b, {0.0F, 0.0F})};
        const Float first = share();
        arc_ = fit.end_arc;
        start_ = fit.end;
        // The error grows with the cube of the length.
        length_ =
            fmin(longest, select(fit.error <= 1.0F && fit.error > 0.125F, length_, 2.0F * length_));
        return {Geodesic::piece(start, curve, has_more(), is_marched), first,
                fmax(1e-12F, share() - first)};
    }

    /// Returns the fit's error over the allowed error. With A and B as in geodesic-inl.hpp, a
    /// parabola errs by 0.048 B. A straight stretch errs by its own share of A / 4, and is allowed
    /// a quarter of the tolerance. Floats round by up to 4 m along the line, but a jump across the
    /// map's cut must never be mistaken for rounding.
    TERRACAST_LANE_FN Float error_of(const Curve& curve, Float arc) const {
        constexpr float steps = stretch_steps(0);
        const Float stretch = steps / fmax(fmax(steps, abs(curve.chord.col)), abs(curve.chord.row));
        const Float rounding = fmin(0.05F, 4.0F / (projection_.polar_radius * arc));
        const Offsets error = mul_add(stretch * stretch, abs(curve.a), 0.048F * abs(curve.b));
        const Offsets allowed =
            mul_add(rounding, abs(curve.chord), {projection_.tolerance, projection_.tolerance});
        return fmax(error.col / allowed.col, error.row / allowed.row);
    }

    /// Returns where a piece starts. A cylindrical projection repeats, so this picks the repetition
    /// that holds the DEM or, for a global DEM, the one nearest to the line's middle.
    TERRACAST_LANE_FN GridPoint point_of(const Curve& curve) const {
        const Float middle =
            projection_.period > 0
                ? select(is_known(line_.chord.col), 0.5F * line_.chord.col, 0.0F)
                : 0.5F * static_cast<float>(projection_.dem.cols) - first_cell_.col;
        const Float col =
            wrapped(start_.col, projection_.cols_per_turn, mul_add(-0.5F, curve.chord.col, middle));
        const Offsets place{clamped(col, -1e8F, 1e8F), clamped(start_.row, -1e8F, 1e8F)};
        const Offsets whole{floor(place.col + 0.5F), floor(place.row + 0.5F)};
        return {line_.from.cell + Cells{truncated(whole.col), truncated(whole.row)}, place - whole};
    }

    /// Returns the whole DEM's window, with any repetitions, in the kernel's cell coordinates.
    /// Unlike a tile's own extent, it covers the same ground for every tile.
    TERRACAST_LANE_FN Window whole_dem() const {
        const Window dem = projection_.dem.grown(Cell{projection_.period, 0});
        return {dem.col - projection_.origin.col, dem.row - projection_.origin.row, dem.cols,
                dem.rows};
    }

    /// Tests whether the curve may touch `cells`. The margin is twice its bulge, to cover a true
    /// path that the curve follows only roughly.
    TERRACAST_LANE_FN static Mask touches(Window cells, const GridPoint& start,
                                          const Curve& curve) {
        const Offsets half_size{0.5F * static_cast<float>(cells.cols) + 2.0F,
                                0.5F * static_cast<float>(cells.rows) + 2.0F};
        const Offsets apart = abs(mul_add(0.5F, curve.chord, to_float(start.cell)) -
                                  to_float(in_every_lane(middle_of(cells))));
        const Offsets reach =
            mul_add(0.5F, abs(curve.chord), mul_add(2.0F, curve.bulge(), half_size));
        return apart.col <= reach.col && apart.row <= reach.row;
    }

    const Projection& projection_;
    const LongLine& line_;
    Offsets first_cell_;  ///< The line's first cell, in the whole DEM's columns and rows.
    Float arc_;           ///< Where the next piece starts, in radians along the circle.
    Offsets start_;       ///< Where the next piece starts on the grid.
    Float length_ = longest;
};

/// Tests whether the visitor's ceiling stays above `highest` from the fraction `share` of the line
/// onwards. The ceiling is convex, so its height and slope there decide.
template <class RayVisitor>
TERRACAST_LANE_FN Mask stays_above(const RayVisitor& visitor, Float share, float highest) {
    const Ceiling ceiling = visitor.ceiling(share, 0.0F);
    return ceiling.height >= highest && ceiling.slope >= 0.0F;
}

template <Lines lines, class RayVisitor>
TERRACAST_LANE_FN void march_in_pieces(const Terrain& terrain, const Projection& projection,
                                       const LongLine& line, Mask wanted, RayVisitor& visitor) {
    Splitter splitter(projection, line);
    wanted = wanted && splitter.has_more();
    while (any(wanted)) {
        march<lines>(terrain, splitter.next(wanted, terrain.cells), visitor, 1);
        wanted = wanted && splitter.has_more() && !visitor.settled() &&
                 !stays_above(visitor, splitter.share(), line.highest);
    }
}

/// Returns the geodesic between two points as metres east and north, from its azimuth and length,
/// or nodata off the map. `east` is the unit east vector at `from`, which is arbitrary on a pole.
TERRACAST_LANE_COLD_FN EastNorth true_way_between(Projection projection, GridPoint from,
                                                  GridPoint to, Vector east) {
    const GreatCircle circle =
        GreatCircle::through(projection, on_globe(projection, from), on_globe(projection, to));
    const EastNorth way = circle.direction(east);
    const Float scale = circle.metres_at(circle.arc()) / sqrt(dot(way, way));
    return {scale * way.east, scale * way.north};
}

/// Marches a long line strictly between two points, and returns the updated visitor.
template <class RayVisitor>
TERRACAST_LANE_COLD_FN RayVisitor march_far_between(Terrain terrain, Projection projection,
                                                    GridPoint from, GridPoint to, Mask wanted,
                                                    RayVisitor visitor) {
    const GreatCircle circle =
        GreatCircle::through(projection, on_globe(projection, from), on_globe(projection, to));
    const LongLine line{
        circle, from, to - from, 0.0F, circle.arc(), circle.metres_at(circle.arc()), infinity};
    march_in_pieces<Lines::between_places>(terrain, projection, line, wanted, visitor);
    return visitor;
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
