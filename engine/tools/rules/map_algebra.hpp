// The map_algebra tool. docs/rule-language.md has its language.
#pragma once

#include "engine/catalogue/tool.hpp"
#include "engine/tools/rules/options.hpp"

namespace terracast {

enum class AlgebraExample : std::uint8_t { sobel, julia };

struct MapAlgebraOptions : RuleOptions {
    std::string expression;
    std::optional<AlgebraExample> example;
    std::optional<Extent> extent;
};

Declaration declare(MapAlgebraOptions& options);
TERRACAST_API Summary map_algebra(MapAlgebraOptions options, const Feedback& feedback = {});

}  // namespace terracast
