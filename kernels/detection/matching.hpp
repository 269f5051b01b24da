// How well detections agree with references: precision, recall and what follows from them.
#pragma once

#include "kernels/detection/boxes.hpp"

namespace terracast::kernels::detection {

/// With the detections down to one score.
struct Tally {
    float score = 0;
    int hits = 0;
    int detections = 0;
    int references = 0;

    double precision() const { return detections > 0 ? 1.0 * hits / detections : 0; }
    double recall() const { return references > 0 ? 1.0 * hits / references : 0; }
    double f1() const { return hits > 0 ? 2.0 * hits / (detections + references) : 0; }
};

struct Matching {
    /// Goes down the detections, which have the best first, and matches each to the free reference
    /// that it overlaps most, by `least_overlap` or more.
    Matching(std::span<const Object> detections, std::span<const Box> references,
             double least_overlap);

    std::vector<int> matches;  ///< For each detection, its reference or -1
    std::vector<Tally> curve;  ///< For each distinct score
    Tally all;

    /// The first with the greatest F1.
    Tally best() const;

    /// The area under the curve of precision over recall, where each precision is the greatest at
    /// that recall or beyond, as in Pascal VOC since 2010.
    double average_precision() const;
};

}  // namespace terracast::kernels::detection
