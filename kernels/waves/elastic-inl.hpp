// The formulas of the two stages of elastic waves. elastic.hpp says where the fields lie.
#if defined(TERRACAST_ELASTIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_ELASTIC_INL
#undef TERRACAST_ELASTIC_INL
#else
#define TERRACAST_ELASTIC_INL
#endif

#include "kernels/stencil/leapfrog/nodes-inl.hpp"
#include "kernels/waves/elastic.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

namespace elastic {

using E = Elastic;

/// The weights of a difference, divided by the 9/8 of the inner pair.
inline constexpr float outer_weight = -1.0F / 27;
inline constexpr float two_point_weight = 8.0F / 9;

TERRACAST_LANE_FN Float flushed(Float value) {
    return select(abs(value) < +E::least_value, 0.0F, value);
}

TERRACAST_LANE_FN Mask has_bit(Int bits, int bit) {
    return wrapping_product(bits, Int{1 << (31 - bit)}) < Int{0};
}

template <bool Plain>
TERRACAST_LANE_FN bool is(const Nodes<Plain>& nodes, int kind) {
    return !Plain && (nodes.kind & kind) != 0;
}

struct Velocities {
    Float x;
    Float y;
};

/// The four values of a field around a centre, or around the face after it.
struct Four {
    Float outer_before;
    Float before;
    Float after;
    Float outer_after;

    TERRACAST_LANE_FN Float difference() const {
        return mul_add(outer_after - outer_before, +outer_weight, after - before);
    }
};

template <int axis, bool at_face, bool Plain>
TERRACAST_LANE_FN Four four_of(const Nodes<Plain>& nodes, int field) {
    constexpr int first = at_face ? -1 : -2;
    constexpr Cell way{1 - axis, axis};
    const auto at = [&](int step) {
        return nodes.get(field, {(first + step) * way.col, (first + step) * way.row});
    };
    return {at(0), at(1), at(2), at(3)};
}

/// Each stress enters with the weights of its own difference. That makes the first stage the
/// negative transpose of the second, which keeps the energy on any shape.
template <int axis, bool at_face, bool Plain>
TERRACAST_LANE_FN Float stress_gradient(const Nodes<Plain>& nodes, int field) {
    const Four stress = four_of<axis, at_face>(nodes, field);
    if (!is(nodes, E::has_surface)) return stress.difference();
    const Int bits = to_bits(nodes.ground(E::shortened));
    constexpr int first = E::bit_of(axis, !at_face);
    return Four{select(has_bit(bits, first), 0.0F, stress.outer_before),
                select(has_bit(bits, first + 1), stress.before * +two_point_weight, stress.before),
                select(has_bit(bits, first + 2), stress.after * +two_point_weight, stress.after),
                select(has_bit(bits, first + 3), 0.0F, stress.outer_after)}
        .difference();
}

/// A velocity's difference at a stress, and its value there.
struct Strain {
    Float rate;
    Float velocity;
};

template <int axis, bool at_face, bool Plain>
TERRACAST_LANE_FN Strain strain_of(const Nodes<Plain>& nodes, int field) {
    const Four v = four_of<axis, at_face>(nodes, field);
    const Float inner = v.before + v.after;
    const Strain full{v.difference(),
                      mul_add(inner, 9.0F / 16, (v.outer_before + v.outer_after) * (-1.0F / 16))};
    if (!is(nodes, E::has_surface)) return full;
    const Mask is_short =
        has_bit(to_bits(nodes.ground(E::shortened)), E::bit_of(axis, at_face) + (at_face ? 2 : 1));
    return {select(is_short, (v.after - v.before) * +two_point_weight, full.rate),
            select(is_short, 0.5F * inner, full.velocity)};
}

template <int axis, bool Plain>
TERRACAST_LANE_FN Float in_layer(const E& model, const Nodes<Plain>& nodes, int table,
                                 int offset = 0) {
    return nodes.template along<axis>(model.layers[axis].table(table) + offset);
}

/// Scales a stage's two differences along an axis by the absorbing layers' compression.
template <int axis, bool Plain>
TERRACAST_LANE_FN void compress(const E& model, const Nodes<Plain>& nodes, Float& at_centre,
                                Float& at_face) {
    if (!is(nodes, E::absorbs_x << axis)) return;
    at_centre = at_centre * in_layer<axis>(model, nodes, E::Layers::at_centre);
    at_face = at_face * in_layer<axis>(model, nodes, E::Layers::at_face);
}

/// A fourth difference, which takes out only the waves that have become a few cells short.
template <int axis, bool Plain>
TERRACAST_LANE_FN Float dissipation_of(const E& model, const Nodes<Plain>& nodes, int field) {
    const auto at = [&](int step) { return nodes.get(field, {step * (1 - axis), step * axis}); };
    const auto bend = [&](int step) {
        return in_layer<axis>(model, nodes, E::Layers::viscosity, step) *
               mul_add(at(step), -2.0F, at(step - 1) + at(step + 1));
    };
    const bool is_at_face = field == E::vx + axis;
    return in_layer<axis>(model, nodes, is_at_face ? E::Layers::at_face : E::Layers::at_centre) *
           mul_add(bend(0), -2.0F, bend(-1) + bend(1));
}

/// Works out what the next stage takes from the velocities, while no cell changes them.
template <bool Plain>
TERRACAST_LANE_FN void prepare_dissipation(const E& model, const Nodes<Plain>& nodes) {
    if (!is(nodes, E::absorbs_x | E::absorbs_y)) return;
    Velocities loss{0.0F, 0.0F};
    if (is(nodes, E::absorbs_x)) {
        loss = {dissipation_of<0>(model, nodes, E::vx), dissipation_of<0>(model, nodes, E::vy)};
    }
    if (is(nodes, E::absorbs_y)) {
        loss = {loss.x + dissipation_of<1>(model, nodes, E::vx),
                loss.y + dissipation_of<1>(model, nodes, E::vy)};
    }
    nodes.keep(E::vx, loss.x);
    nodes.keep(E::vy, loss.y);
}

template <bool Plain>
TERRACAST_LANE_FN Float damped(const Nodes<Plain>& nodes, int field) {
    return is(nodes, E::absorbs_x | E::absorbs_y) ? nodes.get(field) - nodes.kept(field)
                                                  : nodes.get(field);
}

/// Returns what is left of a stress's elastic gain in a standard linear solid, by the trapezoid
/// rule.
template <bool Plain>
TERRACAST_LANE_FN Float relaxed(const E& model, const Nodes<Plain>& nodes, int field, Float gain) {
    if (Plain || model.relaxation == 0) return gain;
    const int plane = model.relaxation + field - E::sxx;
    const Float share = nodes.ground(field == E::sxy ? E::relaxing_at_corner : E::relaxing);
    const Float before = nodes.get(plane);
    const Float mean =
        mul_add(share * gain, -model.half_relaxed, before) * (1 / (1 + model.half_relaxed));
    nodes.set(plane, flushed(mul_add(2.0F, mean, -before)));
    return gain + mean;
}

template <bool Plain>
TERRACAST_LANE_FN void keep_maps(const E& model, const Nodes<Plain>& nodes, Float u, Float v,
                                 int step) {
    if (model.beam != 0) {
        const Float shear = nodes.get(model.beam + 1);
        // The factor keeps the squares of faint fluxes above the denormal numbers.
        constexpr float lift = 0x1p20F;
        const Float x = flushed(mul_add(nodes.get(E::sxx), u, shear * v) * lift);
        const Float y = flushed(mul_add(nodes.get(E::syy), v, shear * u) * lift);
        nodes.set(model.beam, mul_add(sqrt(mul_add(x, x, y * y)), 1 / lift, nodes.get(model.beam)));
    }
    if (model.arrival != 0) {
        const Float before = nodes.get(model.arrival);
        const Mask arrives =
            before <= 0.0F &&
            mul_add(u, u, v * v) > nodes.get(E::peak) * (model.threshold * model.threshold);
        nodes.set(model.arrival, select(arrives, static_cast<float>(step + 1), before));
    }
}

struct Stresses {
    Float xx;
    Float yy;
    Float xy;
    Float peak;
    Mask peak_rises;
};

}  // namespace elastic

template <bool Plain>
TERRACAST_LANE_FN elastic::Velocities leap(Stage<0> /*stage*/, const Elastic& model,
                                           const Nodes<Plain>& nodes, int /*step*/) {
    using namespace elastic;
    Float xx_by_x = stress_gradient<0, true>(nodes, E::sxx);
    Float xy_by_x = stress_gradient<0, false>(nodes, E::sxy);
    Float yy_by_y = stress_gradient<1, true>(nodes, E::syy);
    Float xy_by_y = stress_gradient<1, false>(nodes, E::sxy);
    const Velocities buoyancy{nodes.ground(E::buoyancy_x), nodes.ground(E::buoyancy_y)};
    const Velocities before{damped(nodes, E::vx), damped(nodes, E::vy)};
    compress<0>(model, nodes, xy_by_x, xx_by_x);
    compress<1>(model, nodes, xy_by_y, yy_by_y);
    if (!Plain && model.beam != 0) {
        nodes.set(model.beam + 1,
                  0.25F * (nodes.get(E::sxy) + nodes.get(E::sxy, {-1, 0}) +
                           nodes.get(E::sxy, {0, -1}) + nodes.get(E::sxy, {-1, -1})));
    }
    return {flushed(mul_add(buoyancy.x, xx_by_x + xy_by_y, before.x)),
            flushed(mul_add(buoyancy.y, xy_by_x + yy_by_y, before.y))};
}

template <bool Plain>
TERRACAST_LANE_FN elastic::Stresses leap(Stage<1> /*stage*/, const Elastic& model,
                                         const Nodes<Plain>& nodes, int step) {
    using namespace elastic;
    Strain x = strain_of<0, false>(nodes, E::vx);
    Strain y = strain_of<1, false>(nodes, E::vy);
    Float y_by_x = strain_of<0, true>(nodes, E::vy).rate;
    Float x_by_y = strain_of<1, true>(nodes, E::vx).rate;
    const Float twice_mu = nodes.ground(E::twice_mu);
    const Float lambda = nodes.ground(E::lambda);
    const Float mu = nodes.ground(E::mu_at_corner);
    const Float xx = nodes.get(E::sxx);
    const Float yy = nodes.get(E::syy);
    const Float xy = nodes.get(E::sxy);
    const Float peak = nodes.get(E::peak);
    const Float squared =
        Plain || model.keeps_maps ? mul_add(x.velocity, x.velocity, y.velocity * y.velocity) : peak;
    compress<0>(model, nodes, x.rate, y_by_x);
    compress<1>(model, nodes, y.rate, x_by_y);
    prepare_dissipation(model, nodes);
    if (!Plain && model.keeps_maps) keep_maps(model, nodes, x.velocity, y.velocity, step);
    // In this form the two normal stresses of a fluid have the same bits. Any difference would
    // drive a current for ever.
    const Float bulk = lambda * (x.rate + y.rate);
    return {flushed(xx + relaxed(model, nodes, E::sxx, mul_add(twice_mu, x.rate, bulk))),
            flushed(yy + relaxed(model, nodes, E::syy, mul_add(twice_mu, y.rate, bulk))),
            flushed(xy + relaxed(model, nodes, E::sxy, mu * (y_by_x + x_by_y))),
            fmax(peak, squared), !(squared <= peak)};
}

template <bool Plain>
TERRACAST_LANE_FN void commit(const Nodes<Plain>& nodes, const elastic::Velocities& next) {
    nodes.set(Elastic::vx, next.x);
    nodes.set(Elastic::vy, next.y);
}

template <bool Plain>
TERRACAST_LANE_FN void commit(const Nodes<Plain>& nodes, const elastic::Stresses& next) {
    nodes.set(Elastic::sxx, next.xx);
    nodes.set(Elastic::syy, next.yy);
    nodes.set(Elastic::sxy, next.xy);
    if (!any(next.peak_rises)) return;
    nodes.set(Elastic::peak, next.peak);
    if (any(!(abs(next.xx) < +Elastic::greatest_value))) nodes.report_fault();
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
