// The list of tools, as front ends see it.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/catalogue/tool.hpp"

namespace terracast {

struct Tool {
    Declaration declaration;  ///< Bound to `defaults`.
    std::shared_ptr<const void> defaults;
    std::function<Summary(const Arguments&, const Feedback&)> run;
};

const std::vector<Tool>& catalogue();

/// Returns the tool with that name. Throws an InputError if there is none.
const Tool& find_tool(std::string_view name);

}  // namespace terracast
