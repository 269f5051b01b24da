// What a cellular automaton's model is written with. docs/automaton.md shows how.
//
// A Model is a plain struct that holds the settings of one run, and declares:
//
// - substate_count  of doubles in each cell
// - buffered        how many of the first are double-buffered
// - transient       how many of the last each step works out anew
// - outside()       each substate's value beyond the grid's edge
// - neighbourhood   the offsets that a process may read
// - Processes       a tuple of tags, in the order in which each step applies them
// - kernels         where TERRACAST_AUTOMATON_KERNELS defines its CUDA kernels
//
// Each process is a lanes function apply(tag, model, cell). So is Start, which sets the first
// state.
#pragma once

#include <array>
#include <tuple>

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/grid.hpp"

namespace terracast::kernels {

struct Start {};

constexpr int steps_from_centre(int index) { return index < 0 ? -index : index; }

template <int radius, std::size_t count>
constexpr std::array<Cell, count> offsets_within(int most_steps) {
    std::array<Cell, count> offsets{};
    std::size_t next = 0;
    for (int row = -radius; row <= radius; ++row) {
        for (int col = -radius; col <= radius; ++col) {
            const int steps = steps_from_centre(col) + steps_from_centre(row);
            if (steps > 0 && steps <= most_steps) offsets[next++] = {col, row};
        }
    }
    return offsets;
}

/// von_neumann() and moore() return a neighbourhood's offsets row by row, without the centre, so
/// the last offset is opposite to the first.
template <int radius>
constexpr auto von_neumann() {
    return offsets_within<radius, 2 * radius*(radius + 1)>(radius);
}

template <int radius>
constexpr auto moore() {
    return offsets_within<radius, 4 * radius*(radius + 1)>(2 * radius);
}

template <class Model>
inline constexpr int radius_of = -Model::neighbourhood.front().row;

template <class Model>
inline constexpr int lasting_substates = Model::substate_count - Model::transient;

/// The number of planes in a run's state: its lasting substates, then their second buffers.
template <class Model>
inline constexpr int lasting_planes = lasting_substates<Model> + Model::buffered;

/// Returns the plane that holds a lasting substate after `step`.
template <class Model>
constexpr int plane_of(int substate, int step) {
    return substate < Model::buffered && step % 2 == 1 ? lasting_substates<Model> + substate
                                                       : substate;
}

/// How many cells away a change can have an effect in the next step.
template <class Model>
inline constexpr int reach_of =
    radius_of<Model> * static_cast<int>(std::tuple_size_v<typename Model::Processes>);

}  // namespace terracast::kernels
