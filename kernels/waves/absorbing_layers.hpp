// The layers around a medium that let waves out. Their cells stand for ever longer stretches of
// ground, so that a wave gets shorter as it enters, until a fourth difference of its velocity
// dissipates it. This is known as a supergrid.
//
// It only ever takes energy away. A perfectly matched layer would feed the waves in plates and in
// layered ground whose energy runs against their crests. And it leaves alone whatever is the same
// across the layer, such as a plane wave that rises along it.
#pragma once

#include "kernels/waves/scheme.hpp"

namespace terracast::kernels::waves {

/// Returns the values of Elastic::Layers for one axis. `wavelength` is that of the fastest wave, in
/// cells.
std::vector<float> absorbing_layers(const Layout& layout, int axis, double wavelength);

}  // namespace terracast::kernels::waves
