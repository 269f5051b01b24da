#include "engine/tools/risk/airport/smoothing.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/io/vector/shape.hpp"
#include "engine/tools/risk/airport/routes.hpp"

namespace terracast::risk {

namespace {

using kernels::Leg;

/// The simplification tolerance in metres. ADS-B positions scatter by 10 to 30 m.
constexpr double noise_tolerance = 25;

/// Returns the sum of the absolute changes of heading between legs, in radians.
double total_turning(std::span<const Leg> legs) {
    double sum = 0;
    for (std::size_t next = 1; next < legs.size(); ++next) {
        sum += std::abs(angle_between(legs[next - 1].heading(1), legs[next].heading(0)));
    }
    return sum;
}

std::vector<Leg> simplified(std::span<const Leg> legs) {
    kernels::Vector2 from = legs.front().from;
    std::vector<Coordinates> points{{from.x, from.y}};
    for (const Leg& leg : legs) points.push_back({leg.to.x, leg.to.y});

    std::vector<Leg> kept;
    for (const auto [x, y] : io::simplified(points, noise_tolerance)) {
        const kernels::Vector2 to{x, y};
        if (length_of(to - from) >= slack) kept.push_back({std::exchange(from, to), to});
    }
    return kept;
}

}  // namespace

std::vector<Leg> without_noise(const std::vector<Leg>& legs) {
    // A run is noisy if simplifying removes more turning than this. A hand-drawn turn loses less,
    // at its two ends.
    constexpr double radians_of_noise = 0.5;
    const auto is_arc = [](const Leg& leg) { return leg.turn != 0; };
    std::vector<Leg> smooth;
    for (auto first = legs.begin(); first != legs.end();) {
        const std::span run(
            first, is_arc(*first) ? std::next(first) : std::find_if(first, legs.end(), is_arc));
        const std::vector<Leg> simple = run.size() > 2 ? simplified(run) : std::vector<Leg>{};
        const bool is_noisy =
            !simple.empty() && total_turning(run) > total_turning(simple) + radians_of_noise;
        std::ranges::copy(is_noisy ? simple : run, std::back_inserter(smooth));
        first += std::ssize(run);
    }
    return smooth;
}

}  // namespace terracast::risk
