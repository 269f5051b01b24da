// The options that tools share, and their parameters.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/catalogue/parameter.hpp"
#include "engine/io/table/table_options.hpp"

namespace terracast {

/// Of every tool.
struct RunOptions : TableOptions {
    std::string device = "auto";      ///< Or "cpu", "cuda" or "cuda:N".
    std::optional<int> threads;       ///< All cores if not set.
    std::optional<int> memory_limit;  ///< MB; three quarters of what is free if not set.
    std::vector<std::string> creation_options;
    bool overwrite = false;
    bool resume = false;  ///< Of the tools that declare it.
};

/// Of every tool on a DEM.
struct DemOptions : RunOptions {
    RasterInput input;
    std::optional<Extent> extent;
};

/// The tool's own parameters, then those of tables if it reads any, then those of every tool.
std::vector<Parameter> with_run_parameters(RunOptions& options, std::vector<Parameter> own);

/// The DEM, then the tool's own parameters, then the shared advanced ones.
std::vector<Parameter> with_dem_parameters(DemOptions& options, std::vector<Parameter> own);

/// The same, for a tool's own in several parts.
Parameters joined(DemOptions& options, std::initializer_list<Parameters> parts);

Parameter resume_parameter(RunOptions& options);

Binding bind_height_unit(std::optional<HeightUnit>& member);

}  // namespace terracast
