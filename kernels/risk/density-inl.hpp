// Evaluates a crash density at a point, and culls the pieces that cannot affect a tile of cells.
#if defined(TERRACAST_RISK_DENSITY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_RISK_DENSITY_INL
#undef TERRACAST_RISK_DENSITY_INL
#else
#define TERRACAST_RISK_DENSITY_INL
#endif

#include <cmath>

#include "kernels/core/doubles-inl.hpp"
#include "kernels/risk/tasks.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

struct Places {
    Double x;
    Double y;
};

TERRACAST_LANE_FN Double ahead_of(Vector2 origin, Vector2 heading, Places at) {
    return mul_add(at.x - origin.x, heading.x, (at.y - origin.y) * heading.y);
}

TERRACAST_LANE_FN Double length_of(Double x, Double y) { return sqrt(mul_add(x, x, y * y)); }

TERRACAST_LANE_FN DoubleMask holds(const Piece& piece, Places at) {
    return ahead_of(piece.entry.at, piece.entry.heading, at) >= 0.0 &&
           ahead_of(piece.exit.at, piece.exit.heading, at) < 0.0;
}

/// A point in path coordinates: s along the path to the foot of its perpendicular, and t across.
struct PathCoordinates {
    Double s;
    Double t;       ///< Unsigned distance from the path, in metres.
    Double factor;  ///< The Jacobian: area in (s, t) over area on the ground.
};

TERRACAST_LANE_FN PathCoordinates foot_on(const Piece& piece, Places at, double cell_size) {
    const Double ahead = ahead_of(piece.entry.at, piece.heading, at);
    const Double left = ahead_of(piece.entry.at, left_of(piece.heading), at);
    if (piece.kind == Piece::Kind::straight) return {piece.start + ahead, abs(left), 1.0};
    if (piece.kind == Piece::Kind::arc) {
        const double radius = std::abs(piece.radius);
        const Double outward = piece.radius > 0 ? radius - left : radius + left;
        const Double r = length_of(ahead, outward);
        // Clamps the distance to the arc's centre. A sample can be nearer only in a singular cell
        // (see singular_cells_of()) that is evaluated as the neighbour of another.
        const double nearest = 0.49 * cell_size / sub_cells;
        return {mul_add(radius, atan2(ahead, outward), piece.start), abs(r - radius),
                radius / max(r, nearest)};
    }
    if (piece.kind == Piece::Kind::core) {
        const DoubleMask is_within = length_of(ahead - piece.radius, left) < piece.radius;
        return {select(is_within, piece.radius, 0.0), 0.0, piece.core_factor};
    }
    const Double r = length_of(ahead, left);
    if (piece.kind == Piece::Kind::kink) return {piece.start, r, 1.0};
    return {r, 0.0, select(r < piece.radius, 0.0, 1.0 / r)};
}

TERRACAST_LANE_FN Double log_along(const Distributions& distributions, Double s) {
    const Double log_s = log(s);
    const Double rise = mul_add(distributions.log_power, log_s, distributions.constant);
    const auto [form, shape, scale] = distributions.along;
    if (form == Along::Form::lognormal) {
        const Double z = (log_s - distributions.log_scale) / shape;
        return rise - 0.5 * z * z;
    }
    if (form == Along::Form::gamma || shape == 1) return rise - s / scale;
    return rise - exp(shape * (log_s - distributions.log_scale));
}

TERRACAST_LANE_FN Double decay_across(const Term& term, Double x) {
    if (term.power == 0) return 0.0;
    if (term.power == 1) return x;
    if (term.power == 2) return x * x;
    return exp(term.power * log(max(x, 1e-300)));
}

/// Returns the probability density at `foot`, per m2.
TERRACAST_LANE_FN Double density_at(const Distributions& distributions, PathCoordinates foot) {
    const DoubleMask is_ahead = foot.s > least_s && foot.s < distributions.length;
    if (!any(is_ahead)) return 0.0;
    const Double s = max(foot.s, least_s);
    const Double along = log_along(distributions, s);
    Double sum = 0.0;
    for (int index = 0; index < distributions.term_count; ++index) {
        const Term& term = distributions.terms[index];
        const Double inverse = 1.0 / mul_add(term.growth, s, term.scale);
        const Double x = foot.t * inverse;
        const DoubleMask counts = is_ahead && x < term.cut;
        if (!any(counts)) continue;
        const Double exponent = along - decay_across(term, min(x, term.cut));
        sum = sum + select(counts, term.factor * inverse * exp(exponent), 0.0);
    }
    return sum * foot.factor;
}

struct Sample {
    Double density = 0.0;
    DoubleMask needs_refining{};
};

/// Adds to `sample` the density from each piece in `set` that holds the point. Each lane first
/// finds a foot of its own, so that lanes on different pieces share the costly density_at() call.
TERRACAST_LANE_FN void add_feet(const Distributions& distributions, const Piece* pieces,
                                PieceSet set, Places at, double cell_size, Sample& sample) {
    while (set != 0) {
        PathCoordinates foot{-refined_along, 0.0, 0.0};
        DoubleMask found{};
        for (; set != 0; set &= set - 1) {
            const Piece& piece = pieces[lowest_bit(set)];
            const DoubleMask here = holds(piece, at);
            if (!any(here)) continue;
            if (any(here && found)) break;
            const PathCoordinates next = foot_on(piece, at, cell_size);
            foot = {select(here, next.s, foot.s), select(here, next.t, foot.t),
                    select(here, next.factor, foot.factor)};
            found = found || here;
        }
        sample.density = sample.density + density_at(distributions, foot);
        if (distributions.is_about_pad) continue;
        sample.needs_refining =
            sample.needs_refining ||
            (foot.s > -cell_size && foot.s < refined_along && foot.t < refined_across) ||
            (abs(foot.s) < cell_size && foot.t < distributions.origin_reach);
    }
}

/// Returns the initial sample, before add_feet(). Cells near a pad are marked for refining here,
/// because a sector's edge may cut a cell whose centre lies in no piece.
TERRACAST_LANE_FN Sample first_sample(const Distributions& distributions, Places at) {
    if (!distributions.is_about_pad) return {};
    return {0.0,
            length_of(at.x - distributions.pad.x, at.y - distributions.pad.y) < refined_about_pad};
}

/// Returns the number of sub-cells along a side of the cell at `centre`.
TERRACAST_LANE_FN int sub_cells_at(Vector2 centre, const Distributions& distributions,
                                   double cell_size) {
    const Vector2 gap = 1 / cell_size * (centre - distributions.pad);
    return distributions.is_about_pad && dot(gap, gap) < 2.5 * 2.5 ? sub_cells_at_pad : sub_cells;
}

/// Returns the centre of sub-cell `index`, counted row by row, of the cell at `centre`.
TERRACAST_LANE_FN Places sub_cell(Double index, int side, Vector2 centre, double cell_size) {
    const Double row = floor((index + 0.5) * (1.0 / side));
    const Double col = mul_add(row, -1.0 * side, index);
    const double middle = (side - 1) / 2.0;
    const double step = cell_size / side;
    return {centre.x + (col - middle) * step, centre.y + (row - middle) * step};
}

/// A bounding circle of some cells.
struct Circle {
    Vector2 centre;
    double radius = 0;
};

TERRACAST_LANE_FN Circle circle_around(Window cells, double cell_size) {
    const double squared = cells.cols * cells.cols + cells.rows * cells.rows;
    return {centre_of(cells, cell_size), std::sqrt(squared) * cell_size / 2};
}

TERRACAST_LANE_FN bool may_matter(const PieceGroup& group, Circle tile) {
    const Vector2 gap = tile.centre - group.centre;
    return dot(gap, gap) <= (group.radius + tile.radius) * (group.radius + tile.radius);
}

/// False if no point of the tile has a foot on the piece and lies within the density's reach, or
/// `least_reach`, of that foot.
TERRACAST_LANE_FN bool may_matter(const Piece& piece, const Distributions& distributions,
                                  Circle tile, double least_reach) {
    const Vector2 step = tile.centre - piece.entry.at;
    if (dot(step, piece.entry.heading) < -tile.radius ||
        dot(tile.centre - piece.exit.at, piece.exit.heading) > tile.radius) {
        return false;
    }
    double last_s = piece.start + piece.length;
    double t = 0;
    if (piece.kind == Piece::Kind::straight) {
        last_s = std::min(last_s, piece.start + dot(step, piece.heading) + tile.radius);
        t = dot(step, left_of(piece.heading));
    } else {
        const double radius = piece.kind == Piece::Kind::arc ? piece.radius : 0;
        const Vector2 from_centre = step - radius * left_of(piece.heading);
        t = std::sqrt(dot(from_centre, from_centre)) - std::abs(radius);
    }
    return std::abs(t) - tile.radius < std::max(distributions.reach_at(last_s), least_reach);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
