#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernels/core/grid.hpp"

namespace terracast::kernels {

/// The whole state of a run, from which any number of ranks can resume.
struct SavedState {
    int step = 0;
    int last_change = 0;
    Window woken;
    std::vector<Grid<double>> planes;  ///< Each covers `woken`.
    std::vector<double> history;       ///< Any numbers that the steps so far have given.
    std::map<std::string, std::vector<double>> lists;  ///< State that is no dense grid
};

}  // namespace terracast::kernels
