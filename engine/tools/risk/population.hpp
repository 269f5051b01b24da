#pragma once

#include "engine/io/raster/counts.hpp"
#include "engine/io/table/read_table.hpp"
#include "engine/tools/risk/options.hpp"

namespace terracast::risk {

struct Population {
    /// The counts of people: none, one for all hours, or two (day, then night).
    std::vector<std::unique_ptr<io::Counts>> periods;
    std::vector<std::string> files;
    /// The estimated time to read the raster populations onto the grid.
    double reading_seconds = 0;

    static Population read(const ZoneOptions& options, const Georeference& grid,
                           const io::InputContext& context);
};

}  // namespace terracast::risk
