#include "kernels/detection/matching.hpp"

#include <cmath>

namespace terracast::kernels::detection {

Matching::Matching(std::span<const Object> detections, std::span<const Box> references,
                   double least_overlap)
    : all{.references = static_cast<int>(references.size())} {
    const BoxIndex index(references.size(),
                         [&](std::size_t each) -> const Box& { return references[each]; });
    std::vector<bool> is_matched(references.size());
    for (const Object& detection : detections) {
        int match = -1;
        std::pair best{least_overlap, -HUGE_VAL};
        index.for_each_touching(detection.box, [&](std::size_t each, double overlap) {
            // Of several points in a box, the nearest to its centre counts.
            const std::pair own{overlap, -std::hypot(references[each].x - detection.box.x,
                                                     references[each].y - detection.box.y)};
            if (is_matched[each] || own <= best) return;
            best = own;
            match = static_cast<int>(each);
        });
        if (match >= 0) is_matched[match] = true;
        matches.push_back(match);
        all = {detection.score, all.hits + (match >= 0 ? 1 : 0), all.detections + 1,
               all.references};
        if (!curve.empty() && curve.back().score == all.score) curve.pop_back();
        curve.push_back(all);
    }
}

Tally Matching::best() const {
    return curve.empty() ? all : std::ranges::max(curve, {}, &Tally::f1);
}

double Matching::average_precision() const {
    double area = 0;
    double precision = 0;
    for (std::size_t index = curve.size(); index-- > 0;) {
        precision = std::max(precision, curve[index].precision());
        area += precision * (curve[index].recall() - (index > 0 ? curve[index - 1].recall() : 0));
    }
    return area;
}

}  // namespace terracast::kernels::detection
