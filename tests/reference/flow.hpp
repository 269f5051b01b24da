// SciddicaT as the rule says it, on every cell in every step.
#pragma once

#include <optional>

#include "kernels/flow/sciddica.hpp"

namespace terracast::reference {

struct Flow {
    Grid<double> thickness;
    Grid<double> peak;
    Grid<double> arrival;
    double lost = 0;
    std::optional<int> rest;
};

Flow flow(const kernels::FlowGround& ground, const kernels::FlowRule& rule, int steps);

}  // namespace terracast::reference
