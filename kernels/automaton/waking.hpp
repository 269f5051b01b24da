// The host's view of which tiles are awake, between steps.
#pragma once

#include "kernels/automaton/lattice.hpp"
#include "kernels/core/device.hpp"

namespace terracast::kernels {

/// Around those tiles within some cells that the run has ever woken. It may be empty.
Window woken_within(const Lattice& lattice, Device device, int run, Window cells);

/// Adds the tiles of those cells to the list for `step`, in a batch of one.
void wake(const Lattice& lattice, Device device, Window cells, int step);

}  // namespace terracast::kernels
