#include "engine/tools.hpp"

#include "engine/terracast.hpp"

namespace terracast {

namespace {

/// Makes a tool's catalogue entry, finding its declare() by the type of its options.
template <class Options>
Tool listed(Summary (*run)(Options, const Feedback&)) {
    const auto defaults = std::make_shared<Options>();
    return {declare(*defaults), defaults,
            [run](const Arguments& arguments, const Feedback& feedback) {
                Options options;
                assign_all(declare(options), arguments);
                return run(std::move(options), feedback);
            }};
}

}  // namespace

const std::vector<Tool>& catalogue() {
    static const std::vector<Tool> tools = std::apply(
        [](auto... functions) { return std::vector<Tool>{listed(functions)...}; }, all_tools);
    return tools;
}

const Tool& find_tool(std::string_view name) {
    for (const Tool& tool : catalogue()) {
        if (tool.declaration.name == name) return tool;
    }
    throw InputError("There is no tool named '{}'.", name);
}

}  // namespace terracast
