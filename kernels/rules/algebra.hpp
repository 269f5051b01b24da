// Runs a program once on every cell of a window.
#pragma once

#include "kernels/core/progress.hpp"
#include "kernels/rules/cuda_program.hpp"

namespace terracast::kernels::rules {

/// Fills a grid that covers the shape's cells for each of the program's results. The planes and the
/// results are on the host. Advances `progress` by one for each cell, and returns the seconds that
/// the kernels took.
double map_algebra(const Program& program, const Bindings& bindings,
                   std::span<const GridView<double>> results, Device device, KernelCache& cache,
                   Progress& progress);

}  // namespace terracast::kernels::rules
