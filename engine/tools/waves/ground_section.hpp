// The ground_section tool. docs/elastic-waves.md shows it in use.
#pragma once

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"
#include "engine/io/vector/points.hpp"

namespace terracast {

struct GroundSectionOptions : DemOptions {
    std::string line;
    std::optional<double> depth;
    std::optional<double> cell_size;
    std::string layers;
    std::optional<double> water_level;
    PointsInput points;
    RasterOutput output;
    Destination section_points;
};

Declaration declare(GroundSectionOptions& options);
TERRACAST_API Summary ground_section(GroundSectionOptions options, const Feedback& feedback = {});

}  // namespace terracast
