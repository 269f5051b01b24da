// The vector layers of tracking. docs/tracking.md has their fields.
#pragma once

#include "engine/tools/tracking/motion.hpp"

namespace terracast::tracking {

Features track_lines(const Tracks& tracks, std::span<const std::vector<Step>> steps,
                     bool has_tumbles);
Features step_lines(const Tracks& tracks, std::span<const std::vector<Step>> steps,
                    bool has_tumbles);
Features object_points(const Tracks& tracks);
Features event_points(const Tracks& tracks);

/// The fields of each object.
Table table_of_objects(const Tracks& tracks);

}  // namespace terracast::tracking
