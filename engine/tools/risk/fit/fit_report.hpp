// The scores of a fit as a table, and its HTML report.
#pragma once

#include "engine/execution/run.hpp"
#include "engine/tools/risk/fit/fitted_model.hpp"

namespace terracast::risk {

struct FitReport {
    const Accidents& accidents;
    const std::vector<Fit>& fits;
    const Validation& validation;
    const FittedModel& model;
    double window;

    /// Returns a row for all stages together, and one for each.
    Table scores() const;

    Page page(Run& run) const;
};

}  // namespace terracast::risk
