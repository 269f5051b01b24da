// FN curves: crash frequencies by group size, as a table and in the report.
#pragma once

#include "engine/io/report/page.hpp"
#include "engine/io/table/table.hpp"
#include "engine/tools/risk/report/fn_chart.hpp"
#include "engine/tools/risk/split.hpp"

namespace terracast::risk {

struct FnCurves {
    std::vector<int> group_sizes;
    std::string counted;  ///< "N or more", or "more than N".
    const Split* split = nullptr;
    std::vector<kernels::SocietalRisk> results;  ///< One for each part of `split`.

    Table table(const std::string& location_model) const;
    FnCurve curve_of(std::size_t part) const;
    void add_to(Page& page, const CriterionOptions& criterion) const;
};

}  // namespace terracast::risk
