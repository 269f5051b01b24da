#if defined(TERRACAST_RIPPLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_RIPPLE_INL
#undef TERRACAST_RIPPLE_INL
#else
#define TERRACAST_RIPPLE_INL
#endif

#include "kernels/stencil/patch-inl.hpp"
#include "tests/automata/ripple.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Nothing crosses to a cell of no speed, so the grid's edge is a wall.
TERRACAST_LANE_FN Double ripple_flux(const Patch<double>& cells, int next) {
    return cells.ground(Ripple::wave_speed) * cells.ground(Ripple::wave_speed, next) *
           (cells.get(Ripple::height, next) - cells.get(Ripple::height));
}

TERRACAST_LANE_FN void apply(Stage<0> /*stage*/, Ripple::Step /*step*/,
                             const Patch<double>& cells) {
    cells.set(Ripple::flux_x, ripple_flux(cells, next_col));
    cells.set(Ripple::flux_y, ripple_flux(cells, next_row));
}

TERRACAST_LANE_FN void finish(Ripple::Step step, const Patch<double>& cells) {
    const Double pull = cells.get(Ripple::flux_x) - cells.get(Ripple::flux_x, -next_col) +
                        (cells.get(Ripple::flux_y) - cells.get(Ripple::flux_y, -next_row));
    const Double rise = cells.get(Ripple::rise) + step.dt * pull;
    const Double height = cells.get(Ripple::height) + step.dt * rise;
    cells.set_next(Ripple::rise, rise);
    cells.set_next(Ripple::height, height);
    cells.keep(Ripple::crest, max(cells.kept(Ripple::crest), height));

    constexpr int report = Ripple::reports;
    cells.set(report + stencil::rate, cells.ground(Ripple::wave_speed));
    cells.set(report + stencil::activity, abs(rise) + abs(cells.get(Ripple::rise)));
    cells.set(report + stencil::first_sum, height * height);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
