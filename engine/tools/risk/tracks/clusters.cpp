#include "engine/tools/risk/tracks/clusters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace terracast::risk {

namespace {

using FlightSamples = std::span<const Samples* const>;

// An error counts as a share of the width of a crash-location density, which is about 10 m plus 2%
// of the distance, and by how much of the risk lies that far out.
constexpr double width_at_runway = 10;
constexpr double widening = 0.02;
constexpr double reach_of_risk = 1500;

/// Splitting ends when the root mean square error is this share of that width. The spread that is
/// lost would have widened the density by 2%.
constexpr double tolerated_share = 0.2;

class Splitter {
public:
    Splitter(FlightSamples flights, const Stations& stations)
        : flights_(flights), weights_(stations.weights()) {}

    Cluster cluster_of(std::vector<int> members) const {
        std::vector<double> sums(weights_.size());
        for (const int member : members) {
            std::ranges::transform(sums, flights_[member]->coordinates, sums.begin(), std::plus());
        }
        Cluster cluster{std::move(members)};
        const auto count = static_cast<double>(cluster.members.size());
        for (const double sum : sums) cluster.mean.push_back(static_cast<float>(sum / count));
        for (const int member : cluster.members) cluster.error += error_of(member, cluster.mean);
        return cluster;
    }

    /// Returns the two halves, or nothing if the members are all alike.
    std::optional<std::array<Cluster, 2>> split(const Cluster& whole, Progress& progress) const {
        const std::vector<float> axis = principal_axis(whole, progress);
        std::array sides =
            parted(whole, [&](int member) { return along(member, whole.mean, axis) > 0; });
        std::optional<std::array<Cluster, 2>> halves;
        constexpr int rounds = 4;
        for (int round = 0; round < rounds && !sides[0].empty() && !sides[1].empty(); ++round) {
            const auto& [one, other] =
                halves.emplace(std::array{cluster_of(sides[0]), cluster_of(sides[1])});
            sides = parted(whole, [&](int member) {
                return error_of(member, other.mean) < error_of(member, one.mean);
            });
            progress.poll();
        }
        return halves;
    }

private:
    /// Returns the weighted product of a member's offset from `mean` with `axis`.
    double along(int member, const std::vector<float>& mean, const std::vector<float>& axis) const {
        const std::vector<float>& own = flights_[member]->coordinates;
        double sum = 0;
        for (std::size_t index = 0; index < own.size(); ++index) {
            sum += weights_[index] * (own[index] - mean[index]) * axis[index];
        }
        return sum;
    }

    double error_of(int member, const std::vector<float>& mean) const {
        const std::vector<float>& own = flights_[member]->coordinates;
        double sum = 0;
        for (std::size_t index = 0; index < own.size(); ++index) {
            sum += weights_[index] * (own[index] - mean[index]) * (own[index] - mean[index]);
        }
        return sum;
    }

    /// Finds the direction of the greatest spread by power iteration, from the farthest member.
    std::vector<float> principal_axis(const Cluster& cluster, Progress& progress) const {
        const int farthest = std::ranges::max(
            cluster.members, {}, [&](int member) { return error_of(member, cluster.mean); });
        std::vector<float> axis(weights_.size());
        std::ranges::transform(flights_[farthest]->coordinates, cluster.mean, axis.begin(),
                               std::minus());
        constexpr int rounds = 4;
        for (int round = 0; round < rounds; ++round, progress.poll()) {
            std::vector<double> next(axis.size());
            for (const int member : cluster.members) {
                const double share = along(member, cluster.mean, axis) / cluster.error;
                const std::vector<float>& own = flights_[member]->coordinates;
                for (std::size_t index = 0; index < own.size(); ++index) {
                    next[index] += share * (own[index] - cluster.mean[index]);
                }
            }
            std::ranges::copy(next, axis.begin());
        }
        return axis;
    }

    template <class Side>
    static std::array<std::vector<int>, 2> parted(const Cluster& cluster, Side is_on_second_side) {
        std::array<std::vector<int>, 2> sides;
        for (const int member : cluster.members) {
            sides.at(is_on_second_side(member) ? 1 : 0).push_back(member);
        }
        return sides;
    }

    FlightSamples flights_;
    const std::vector<float>& weights_;
};

}  // namespace

Stations::Stations(double runway_length, double route_length) : runway_length_(runway_length) {
    for (double metres = 0; metres_.empty() || metres_.back() < runway_length + route_length;) {
        const double past = std::max(0.0, metres - runway_length);
        const double step = 200 + 0.04 * past;
        const double share_of_risk = std::exp(-past / reach_of_risk) * step / reach_of_risk;
        metres_.push_back(metres);
        weights_.insert(
            weights_.end(), 2,
            static_cast<float>(share_of_risk / std::pow(width_at_runway + widening * past, 2)));
        metres += step;
    }
}

std::pair<std::size_t, double> Stations::place_of(double past_end) const {
    const double metres = std::min(runway_length_ + past_end, metres_.back());
    const auto next = std::ranges::lower_bound(metres_, metres);
    return {next - 1 - metres_.begin(), (metres - next[-1]) / (*next - next[-1])};
}

Samples Stations::sampled(std::span<const kernels::Vector2> path) const {
    Samples samples;
    samples.coordinates.reserve(weights_.size());
    const auto add = [&](kernels::Vector2 at) {
        samples.coordinates.insert(samples.coordinates.end(),
                                   {static_cast<float>(at.x), static_cast<float>(at.y)});
    };
    auto station = metres_.begin();
    double flown = 0;
    for (std::size_t next = 1; next < path.size() && station != metres_.end(); ++next) {
        const kernels::Vector2 step = path[next] - path[next - 1];
        const double length = std::sqrt(dot(step, step));
        for (; station != metres_.end() && *station < flown + length; ++station) {
            add(path[next - 1] + (*station - flown) / length * step);
        }
        flown += length;
    }
    samples.length = static_cast<float>(flown);
    // The last course is taken over three steps, past the noise of one.
    const kernels::Vector2 course =
        path.back() - path[path.size() - std::min<std::size_t>(4, path.size())];
    for (; station != metres_.end(); ++station) {
        add(path.back() + (*station - flown) / std::max(length_of(course), 1.0) * course);
    }
    return samples;
}

std::vector<Cluster> clusters_of(FlightSamples flights, const Stations& stations,
                                 std::optional<int> most, Progress& progress) {
    const Splitter splitter(flights, stations);
    std::vector<int> all(flights.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<Cluster> clusters;
    if (!most) {
        for (const int flight : all) clusters.push_back(splitter.cluster_of({flight}));
        return clusters;
    }
    const double tolerated = tolerated_share * tolerated_share * static_cast<double>(all.size());
    clusters.push_back(splitter.cluster_of(std::move(all)));
    const auto total_error = [&] {
        return std::transform_reduce(clusters.begin(), clusters.end(), 0.0, std::plus(),
                                     [](const Cluster& each) { return each.error; });
    };
    while (std::ssize(clusters) < *most && total_error() > tolerated) {
        Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
        if (auto halves = splitter.split(worst, progress)) {
            worst = std::move(halves->front());
            clusters.push_back(std::move(halves->back()));
        } else {
            worst.error = 0;
        }
    }
    std::ranges::stable_sort(clusters, std::greater(),
                             [](const Cluster& each) { return each.members.size(); });
    return clusters;
}

double spread_at(std::size_t station, const Cluster& cluster, FlightSamples flights) {
    station = std::max<std::size_t>(station, 1);
    const kernels::Vector2 step = cluster.at(station) - cluster.at(station - 1);
    const kernels::Vector2 across = 1 / std::max(length_of(step), 1e-9) * left_of(step);
    double sum = 0;
    for (const int member : cluster.members) {
        const std::vector<float>& own = flights[member]->coordinates;
        const kernels::Vector2 at{own[2 * station], own[2 * station + 1]};
        sum += std::pow(dot(at - cluster.at(station), across), 2);
    }
    return std::sqrt(sum / static_cast<double>(cluster.members.size()));
}

}  // namespace terracast::risk
