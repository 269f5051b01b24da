#include "engine/catalogue/catalogue.hpp"

#include <algorithm>

#include "engine/flow/flow.hpp"
#include "engine/flow/flow_calibrate.hpp"
#include "engine/flow/flow_ensemble.hpp"
#include "engine/risk/individual_risk.hpp"
#include "engine/risk/risk_contours.hpp"
#include "engine/risk/societal_risk.hpp"
#include "engine/solar/horizon.hpp"
#include "engine/solar/irradiance.hpp"
#include "engine/solar/irradiation.hpp"
#include "engine/solar/shadow.hpp"
#include "engine/solar/sky_view.hpp"
#include "engine/solar/slope_aspect.hpp"
#include "engine/solar/spectrum.hpp"
#include "engine/viewshed/cumulative_viewshed.hpp"
#include "engine/viewshed/intervisibility.hpp"
#include "engine/viewshed/site_observers.hpp"
#include "engine/viewshed/total_viewshed.hpp"
#include "engine/viewshed/viewshed.hpp"

namespace terracast {

namespace {

/// Finds the tool's declare() by the type of its options.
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

const std::vector<Tool>& catalogue() {
    static const std::vector<Tool> tools{
        listed(viewshed),        listed(cumulative_viewshed),
        listed(total_viewshed),  listed(intervisibility),
        listed(site_observers),  listed(slope_aspect),
        listed(horizon),         listed(sky_view),
        listed(shadow),          listed(irradiance),
        listed(irradiation),     listed(spectrum),
        listed(individual_risk), listed(societal_risk),
        listed(risk_contours),   listed(flow),
        listed(flow_ensemble),   listed(flow_calibrate),
    };
    return tools;
}

const Tool& find_tool(std::string_view name) {
    for (const Tool& tool : catalogue()) {
        if (tool.declaration.name == name) return tool;
    }
    throw InputError("There is no tool named '{}'.", name);
}

}  // namespace terracast
