// The weights that the parameter `kernel` stands for.
#pragma once

#include "engine/tools/filters/convolve.hpp"
#include "kernels/filters/convolve.hpp"

namespace terracast::filters {

/// Returns the convolution that the options ask for. Throws an InputError if `kernel` is neither a
/// name nor a matrix, and warns of options that have no effect on it.
kernels::Convolution convolution_for(const ConvolveOptions& options, const Warn& warn);

}  // namespace terracast::filters
