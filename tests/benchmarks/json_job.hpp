#pragma once

#include <nlohmann/json.hpp>

#include "engine/tools.hpp"

namespace terracast::test {

using Json = nlohmann::json;

/// The job has a "tool", and its arguments as text. It replaces its earlier outputs.
inline Summary run_job(const Json& job) {
    Arguments arguments{{"overwrite", "true"}};
    for (const auto& [key, value] : job.items()) {
        if (key != "tool") arguments[key] = value.get<std::string>();
    }
    return find_tool(job.at("tool").get<std::string>()).run(arguments, {});
}

}  // namespace terracast::test
