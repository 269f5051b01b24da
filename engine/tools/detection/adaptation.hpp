// Fits a trained detector to another image, or another scan, than those of its training.
#pragma once

#include "engine/tools/detection/imagery.hpp"

namespace terracast::detection {

/// Returns the degrees clockwise by which the shadows lie otherwise on this grid than on that of
/// the training, as in a polar CRS. A few degrees count as 0.
double turn_of(const Detector& detector, const Imagery& imagery);

/// True for another photograph than that of the training. Warns if the sun matters then.
bool check_image(const Detector& detector, Imagery& imagery, const Warn& warn);

/// An object's score is a sum over its windows, so the least one follows their number.
double least_score_for(const Detector& detector, const Imagery& imagery, bool is_another_image,
                       double scale_step, std::size_t rotations, const Warn& warn);

}  // namespace terracast::detection
