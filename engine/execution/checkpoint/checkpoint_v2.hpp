// Migrates the parts of a checkpoint in format 2, which release 0.1.0 wrote.
//
// A record there is two int32, a uint64 with its length, and raw bytes. Partial results are copies
// of C++ structs as GCC lays them out on x86-64, which was that release's only platform.
#pragma once

#include <string_view>

#include "engine/execution/checkpoint/checkpoint.hpp"

namespace terracast {

/// Rewrites one part in today's format, if it is whole and not yet rewritten. It knows the partial
/// results of the risk and flow tools: those of all other tools have been corrected since, and are
/// computed again.
void migrate_part_from_v2(const Checkpoint& checkpoint, int part, Window cells,
                          std::string_view tool);

}  // namespace terracast
