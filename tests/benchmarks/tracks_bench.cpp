// Writes made-up ADS-B tracks for tracks.py, and prints the ends of their runway as JSON.
//
//   tracks_bench write FILE FLIGHTS POINTS
#include <fmt/os.h>

#include <cmath>
#include <numbers>
#include <random>

#include "kernels/risk/location.hpp"
#include "tests/benchmarks/measure.hpp"

namespace terracast::test {
namespace {

using kernels::Vector2;
using std::numbers::pi;

// The ends of runway 06, in metres east and north of its middle, and where that lies.
constexpr std::array ends{Vector2{-920, -595}, Vector2{920, 595}};
constexpr double longitude = 4.4415;
constexpr double latitude = 51.9575;
constexpr Vector2 metres_per_degree{68'743, 111'266};

/// Returns a flight's points away from the runway: straight, a turn by one of five angles, and
/// straight again. Each flight has its own start of the turn, radius and angle.
std::vector<Vector2> outward_points(int end, bool is_landing, int count, std::mt19937& dice) {
    std::normal_distribution<double> normal;
    constexpr double step = 200;
    const Vector2 axis = ends.at(end) - ends.at(1 - end);
    Vector2 heading = 1 / length_of(axis) * axis;
    double flown = is_landing ? 600 + 200 * std::abs(normal(dice)) : -800;
    Vector2 at = ends.at(end) + flown * heading;
    const double straight = (is_landing ? 9000 : 2000) * (1 + 0.15 * normal(dice));
    const double radius = 3000 * (1 + 0.1 * normal(dice));
    const double angle = (static_cast<int>(dice() % 5) - 2) * pi / 4 + 0.05 * normal(dice);
    std::vector<Vector2> points;
    for (int point = 0; point < count; ++point) {
        points.push_back(at + 12 * Vector2{normal(dice), normal(dice)});
        if (flown > straight && flown < straight + radius * std::abs(angle)) {
            heading = turned(heading, std::copysign(step / radius, angle));
        }
        at = at + step * heading;
        flown += step;
    }
    return points;
}

void write_tracks(const Words& words) {
    const int flights = std::stoi(words.at(2));
    const int count = std::stoi(words.at(3));
    constexpr std::array types{"B738", "A320", "E190", "B77W"};
    constexpr int aircraft = 5000;
    std::mt19937 dice(flights);
    auto file = fmt::output_file(words.at(1));
    file.print("time,icao24,lat,lon,baroaltitude,callsign,typecode\n");
    for (int flight = 0; flight < flights; ++flight) {
        const bool is_landing = flight % 2 == 1;
        const auto points = outward_points(flight / 2 % 2, is_landing, count, dice);
        for (int point = 0; point < count; ++point) {
            const int outward = is_landing ? count - 1 - point : point;
            file.print("{},{:06x},{:.5f},{:.5f},{},TST{},{}\n",
                       1'704'067'200 + 60 * flight + 3 * point, 0x480000 + flight % aircraft,
                       latitude + points[outward].y / metres_per_degree.y,
                       longitude + points[outward].x / metres_per_degree.x, 30 + 12 * outward,
                       flight % 997, types.at(flight % aircraft % 7 % types.size()));
        }
    }
    fmt::println(
        R"({{"start": [{}, {}], "end": [{}, {}]}})", longitude + ends[0].x / metres_per_degree.x,
        latitude + ends[0].y / metres_per_degree.y, longitude + ends[1].x / metres_per_degree.x,
        latitude + ends[1].y / metres_per_degree.y);
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::write_tracks);
}
