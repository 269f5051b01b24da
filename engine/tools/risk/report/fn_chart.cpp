#include "engine/tools/risk/report/fn_chart.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "engine/io/report/numbers.hpp"

namespace terracast::risk {

namespace {

constexpr std::array<const char*, most_fn_curves> curve_colours{"#111111", "#2c7bb6", "#e66101",
                                                                "#4d9221", "#c51b7d", "#8c510a",
                                                                "#5e3c99", "#01665e", "#999999"};

/// Lower yearly frequencies are left off the chart, which would otherwise be mostly empty decades.
constexpr double least_drawn = 1e-10;

double allowed(const CriterionOptions& criterion, double deaths) {
    return criterion.criterion_frequency.value_or(std::nan("")) /
           std::pow(deaths, criterion.criterion_slope);
}

std::string formula_of(const CriterionOptions& criterion) {
    const double slope = criterion.criterion_slope;
    return fmt::format("{} / N{}", io::rounded(allowed(criterion, 1), 6),
                       slope == 2 ? "²" : (slope == 1 ? "" : fmt::format("^{:g}", slope)));
}

}  // namespace

std::string fn_chart(const std::vector<FnCurve>& curves, const std::string& counted,
                     const CriterionOptions& criterion) {
    Bounds all{HUGE_VAL, 1, HUGE_VAL, least_drawn};
    for (const FnCurve& curve : curves) {
        for (const auto [deaths, frequency] : curve.points) {
            all = enclosing(all, {std::max(deaths, 1.0), deaths, HUGE_VAL, frequency});
        }
    }
    Chart chart{.title = "FN curve", .x = Axis::decades("Deaths N", all.x_min, all.x_max)};
    all.y_min = all.y_max;
    for (const FnCurve& curve : curves | std::views::take(most_fn_curves)) {
        Curve line{.label = fmt::format("{:.24}", curve.label),
                   .colour = curve_colours.at(chart.curves.size()),
                   .dotted = true};
        for (const Coordinates point : curve.points) {
            if (point.x < 1 || point.y < std::min(least_drawn, all.y_max / 1e4)) continue;
            line.points.push_back(point);
            all.y_min = std::min(all.y_min, point.y);
        }
        chart.curves.push_back(std::move(line));
    }
    if (criterion.criterion_frequency) {
        Curve line{"Criterion " + formula_of(criterion), "#d7191c"};
        line.dashed = true;
        for (const double exponent : {chart.x.low, chart.x.high}) {
            const double deaths = std::pow(10, exponent);
            line.points.push_back({deaths, allowed(criterion, deaths)});
            all = enclosing(all, {1, 1, line.points.back().y, line.points.back().y});
        }
        chart.curves.push_back(std::move(line));
    }
    chart.y = Axis::decades("Crashes a year that kill " + counted, all.y_min, all.y_max);
    return io::drawn({{chart}}, {});
}

Coordinates worst_against(const CriterionOptions& criterion, const FnCurve& curve) {
    Coordinates worst{1, criterion.criterion_frequency ? 0 : std::nan("")};
    for (const auto [deaths, frequency] : curve.points) {
        const double ratio = deaths >= 1 ? frequency / allowed(criterion, deaths) : 0;
        if (ratio > worst.y) worst = {deaths, ratio};
    }
    return worst;
}

std::string verdict_on(const std::string& subject, const FnCurve& curve,
                       const CriterionOptions& criterion) {
    const auto [deaths, ratio] = worst_against(criterion, curve);
    return fmt::format(
        "{} {} the criterion {} a year. It is {} at N = {:g}, at {} times that line.", subject,
        ratio > 1 ? "exceeds" : "stays under", formula_of(criterion),
        ratio > 1 ? "furthest above" : "nearest", deaths, io::rounded(ratio, 2));
}

}  // namespace terracast::risk
