// The thickness of a flow at even steps, as bands that play in QGIS.
#pragma once

#include "engine/tools/flow/flow.hpp"
#include "engine/tools/flow/flow_setup.hpp"

namespace terracast::slide {

/// Returns the number of snapshot bands to plan for, before the flow's last step is known.
int most_snapshots(const FlowOptions& options);

/// Runs the flow again, now that its last step is known. Progress counts its steps.
void take_snapshots(Run& run, const FlowOptions& options, const FlowSetup& setup,
                    kernels::SharedFlow& flow, int last_step, Progress& progress);

}  // namespace terracast::slide
