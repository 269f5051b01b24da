// Two small models, which docs/automaton.md explains.
#pragma once

#include "kernels/automaton/model.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin automata_examples_fatbin;

/// Conway's Game of Life. All is dead beyond the edge.
struct Life {
    enum Substate : std::uint8_t { alive, substate_count };
    static constexpr int buffered = 1;
    static constexpr int transient = 0;
    static constexpr double outside(int /*substate*/) { return 0; }
    static constexpr auto neighbourhood = moore<1>();
    struct Live {};
    using Processes = std::tuple<Live>;
    static constexpr cuda::Symbol kernels{&automata_examples_fatbin, "life"};

    GridView<const double> first;  ///< 1 or 0.
};

/// The heat equation, by explicit differences over `radius` cells. It is 0 degrees beyond the edge.
template <int radius>
struct Heat {
    enum Substate : std::uint8_t { temperature, substate_count };
    static constexpr int buffered = 1;
    static constexpr int transient = 0;
    static constexpr double outside(int /*substate*/) { return 0; }
    static constexpr auto neighbourhood = von_neumann<radius>();
    struct Conduct {};
    using Processes = std::tuple<Conduct>;
    static constexpr cuda::Symbol kernels{&automata_examples_fatbin,
                                          radius == 1 ? "heat" : "wide_heat"};

    GridView<const double> first;
    double rate = 0;  ///< Diffusivity x time step / (radius x cell size)^2, at most 1/4.
};

}  // namespace terracast::kernels
