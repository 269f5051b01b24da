#include "engine/catalogue/tool.hpp"

#include <algorithm>

namespace terracast {

bool Declaration::can_be_split() const {
    return std::ranges::count(parameters, Purpose::resume, &Parameter::purpose) > 0;
}

void assign_all(const Declaration& tool, const Arguments& arguments) {
    for (const auto& [key, argument] : arguments) {
        if (std::ranges::count(tool.parameters, key, &Parameter::key) == 0) {
            throw InputError("{} has no parameter `{}`.", tool.name, key);
        }
    }
    for (const Parameter& parameter : tool.parameters) {
        const auto given = arguments.find(parameter.key);
        if (given != arguments.end()) parameter.assign(given->second);
    }
}

}  // namespace terracast
