// The second stage of a step: what crosses each face.
#if defined(TERRACAST_MOMENTUM_FLUXES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_MOMENTUM_FLUXES_INL
#undef TERRACAST_MOMENTUM_FLUXES_INL
#else
#define TERRACAST_MOMENTUM_FLUXES_INL
#endif

#include "kernels/flow/momentum/edges-inl.hpp"
#include "kernels/flow/momentum/overflow-inl.hpp"
#include "kernels/flow/momentum/walls-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES::momentum {

template <int axis>
TERRACAST_LANE_FN void find_fluxes(const Step& step, const Cells& cells) {
    constexpr int next = ahead<axis>;
    Side first = side_of<axis>(cells, 0, 0.5F);
    Side second = side_of<axis>(cells, next, -0.5F);
    Float rise = cells.ground(M::bed, next) - cells.ground(M::bed) + (second.bed - first.bed);
    Float first_cosine = cells.ground(M::cosine);
    Float second_cosine = cells.ground(M::cosine, next);
    Mask is_shut = cells.get(M::is_held) * cells.get(M::is_held, next) > 0.0F;
    const Mask is_edge = is_nodata(rise);
    if (any(is_edge)) {
        const Mask first_is_void = is_nodata(cells.ground(M::bed));
        const Mask second_is_void = is_nodata(cells.ground(M::bed, next));
        const Mask is_leaving =
            select(first_is_void, -second.across, first.across) > +least_speed &&
            is_open(step, cells, next);
        first = or_image(first, first_is_void, second, is_leaving,
                         share_beyond_edge(step, cells, second, next));
        second = or_image(second, second_is_void, first, is_leaving,
                          share_beyond_edge(step, cells, first, 0));
        first_cosine = select(first_is_void, second_cosine, first_cosine);
        second_cosine = select(second_is_void, first_cosine, second_cosine);
        rise = select(is_edge, 0.0F, rise);
        is_shut = is_shut || (is_edge && !is_leaving);
    }

    // Only what stands above the higher bed meets at the face.
    Float left = max(first.depth - max(rise, 0.0F), 0.0F);
    Float right = max(second.depth + min(rise, 0.0F), 0.0F);
    const Float pull =
        mul_add(first_cosine, first_cosine, second_cosine * second_cosine) * (gravity / 2);
    // A step that blocks most of the depth stops that part, as a wall would. Otherwise the whole
    // column in a pit would gather speed from the layer that passes over it.
    const Mask first_is_lower = rise > 0.0F;
    const Float column = select(first_is_lower, first.depth, second.depth);
    const Float passing = select(first_is_lower, left, right);
    Float towards = select(first_is_lower, first.across, -second.across);
    if (step.has_walls) towards = towards_wall<axis>(cells, first, second, first_is_lower, towards);
    Float from_step = max(mul_add(-4.0F, passing, column), 0.0F) * (towards * max(towards, 0.0F));
    // Smooth ground leaves steps of under 1% of the depth. Under dry friction, low steps and thin
    // flows matter little.
    const Mask is_weir = abs(rise) > column * (step.is_manning ? 0.01F : 0.25F) &&
                         passing > (step.is_manning ? M::dry : 0.25F) &&
                         towards * towards < pull * passing && !is_shut;
    if (!step.is_granular && any(is_weir)) {
        const Overflow over =
            overflow_of({column, passing, towards, select(first_is_lower, right, left),
                         select(first_is_lower, second.across, -first.across)},
                        pull);
        left = select(is_weir && first_is_lower, over.depth, left);
        right = select(is_weir && !first_is_lower, over.depth, right);
        first.across = select(is_weir && first_is_lower, over.towards, first.across);
        second.across = select(is_weir && !first_is_lower, -over.towards, second.across);
        from_step = from_step - select(is_weir, over.reaction, 0.0F);
    }
    const Float left_wave = sqrt(pull * left);
    const Float right_wave = sqrt(pull * right);
    const Float lowest = min(first.across - left_wave, second.across - right_wave);
    const Float highest = max(first.across + left_wave, second.across + right_wave);
    // A wave that stands still would have no diffusion, and grow into a ripple on critical flow.
    // So its speed is kept away from 0, as in an entropy fix.
    const Float margin = 0.5F * min(left_wave, right_wave);
    const Float slowest = min(min(lowest, 0.5F * (lowest - margin)), 0.0F);
    const Float fastest = max(max(highest, 0.5F * (highest + margin)), 0.0F);
    const Float length =
        0.5F * (cells.ground(M::height - axis) + cells.ground(M::height - axis, next));

    const Float scale = length / max(fastest - slowest, 1e-12F);
    const auto hll = [&](Float left_flux, Float right_flux, Float jump) {
        return scale * mul_add(fastest, mul_add(slowest, jump, left_flux), -slowest * right_flux);
    };

    const Float left_discharge = left * first.across;
    const Float right_discharge = right * second.across;
    Float mass = hll(left_discharge, right_discharge, right - left);
    const Mask goes_ahead = mass > 0.0F;
    const Float giver = select(goes_ahead, cells.get(M::depth), cells.get(M::depth, next));
    mass = select(is_shut || giver <= M::dry, 0.0F, mass);
    if (step.has_walls && !step.is_granular) {
        mass = select(is_weir,
                      within_critical<axis>(cells, mass, first_is_lower, passing, towards, pull),
                      mass);
    }

    // The first cell's own pressure is left out from the start, so a level lake feels exactly none.
    const Float pressure_jump = 0.5F * pull * (right - left) * (right + left);
    const Float push =
        hll(left_discharge * first.across, mul_add(right_discharge, second.across, pressure_jump),
            right_discharge - left_discharge);
    const Float sideways = select(goes_ahead, first.sideways, second.sideways);
    const auto turn = [&](int slope) { return cells.ground(slope, next) - cells.ground(slope); };
    const Float bend = mul_add(select(goes_ahead, first.across, second.across),
                               turn(M::slope_x + axis), sideways * turn(M::slope_y - axis));
    if (!step.is_granular && any(is_weir)) {
        // What does not pass is sent back as a wave, whose pressure acts on the step.
        const Float held_back = column * towards - select(first_is_lower, mass, -mass) / length;
        from_step = from_step + select(is_weir, abs(rise) * sqrt(pull / column) * held_back, 0.0F);
    }
    Fluxes fluxes{mass, push, mul_add(-length, pressure_jump, push), mass * sideways};
    if (any(is_shut)) {
        // A push with no mass would fling a thin layer away, so each cell takes it by its depth.
        const Float per_mean = 2.0F / max(left + right, 1e-12F);
        fluxes.on_first = select(is_shut, fluxes.on_first * (left * per_mean), fluxes.on_first);
        fluxes.on_second = select(is_shut, fluxes.on_second * (right * per_mean), fluxes.on_second);
    }
    if (step.has_walls) widen<axis>(cells, left, right, fluxes);
    cells.set(along<axis> + M::mass_flux, fluxes.mass);
    cells.set(along<axis> + M::push_on_first,
              fluxes.on_first + select(first_is_lower, length * from_step, 0.0F));
    cells.set(along<axis> + M::push_on_second,
              fluxes.on_second + select(first_is_lower, 0.0F, length * from_step));
    cells.set(along<axis> + M::side_flux, fluxes.sideways);
    cells.set(along<axis> + M::bend, select(is_edge, 0.0F, 0.5F * mass * bend));
}

}  // namespace terracast::kernels::TERRACAST_LANES::momentum
TERRACAST_AFTER_LANES();
#endif
