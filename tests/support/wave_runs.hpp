// Media and shots for the tests and benchmarks of elastic waves.
#pragma once

#include "kernels/waves/shots.hpp"

namespace terracast::test {

/// Calls `material` for each cell. Only the top is free.
template <class MaterialOf>
kernels::waves::Medium medium_of(int cols, int rows, double cell_size, MaterialOf material) {
    kernels::waves::Medium medium{{cols, rows}, cell_size, {true, false, false, false}};
    for_each_cell(medium.cells.view(), medium.window(),
                  [&](Cell cell, kernels::waves::Material& each) { each = material(cell); });
    return medium;
}

/// Takes the longest step.
inline kernels::waves::Scheme scheme_for(const kernels::waves::Medium& medium, double frequency,
                                         bool has_plane_wave = false) {
    const kernels::waves::Speeds speeds = medium.speeds();
    Progress unwatched;
    return {
        medium,
        speeds,
        {kernels::waves::longest_step(medium.cell_size, speeds.fastest), frequency, has_plane_wave},
        unwatched};
}

inline kernels::waves::Survey survey_of(double frequency, int steps) {
    return {kernels::waves::Wavelet::of(kernels::waves::Wavelet::Shape::ricker, frequency), steps};
}

}  // namespace terracast::test
