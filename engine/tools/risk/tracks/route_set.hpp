// Routes from clusters of movements, and the table of traffic that flies them.
#pragma once

#include "engine/tools/risk/routes_from_tracks.hpp"
#include "engine/tools/risk/tracks/movements.hpp"

namespace terracast::risk {

class RouteSet {
public:
    /// Clusters the movements of each runway and phase. All arguments must outlive the set.
    RouteSet(const Movements& movements, const RunwayFinder& finder,
             const RoutesFromTracksOptions& options, Progress& progress);

    std::size_t size() const { return routes_.size(); }

    /// Returns the lines, in the order flown.
    Features features(const Airport& airport, const Tracks& tracks, Progress& progress) const;

    /// Returns a row for each route and kind of aircraft. Warns of what is left for the user.
    Table traffic(const Tracks& tracks, const AircraftTypes& types, const Warn& warn) const;

private:
    struct ClusteredRoute {
        std::string name;
        int direction = 0;
        Cluster cluster;
    };

    const Movement& movement(const ClusteredRoute& route, int member) const {
        return *by_direction_[route.direction][member];
    }
    io::Shape line_of(const ClusteredRoute& route, const Airport& airport) const;
    FlightFacts facts_of(const Movement& movement, const Tracks& tracks,
                         const AircraftTypes& types) const;
    void warn_of_unknown_types(const Tracks& tracks, const AircraftTypes& types,
                               const Warn& warn) const;

    const Movements* movements_;
    const RunwayFinder* finder_;
    const RoutesFromTracksOptions* options_;
    std::vector<std::vector<const Movement*>> by_direction_;
    std::vector<std::vector<const Samples*>> samples_;  ///< Those of `by_direction_`.
    std::vector<ClusteredRoute> routes_;
};

}  // namespace terracast::risk
