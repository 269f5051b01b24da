// FN curves in a chart, with the line of a criterion.
#pragma once

#include "engine/io/report/plot.hpp"
#include "engine/tools/risk/options.hpp"

namespace terracast::risk {

struct FnCurve {
    std::string label;
    std::vector<Coordinates> points;  ///< Deaths N and the yearly frequency, by rising N.
};

/// The most curves that a chart shows.
inline constexpr std::size_t most_fn_curves = 9;

/// Returns the chart as SVG. `counted` is "N or more", or "more than N".
std::string fn_chart(const std::vector<FnCurve>& curves, const std::string& counted,
                     const CriterionOptions& criterion);

/// Returns the greatest ratio of the curve to the criterion, with its N as x. NaN if there is no
/// criterion.
Coordinates worst_against(const CriterionOptions& criterion, const FnCurve& curve);

/// Says in a sentence whether `subject`, which has that curve, meets the criterion.
std::string verdict_on(const std::string& subject, const FnCurve& curve,
                       const CriterionOptions& criterion);

}  // namespace terracast::risk
