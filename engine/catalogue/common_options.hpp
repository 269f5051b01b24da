// The options that tools share, and their parameters.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/calendar.hpp"
#include "engine/catalogue/parameter.hpp"
#include "engine/io/table/table_options.hpp"

namespace terracast {

/// The options that every tool has.
struct RunOptions : TableOptions {
    std::string device = "auto";      ///< "auto", "cpu", "cuda" or "cuda:N".
    std::optional<int> threads;       ///< All cores if not set.
    std::optional<int> memory_limit;  ///< MB; three quarters of what is free if not set.
    std::vector<std::string> creation_options;
    bool overwrite = false;
    bool resume = false;  ///< Used only by tools that declare resume_parameter().
};

/// The options of every tool that reads a DEM.
struct DemOptions : RunOptions {
    RasterInput input;
    std::optional<Extent> extent;
};

/// Returns the tool's own parameters, then the table parameters if it reads any table, then the
/// parameters that every tool has.
std::vector<Parameter> with_run_parameters(RunOptions& options, std::vector<Parameter> own);

/// Returns the DEM parameter, then the tool's own, then the shared advanced ones.
std::vector<Parameter> with_dem_parameters(DemOptions& options, std::vector<Parameter> own);

/// Like with_dem_parameters(), for a tool whose own parameters come in several lists.
Parameters joined(DemOptions& options, std::initializer_list<Parameters> parts);

/// The parameters that correct what a raster declares. Their help calls it `noun`.
Parameter crs_parameter(RasterInput& input, std::string_view noun);
Parameter nodata_parameter(RasterInput& input, std::string_view noun);

Parameter resume_parameter(RunOptions& options);
Parameter utc_offset_parameter(std::optional<double>& hours);

/// Converts a time to seconds from 1970 in UTC. Throws if it has no offset and
/// `utc_offset` gives none.
double instant_of(const Time& time, std::string_view parameter, std::optional<double> utc_offset);

/// Returns when a series starts, in seconds from 1970 in UTC. With no `start`, that is in 2000.
double start_of_series(const std::optional<Time>& start, std::optional<double> utc_offset);

Binding bind_height_unit(std::optional<HeightUnit>& member);

}  // namespace terracast
