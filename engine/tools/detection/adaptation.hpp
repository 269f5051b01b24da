// Fits a trained detector to another image, or another scan, than those of its training.
#pragma once

#include "engine/tools/detection/imagery.hpp"

namespace terracast::detection {

/// Returns the degrees clockwise by which the shadows lie otherwise on this grid than on that of
/// the training, as in a polar CRS. A few degrees count as 0.
double turn_of(const Detector& detector, const Imagery& imagery);

/// True for another image than that of the training. Warns if it may not suit the detector.
bool check_image(const Detector& detector, Imagery& imagery, const Warn& warn);

/// Returns the mean of the scores, each weighted by itself, so that weak false alarms hardly count.
double usual_score_of(std::span<const float> scores);

/// Returns the default least score for the `scores` that a scan has found.
double least_score_for(const Detector& detector, const Imagery& imagery, bool is_another_image,
                       double scale_step, std::size_t rotations, std::span<const float> scores);

}  // namespace terracast::detection
