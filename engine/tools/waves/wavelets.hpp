#pragma once

#include "engine/io/input_context.hpp"
#include "engine/tools/waves/elastic_waves.hpp"
#include "kernels/waves/wavelet.hpp"

namespace terracast::waves {

/// Returns the wavelet that the options name, or reads their table.
kernels::waves::Wavelet wavelet_of(const ElasticWavesOptions& options,
                                   const io::InputContext& context);

}  // namespace terracast::waves
