// Times flocks for run.py, and prints JSON.
//
//   flock_bench box|dense|hills BIRDS STEPS DEVICE
//
// `box` is the thesis's cube, which grows with the birds from 1,000 m for 327,680. `dense` is one
// flock with a bird in each 40 cubic metres, and `hills` the same over ridges, with its density.
#include <fmt/format.h>

#include "kernels/core/stopwatch.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/support/flock_runs.hpp"

namespace terracast::test {
namespace {

Grid<float> ridges() {
    Grid<float> heights(1000, 1000);
    for_each_cell(heights.view(), heights.view().window(), [](Cell cell, float& height) {
        height = static_cast<float>(220 * std::sin(cell.col / 19.0) * std::cos(cell.row / 23.0));
    });
    return heights;
}

Aviary aviary_for(const std::string& kind, int birds, double wander) {
    const double side = 1000 * std::cbrt(birds / 327'680.0);
    Aviary aviary =
        kind == "hills" ? Aviary(30, ridges()) : Aviary(kind == "box" ? side / 100 : 200);
    const flock::Species species{.wander = wander, .count = birds};
    if (kind == "box") {
        aviary.release(species, {}, {side, side, side});
        return aviary;
    }
    aviary.world.aim = flock::Aim::heading;
    aviary.flight.recording.has_density = kind == "hills";
    const double edge = kind == "hills" ? std::sqrt(4.0 * birds) : std::cbrt(40.0 * birds);
    aviary.release(species, {1000, 10'000, kind == "hills" ? 75.0 : 10'000},
                   {edge, edge, kind == "hills" ? 10 : edge});
    return aviary;
}

void time_flight(const Words& words) {
    const int birds = std::stoi(words.at(1));
    const int steps = std::stoi(words.at(2));
    const Device device = device_named(words.at(3));
    Progress unwatched;
    const Aviary aviary = aviary_for(words.at(0), birds, 0.5);
    const Measured measured = measure(device, [&] {
        const Stopwatch stopwatch;
        flock::Simulation simulation(aviary.world, aviary.flight, device);
        simulation.run(steps, unwatched);
        return stopwatch.seconds();
    });
    constexpr int few = 1000;
    const Aviary small = aviary_for(words.at(0), few, 0);
    flock::Simulation checked(small.world, small.flight, device);
    checked.run(20, unwatched);
    if (small.unlike_the_reference(checked) > 0) {
        throw std::runtime_error("A step is not the reference's.");
    }
    measured.print(fmt::format("{:.3g} ns a bird and step; a step of {} is the reference's",
                               1e9 * measured.seconds / birds / steps, few));
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::time_flight);
}
