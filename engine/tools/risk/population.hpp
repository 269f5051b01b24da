#pragma once

#include "engine/io/raster/counts.hpp"
#include "engine/io/table/read_table.hpp"
#include "engine/tools/risk/options.hpp"

namespace terracast::risk {

struct Population {
    /// None; or one for all hours; or that by day, then that by night.
    std::vector<std::unique_ptr<io::Counts>> periods;
    std::vector<std::string> files;
    /// Roughly, to bring those that are rasters onto the grid.
    double reading_seconds = 0;

    static Population read(const ZoneOptions& options, const Georeference& grid,
                           const io::TableContext& context);
};

}  // namespace terracast::risk
