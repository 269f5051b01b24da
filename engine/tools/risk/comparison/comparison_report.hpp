// The HTML report of a comparison, with the inputs that only it needs.
#pragma once

#include "engine/execution/run.hpp"
#include "engine/io/report/backdrop.hpp"
#include "engine/tools/risk/comparison/comparison.hpp"
#include "engine/tools/risk/report/fn_chart.hpp"

namespace terracast::risk {

class ComparisonReport {
public:
    /// Reads the FN tables and opens the background. The options must outlive this object.
    ComparisonReport(const CompareRiskOptions& options, const io::InputContext& context);

    Page of(const Comparison& comparison, Run& run) const;

private:
    void read_curve(const std::string& source, std::string_view parameter, const std::string& label,
                    const io::InputContext& context);
    std::string map(const Comparison& comparison) const;
    void add_permits(const Comparison& comparison, Page& page) const;
    void add_changes(const Comparison& comparison, Page& page) const;
    void add_curves(Page& page) const;

    const CompareRiskOptions* options_;
    std::string scenario_;
    std::string baseline_;
    std::vector<FnCurve> curves_;
    std::string counted_;  ///< "N or more" or "more than N", if a table says which.
    std::optional<io::Backdrop> backdrop_;
};

}  // namespace terracast::risk
