#include "engine/tools/risk/report/fn_curves.hpp"

#include <algorithm>

#include "engine/io/report/numbers.hpp"
#include "engine/tools/risk/report/sections.hpp"

namespace terracast::risk {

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

FnCurve FnCurves::curve_of(std::size_t part) const {
    FnCurve curve{split->keys.empty() ? "This scenario" : split->parts[part].label};
    for (auto size = group_sizes.begin(); const double frequency : results[part].frequencies) {
        curve.points.push_back({static_cast<double>(*size++), frequency});
    }
    return curve;
}

void FnCurves::add_to(Page& page, const CriterionOptions& criterion) const {
    std::vector<FnCurve> curves;
    curves.reserve(results.size());
    for (std::size_t part = 0; part < results.size(); ++part) curves.push_back(curve_of(part));
    page.heading("Societal risk");
    if (criterion.criterion_frequency) {
        page.paragraph(verdict_on("The curve", curves.front(), criterion));
    }
    page.drawing(fn_chart(curves, counted, criterion));
    Page::Rows rows{{"N", "Crashes a year that kill " + counted}};
    for (const auto [deaths, frequency] : curves.front().points) {
        rows.push_back({io::rounded(deaths, 9), yearly(frequency)});
    }
    page.table(rows);
    if (split->keys.empty()) return;

    Page::Rows parts{{"Part", "Expected deaths a year"}};
    for (std::size_t part = 0; part < results.size(); ++part) {
        parts.push_back({split->parts[part].label, yearly(results[part].expected_deaths)});
    }
    if (results.size() > most_fn_curves) {
        page.paragraph(fmt::format("The chart shows the first {} parts.", most_fn_curves - 1));
    }
    page.table(parts);
}

}  // namespace terracast::risk
