// The species of a flight, from the parameters and from a table.
#pragma once

#include "engine/io/input_context.hpp"
#include "engine/tools/flock/flock.hpp"
#include "kernels/flock/collision.hpp"

namespace terracast::flocking {

using namespace kernels::flock;

struct NamedSpecies : Species {
    std::string name;
    std::optional<Body> body;  ///< If the table gives its sizes
};

/// The table has a column for any of them.
Parameters behaviour_parameters(Species& species);

/// Refuses a species that cannot fly.
std::vector<NamedSpecies> species_of(const FlockOptions& options, const io::InputContext& context);

}  // namespace terracast::flocking
