// The formulas of one step of a flow with momentum. momentum.hpp has the equations.
#if defined(TERRACAST_MOMENTUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_MOMENTUM_INL
#undef TERRACAST_MOMENTUM_INL
#else
#define TERRACAST_MOMENTUM_INL
#endif

#include "kernels/flow/momentum/fluxes-inl.hpp"
#include "kernels/flow/momentum/predict-inl.hpp"
#include "kernels/flow/momentum/update-inl.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

/// Inlines `stage` twice. The copy for snow with no barriers then has none of their tests, and
/// keeps its registers.
template <class Formulas>
TERRACAST_LANE_FN void specialised(const Momentum::Step& step, Formulas stage) {
    if (step.has_walls || step.is_manning || step.awaits_inflow || !step.is_granular) {
        return stage(step);
    }
    Momentum::Step snow = step;
    snow.has_walls = snow.is_manning = snow.awaits_inflow = false;
    snow.is_granular = true;
    stage(snow);
}

TERRACAST_LANE_FN void apply(Stage<0> /*stage*/, const Momentum::Step& step,
                             const Patch<float>& cells) {
    specialised(step, [&](const Momentum::Step& own) { momentum::predict(own, cells); });
}

TERRACAST_LANE_FN void apply(Stage<1> /*stage*/, const Momentum::Step& step,
                             const Patch<float>& cells) {
    specialised(step, [&](const Momentum::Step& own) {
        momentum::find_fluxes<0>(own, cells);
        momentum::find_fluxes<1>(own, cells);
    });
}

TERRACAST_LANE_FN void finish(const Momentum::Step& step, const Patch<float>& cells) {
    specialised(step, [&](const Momentum::Step& own) { momentum::update(own, cells); });
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
