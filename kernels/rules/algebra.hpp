// Runs a program once on every cell of a window.
#pragma once

#include "kernels/rules/interpreter.hpp"

namespace terracast::kernels::rules {

/// Fills a grid that covers the shape's cells for each of the program's results. Advances
/// `progress` by one for each cell.
void map_algebra(const Program& program, const Bindings& bindings,
                 std::span<const GridView<double>> results, Progress& progress);

}  // namespace terracast::kernels::rules
