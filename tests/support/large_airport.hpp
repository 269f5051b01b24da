// The large airport of the benchmarks: Schiphol's runways, and everything else made from a seed.
#pragma once

#include <string>

#include "engine/tools/risk/options.hpp"

namespace terracast::test {

struct AirportSize {
    int routes = 125;
    int segments = 20;  ///< Up to 20 are straight pieces and arcs. More are a recorded track's.
    int rows = 4738;
};

/// Its files: runways.csv, routes.csv, traffic.csv, consequences.toml, terrain.tif, day.tif and
/// night.tif. The rasters cover 56 x 56 km at 25 m.
void write_large_airport(const std::string& folder, AirportSize size);

RiskOptions large_airport_in(const std::string& folder, double cell_size);

}  // namespace terracast::test
