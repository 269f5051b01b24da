#pragma once

#include "engine/io/input_grid.hpp"
#include "engine/io/raster/align/counts.hpp"
#include "engine/tools/risk/options.hpp"

namespace terracast::risk {

struct Population {
    /// The counts of people: none, one for all hours, or two (day, then night).
    std::vector<std::unique_ptr<io::Counts>> periods;
    /// The estimated time to read the raster populations onto the grid.
    double reading_seconds = 0;
    bool is_placed = false;  ///< Whether the people were moved onto a mask.

    static Population read(const ZoneOptions& options, const io::InputGrid& inputs);
};

}  // namespace terracast::risk
