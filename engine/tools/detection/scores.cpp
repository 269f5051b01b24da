#include "engine/tools/detection/scores.hpp"

#include <fmt/format.h>

namespace terracast::detection {

Plot plot_of(const kernels::detection::Matching& matching) {
    Curve curve{"", "#2171b5", {}};
    const std::size_t stride = matching.curve.size() / 2000 + 1;
    for (std::size_t index = 0; index < matching.curve.size(); index += stride) {
        curve.points.push_back({matching.curve[index].recall(), matching.curve[index].precision()});
    }
    const kernels::detection::Tally best = matching.best();
    const Curve mark{"", "#cc4c02", {{best.recall(), best.precision()}}, false, true};
    return {{{fmt::format("The best F1 is {:.2f}, from a score of {:.3g}", best.f1(), best.score),
              {"Recall", 0, 1, 0.2},
              {"Precision", 0, 1, 0.2},
              {curve, mark}}}};
}

}  // namespace terracast::detection
