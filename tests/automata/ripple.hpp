// The stencil layer's example: the wave equation in doubles, on ground of varying wave speed.
#pragma once

#include "kernels/stencil/model.hpp"
#include "tests/automata/examples.hpp"

namespace terracast::kernels {

struct Ripple {
    using Real = double;
    static constexpr cuda::Symbol kernel{&automata_examples_fatbin, "ripple_steps"};

    enum Ground : std::uint8_t { wave_speed };  ///< In cells a second, and 0 outside the grid
    enum Kept : std::uint8_t { crest };
    enum Working : std::uint8_t { height, rise, flux_x, flux_y, reports };
    static constexpr stencil::Planes planes{1, 2, 1, reports + 3, reports};
    static constexpr std::array<double, 1> sum_units{0x1p32};

    double duration = 0;

    struct Step {
        static constexpr std::array stages{stencil::rows_with(1, 0)};
        double dt;
    };

    static constexpr Step step_at(const stencil::Clock& clock) { return {clock.dt}; }

    constexpr void conclude(stencil::Clock& clock, const stencil::Totals& totals) const {
        clock.dt = 0.5 / totals.rate;
        clock.tally[0] = static_cast<double>(totals.sums[0]) / 0x1p32;
        if (clock.time >= duration) clock.ending = 1;
    }
};

}  // namespace terracast::kernels
