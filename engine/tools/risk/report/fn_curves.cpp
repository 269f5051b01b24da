#include "engine/tools/risk/report/fn_curves.hpp"

#include <algorithm>

#include "engine/io/report/plot.hpp"

namespace terracast::risk {

namespace {

constexpr auto curve_colours = std::to_array({"#111111", "#e66101", "#2c7bb6", "#4d9221", "#c51b7d",
                                              "#8c510a", "#5e3c99", "#01665e", "#999999"});

/// Lower yearly frequencies are left off the chart, which would otherwise be mostly empty decades.
constexpr double least_drawn = 1e-12;

Chart chart_of(const FnCurves& curves) {
    Chart chart{.title = "FN curve",
                .x = Axis::decades("Deaths N", std::max(1, curves.group_sizes.front()),
                                   std::max(1, curves.group_sizes.back()))};
    const double highest = std::max(curves.results.front().frequencies.front(), least_drawn);
    double lowest = highest;
    for (std::size_t part = 0; part < std::min(curves.results.size(), curve_colours.size());
         ++part) {
        const std::string label = curves.split->keys.empty()
                                      ? ""
                                      : fmt::format("{:.24}", curves.split->parts[part].label);
        Curve curve{.label = label, .colour = curve_colours.at(part), .dotted = true};
        for (std::size_t group = 0; const double frequency : curves.results[part].frequencies) {
            const double size = curves.group_sizes[group++];
            if (size < 1 || frequency < std::min(least_drawn, highest / 1e4)) continue;
            curve.points.push_back({size, frequency});
            lowest = std::min(lowest, frequency);
        }
        chart.curves.push_back(std::move(curve));
    }
    chart.y = Axis::decades("Crashes a year that kill " + curves.counted, lowest, highest);
    return chart;
}

}  // namespace

Table FnCurves::table(const std::string& location_model) const {
    std::vector<int> sizes;
    std::vector<double> frequencies;
    for (const kernels::SocietalRisk& result : results) {
        std::ranges::copy(group_sizes, std::back_inserter(sizes));
        std::ranges::copy(result.frequencies, std::back_inserter(frequencies));
    }
    Table columns{{"group_size", sizes}, {"frequency", frequencies}};
    for (std::size_t key = 0; key < split->keys.size(); ++key) {
        std::vector<std::string> values;
        for (const Part& part : split->parts) {
            values.insert(values.end(), group_sizes.size(), part.values[key]);
        }
        columns.push_back({split->keys[key], std::move(values)});
    }
    columns.push_back({"deaths", std::vector(sizes.size(), counted)});
    columns.push_back({"model", std::vector(sizes.size(), location_model)});
    return columns;
}

void FnCurves::add_to(Page& page) const {
    page.heading("Societal risk");
    page.drawing(io::drawn({{chart_of(*this)}}, {}));
    Page::Rows rows{{"N", "Crashes a year that kill " + counted}};
    for (std::size_t group = 0; group < group_sizes.size(); ++group) {
        rows.push_back({std::to_string(group_sizes[group]),
                        fmt::format("{:.3e}", results.front().frequencies[group])});
    }
    page.table(rows);
    if (split->keys.empty()) return;

    Page::Rows parts{{"Part", "Expected deaths a year"}};
    for (std::size_t part = 0; part < results.size(); ++part) {
        parts.push_back(
            {split->parts[part].label, fmt::format("{:.3e}", results[part].expected_deaths)});
    }
    if (results.size() > curve_colours.size()) {
        page.paragraph(
            fmt::format("The chart shows the first {} parts.", curve_colours.size() - 1));
    }
    page.table(parts);
}

}  // namespace terracast::risk
