// A ray that leaves a survey's target at a given azimuth, and ends with the grid or at a range.
#if defined(TERRACAST_HEADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_HEADING_INL
#undef TERRACAST_HEADING_INL
#else
#define TERRACAST_HEADING_INL
#endif

#include "kernels/common/sight_line-inl.hpp"
#include "kernels/common/survey-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// A straight ray aims at a cell this many steps away, so its direction is as exact as a float.
inline constexpr int heading_run = 1 << 22;

/// A ray that misses a row, a column or a diagonal by no more than 2e-6 radians follows it.
/// Otherwise a rounding would take it off the grid's edge, or make it need a nodata cell.
inline constexpr int heading_slack = 8;

TERRACAST_LANE_FN Series gather_series(const float* terms, Int index) {
    return {gather(terms, index),     gather(terms + 1, index), gather(terms + 2, index),
            gather(terms + 3, index), gather(terms + 4, index), gather(terms + 5, index),
            gather(terms + 6, index)};
}

TERRACAST_LANE_FN Bends bends_at(const BendLattice& lattice, Cells cell) {
    const int half = (1 << lattice.shift) / 2;
    const Int node =
        ((cell.row - (lattice.first.row - half)) >> lattice.shift) * lattice.nodes.cols +
        ((cell.col - (lattice.first.col - half)) >> lattice.shift);
    if (!any(node != first_everywhere(node))) {
        return Bends::in_every_lane(lattice.nodes.data[first_of(node)]);
    }
    const Bend& first = *lattice.nodes.data;
    const Int index = node * static_cast<int>(sizeof(Bend) / sizeof(float));
    return {gather_series(first.col.data(), index), gather_series(first.row.data(), index),
            gather(&first.valid_metres, index)};
}

class Heading {
public:
    /// In a level direction, as far as the land's range.
    TERRACAST_LANE_FN Heading(const Land& land, const Target& target, Level direction, Mask wanted)
        : land_(land),
          origin_{target.cell, target.offset},
          per_metre_{dot(target.site.cols_per_metre, direction),
                     dot(target.site.rows_per_metre, direction)},
          wanted_(wanted),
          metres_(land.bends.nodes ? lowered(land.longest_ray, bends().valid_metres)
                                   : static_cast<float>(heading_run) / steps_per_metre()) {}

    /// The length of which its crossings are shares.
    TERRACAST_LANE_FN Float metres() const { return metres_; }
    TERRACAST_LANE_FN Float steps_per_metre() const {
        return raised(abs(per_metre_.col), abs(per_metre_.row));
    }

    /// As march().
    template <class Sight>
    TERRACAST_LANE_FN Int look_along(const Terrain& terrain, Sight& sight, Int blocker) const {
        if (land_.bends.nodes) {
            return march<Lines::side_by_side>(terrain, geodesic(), sight, blocker);
        }
        return march<Lines::side_by_side>(terrain, straight_line(), sight, blocker);
    }

private:
    /// A crossing at exactly the range counts.
    static constexpr float inclusive = 1 + 1e-6F;

    TERRACAST_LANE_FN Bends bends() const {
        return bends_at(land_.bends, nearest_in(land_.targets, origin_.cell));
    }

    /// The share of `way` after which a ray is more than `margin` and a cell off the grid.
    TERRACAST_LANE_FN Float exit_along(Offsets way, Offsets margin) const {
        const Offsets before = to_float(origin_.cell) + origin_.offset;
        const Offsets after =
            to_float(in_every_lane(Cell{land_.heights.cols - 1, land_.heights.rows - 1})) - before;
        const Float cols = select(way.col < 0.0F, before.col, after.col) + margin.col + 1.0F;
        const Float rows = select(way.row < 0.0F, before.row, after.row) + margin.row + 1.0F;
        return lowered(cols / abs(way.col), rows / abs(way.row));
    }

    TERRACAST_LANE_FN StraightLine straight_line() const {
        constexpr auto run = static_cast<float>(heading_run);
        const Offsets aim = metres_ * per_metre_;
        // Neighbours along a diagonal all take the same axis, whatever their roundings.
        const Frame frame = Frame::of({aim.col * (1 + heading_slack / run), aim.row});
        const Int nearest = truncated(clamped(frame.across(aim) + 0.5F, 0, run));
        const Int rise =
            select(nearest <= heading_slack, Int{0},
                   select(nearest >= heading_run - heading_slack, Int{heading_run}, nearest));
        const Frame along_grid{frame.by_row, frame.along_sign,
                               select(rise > 0, frame.across_sign, 1)};
        const Float steps = lowered(steps_per_metre() * (land_.max_distance * inclusive),
                                    run * exit_along(aim, {0.0F, 0.0F}));
        return {along_grid, origin_, along_grid.cells(heading_run, rise),
                select(wanted_, steps, 0.0F)};
    }

    TERRACAST_LANE_FN Geodesic geodesic() const {
        const Curve found = bends().curve_along(metres_ * per_metre_);
        const Offsets bulge{0.25F * (abs(found.a.col) + abs(found.b.col)),
                            0.25F * (abs(found.a.row) + abs(found.b.row))};
        const Float slack =
            (static_cast<float>(heading_slack) / heading_run) * metres_ * steps_per_metre();
        const Offsets kept{select(abs(found.chord.col) + bulge.col > slack, 1.0F, Float{0.0F}),
                           select(abs(found.chord.row) + bulge.row > slack, 1.0F, Float{0.0F})};
        const Curve curve{kept * found.chord, kept * found.a, kept * found.b};
        const Float last =
            lowered(land_.longest_ray * inclusive / metres_, exit_along(curve.chord, bulge));
        return Geodesic::up_to(origin_, curve, select(wanted_, last, 0.0F));
    }

    const Land& land_;
    Spot origin_;
    Offsets per_metre_;
    Mask wanted_;
    Float metres_;
};

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
