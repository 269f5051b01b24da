// The host's view of which tiles are awake, between steps.
#pragma once

#include "kernels/automaton/lattice.hpp"
#include "kernels/core/device.hpp"

namespace terracast::kernels {

/// Returns the bounding window, in cells, of the tiles within `cells` that the run has ever woken.
/// It may be empty.
Window woken_within(const Lattice& lattice, Device device, int run, Window cells);

/// Adds the tiles that cover `cells` to the awake list for `step`. Only for a batch of one run.
void wake(const Lattice& lattice, Device device, Window cells, int step);

}  // namespace terracast::kernels
