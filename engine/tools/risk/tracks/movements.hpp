// The take-offs and landings in all tracks, and the flights that were dropped.
#pragma once

#include "engine/io/table/table.hpp"
#include "engine/tools/risk/tracks/clusters.hpp"
#include "engine/tools/risk/tracks/runway_use.hpp"

namespace terracast::risk {

/// A flight, as messages and the table of dropped flights name it.
struct FlightName {
    int track = 0;  ///< An index into Tracks::all.
    double first_second = 0;
    std::size_t fixes = 0;
};

struct Movement {
    FlightName flight;
    int direction = 0;  ///< An index into RunwayFinder::directions().
    int facts = 0;      ///< An index into Tracks::facts.
    TrackPoint nearest;
    Samples samples;
};

struct Dropped {
    FlightName flight;
    Miss miss{};
};

struct Movements {
    std::vector<Stations> stations;  ///< For each direction.
    std::vector<Movement> all;
    std::vector<Dropped> dropped;

    /// Works through the tracks on all threads, and frees their fixes.
    static Movements find(Tracks& tracks, const RunwayFinder& finder, double route_length,
                          Progress& progress);

    /// Warns of the dropped flights, by cause. Throws an InputError if no flight was kept.
    void report(const Tracks& tracks, const Warn& warn) const;

    Table dropped_table(const Tracks& tracks) const;
};

}  // namespace terracast::risk
