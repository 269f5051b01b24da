// The processes of examples.hpp.
#if defined(TERRACAST_AUTOMATON_EXAMPLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRACAST_AUTOMATON_EXAMPLES_INL
#undef TERRACAST_AUTOMATON_EXAMPLES_INL
#else
#define TERRACAST_AUTOMATON_EXAMPLES_INL
#endif

#include "kernels/automaton/cell_view-inl.hpp"
#include "tests/automata/examples.hpp"

TERRACAST_BEFORE_LANES();
namespace terracast::kernels::TERRACAST_LANES {

TERRACAST_LANE_FN DoubleMask apply(Start /*tag*/, const Life& life, const CellView<Life>& cell) {
    cell.set(Life::alive, cell.input(life.first));
    return cell.get(Life::alive) > 0.0;
}

TERRACAST_LANE_FN DoubleMask apply(Life::Live /*tag*/, const Life& /*life*/,
                                   const CellView<Life>& cell) {
    constexpr auto neighbours = Life::neighbourhood;
    Double count = 0.0;
    for (const Cell offset : neighbours) count = count + cell.get(Life::alive, offset);
    const Double before = cell.get(Life::alive);
    const Double after = select(count == 3.0, 1.0, select(count == 2.0, before, 0.0));
    cell.set(Life::alive, after);
    return after != before;
}

template <int radius>
TERRACAST_LANE_FN DoubleMask apply(Start /*tag*/, const Heat<radius>& heat,
                                   const CellView<Heat<radius>>& cell) {
    cell.set(Heat<radius>::temperature, cell.input(heat.first));
    return cell.get(Heat<radius>::temperature) != 0.0;
}

template <int radius>
TERRACAST_LANE_FN DoubleMask apply(typename Heat<radius>::Conduct /*tag*/, const Heat<radius>& heat,
                                   const CellView<Heat<radius>>& cell) {
    constexpr int temperature = Heat<radius>::temperature;
    const Double before = cell.get(temperature);
    const Double around = cell.get(temperature, {0, -radius}) +
                          cell.get(temperature, {-radius, 0}) + cell.get(temperature, {radius, 0}) +
                          cell.get(temperature, {0, radius});
    const Double after = before + heat.rate * (around - 4.0 * before);
    cell.set(temperature, after);
    return after != before;
}

}  // namespace terracast::kernels::TERRACAST_LANES
TERRACAST_AFTER_LANES();
#endif
