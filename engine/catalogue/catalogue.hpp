// The list of tools, as front ends see it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/catalogue/tool.hpp"

namespace terracast {

using Arguments = std::map<std::string, Argument>;

struct Tool {
    Declaration declaration;  ///< Bound to `defaults`.
    std::shared_ptr<const void> defaults;
    std::function<Summary(const Arguments&, const Feedback&)> run;
};

/// Sets the members that the tool's parameters are bound to. Refuses keys that it does not have.
void assign_all(const Declaration& tool, const Arguments& arguments);

const std::vector<Tool>& catalogue();

/// Throws an InputError if there is none of that name.
const Tool& find_tool(std::string_view name);

}  // namespace terracast
