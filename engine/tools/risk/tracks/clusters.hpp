// Groups the flights of one runway and phase into routes, by bisecting k-means. Each split starts
// along the principal component.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/core/progress.hpp"
#include "kernels/risk/location.hpp"

namespace terracast::risk {

/// A flight's positions at the stations, as x and y in turn.
struct Samples {
    std::vector<float> coordinates;
    float length = 0;  ///< The metres that were recorded. Beyond them the samples go straight on.
};

/// The distances along a flight at which it is compared with others. They count from the runway's
/// other end, and lie further apart away from the airport.
class Stations {
public:
    Stations(double runway_length, double route_length);

    Samples sampled(std::span<const kernels::Vector2> path) const;

    std::size_t size() const { return metres_.size(); }
    double metres_at(std::size_t station) const { return metres_[station]; }

    /// Returns the station before a distance past the runway's end, and the share of the way from
    /// it to the next.
    std::pair<std::size_t, double> place_of(double past_end) const;

    /// For each coordinate, the weight of its squared error.
    const std::vector<float>& weights() const { return weights_; }

private:
    double runway_length_;
    std::vector<double> metres_;
    std::vector<float> weights_;
};

struct Cluster {
    std::vector<int> members;  ///< Indices of flights.
    std::vector<float> mean;   ///< As Samples::coordinates.
    double error = 0;          ///< The weighted sum of squares about the mean.

    kernels::Vector2 at(std::size_t station) const {
        return {mean[2 * station], mean[2 * station + 1]};
    }
};

/// Splits the worst cluster until the flights lie close to their means, or there are `most`. The
/// largest comes first. With no `most`, each flight is a cluster.
std::vector<Cluster> clusters_of(std::span<const Samples* const> flights, const Stations& stations,
                                 std::optional<int> most, Progress& progress);

/// Returns the root mean square of the members' distances to the side of the mean, in metres.
double spread_at(std::size_t station, const Cluster& cluster,
                 std::span<const Samples* const> flights);

}  // namespace terracast::risk
