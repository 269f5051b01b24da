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

TERRACAST_LANE_FN void apply(Stage<0> /*stage*/, const Momentum::Step& step,
                             const Patch<float>& cells) {
    momentum::predict(step, cells);
}

TERRACAST_LANE_FN void apply(Stage<1> /*stage*/, const Momentum::Step& step,
                             const Patch<float>& cells) {
    momentum::find_fluxes<0>(step, cells);
    momentum::find_fluxes<1>(step, cells);
}

TERRACAST_LANE_FN void finish(const Momentum::Step& step, const Patch<float>& cells) {
    momentum::update(step, cells);
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
