// Turns what a flight has recorded into maps, layers and tables. Distances are means over the
// members.
#pragma once

#include "engine/io/raster/write/raster_sink.hpp"
#include "engine/tools/flock/airspace.hpp"
#include "engine/tools/flock/species_table.hpp"
#include "kernels/flock/simulation.hpp"

namespace terracast::flocking {

struct FlightResults {
    const Airspace& airspace;
    std::span<const NamedSpecies> species;
    const Flight& flight;
    const Records& records;
    int members;
    double start;  ///< In seconds from 1970 in UTC

    /// In km for each square km, with nodata where any `heights` have it.
    void write_density(std::span<const std::uint64_t> lengths, GridView<const float> heights,
                       io::RasterSink& sink, Progress& progress) const;

    Features tracks(Progress& progress) const;
    Features positions(Progress& progress) const;
    Table heights() const;
    double km_over_nodata() const;
    std::map<std::string, double> figures() const;
};

}  // namespace terracast::flocking
