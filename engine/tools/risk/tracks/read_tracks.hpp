#pragma once

#include "engine/tools/risk/airport/airport.hpp"
#include "engine/tools/risk/routes_from_tracks.hpp"
#include "engine/tools/risk/tracks/tracks.hpp"

namespace terracast::risk {

/// Reads `tracks`: points, in any order, or lines. Points far from the airport are left out.
/// `on_open` is called when the table's files are known, before most of it is read.
/// Throws an InputError as soon as the tracks would take over `memory_limit` MB.
Tracks read_tracks(const RoutesFromTracksOptions& options, const Airport& airport,
                   const io::InputContext& context, std::size_t memory_limit,
                   const std::function<void()>& on_open);

}  // namespace terracast::risk
