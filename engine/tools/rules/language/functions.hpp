// The operators and functions that need nothing but their operands.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "engine/tools/rules/language/builder.hpp"

namespace terracast::rules {

struct Function {
    static constexpr int any = 1'000'000;

    int least_operands = 1;
    int most_operands = 1;
    std::function<Term(std::span<const Term>)> apply;
};

const std::map<std::string, Function>& functions();

/// Combines the values of an expression at each neighbour, leaving out nodata.
using Reduction = Term (*)(std::span<const Term>);

const std::map<std::string, Reduction>& reductions();

}  // namespace terracast::rules
