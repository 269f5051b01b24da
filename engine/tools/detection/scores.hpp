// How a matching is shown, by train_detector and by score_detections.
#pragma once

#include "engine/io/report/plot.hpp"
#include "kernels/detection/matching.hpp"

namespace terracast::detection {

inline constexpr double usual_min_overlap = 0.4;

/// Precision over recall.
Plot plot_of(const kernels::detection::Matching& matching);

}  // namespace terracast::detection
