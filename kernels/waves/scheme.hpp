// A medium as the kernel takes it: with layers around it, and as coefficients for one time step.
#pragma once

#include "kernels/stencil/leapfrog/ground.hpp"
#include "kernels/waves/elastic.hpp"
#include "kernels/waves/medium.hpp"

namespace terracast::kernels::waves {

struct Timing {
    double dt = 0;
    double frequency = 0;  ///< To which the losses and the absorbing layers are tuned
    bool has_plane_wave = false;
};

/// Where a medium lies among the kernel's cells.
struct Layout {
    static constexpr int least_absorbing_cells = 30;

    Window all;
    Window medium;
    int absorbing_cells = 0;

    /// A free edge gets one cell of vacuum, whose face moves. `wavelength` is that of the fastest
    /// wave, in cells.
    static Layout of(Window medium, std::array<bool, 4> is_free, bool has_plane_wave,
                     double wavelength);
};

struct Scheme {
    /// It keeps nothing of the medium, which may then be freed.
    Scheme(const Medium& medium, const Speeds& its_speeds, Timing its_timing, Progress& progress);

    Timing timing;
    Speeds speeds;
    double cell_size;
    Layout layout;
    leapfrog::Ground ground;
    std::array<std::vector<float>, 2> layers;  ///< The tables of Elastic::Layers, for each axis
};

}  // namespace terracast::kernels::waves
