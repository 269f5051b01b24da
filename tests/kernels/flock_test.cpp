// Flocks are chaotic, so single steps are compared with the reference, and long flights by
// statistics.
#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include <numeric>

#include "kernels/flock/collision.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/flock_runs.hpp"

namespace terracast::test {
namespace {

using flock::Bird;
using flock::Simulation;

/// Cells of 30 m, with slopes that are steeper than a bird can climb.
Grid<float> ridges() {
    Grid<float> heights(150, 110);
    for_each_cell(heights.view(), heights.view().window(), [](Cell cell, float& height) {
        height =
            static_cast<float>(900 + 220 * std::sin(cell.col / 9.0) * std::cos(cell.row / 13.0) +
                               30 * std::sin((cell.col + 2 * cell.row) / 5.0));
    });
    return heights;
}

/// Two species, two kinds of predator, wind and a goal.
Aviary mixed_flocks(double wander) {
    Aviary aviary(30, ridges());
    aviary.world.wind = {2, -3, 0};
    aviary.world.aim = flock::Aim::goal;
    aviary.goal = {flock::in_units(3500), flock::in_units(2500)};
    const Vector3<double> corner{1900, 1500, 40};
    aviary.release({.wander = wander, .count = 150}, corner, {60, 60, 30});
    aviary.release({.speed = 12,
                    .height = 50,
                    .height_spread = 30,
                    .view = 200,
                    .vertical_view = 100,
                    .wander = wander,
                    .neighbours = 0,
                    .count = 70},
                   corner, {90, 50, 30});
    aviary.release({.speed = 15,
                    .max_turn = 20,
                    .sight = 120,
                    .wander = wander,
                    .is_predator = true,
                    .count = 5},
                   corner, {150, 150, 30});
    aviary.release({.sight = 60, .view = 360, .wander = wander, .is_predator = true, .count = 1},
                   corner, {50, 50, 30});
    return aviary;
}

class Flock : public OnEveryBackEnd {
protected:
    Progress progress_;
};
TERRACAST_ON_EVERY_BACK_END(Flock);

TEST_P(Flock, StepsInABoxAgreeWithAllPairs) {
    for (const int neighbours : {7, 1, 8, 20, 0}) {
        Aviary aviary(1.2);
        aviary.release({.wander = 0, .neighbours = neighbours, .count = 200}, {}, {120, 120, 120});
        Simulation simulation(aviary.world, aviary.flight, device());
        for (const int steps : {0, 3, 150}) {
            simulation.run(steps, progress_);
            EXPECT_EQ(aviary.unlike_the_reference(simulation), 0)
                << neighbours << " after " << steps;
        }
    }
}

TEST_P(Flock, StepsOfSeveralSpeciesOverRidgesAgreeWithAllPairs) {
    const Aviary aviary = mixed_flocks(0);
    Simulation simulation(aviary.world, aviary.flight, device());
    for (const int steps : {0, 1, 10, 40, 100, 200}) {
        simulation.run(steps, progress_);
        EXPECT_EQ(aviary.unlike_the_reference(simulation), 0) << steps;
    }
}

TEST_P(Flock, BirdsOnALatticeBreakTiesByNumber) {
    Aviary aviary(10);
    aviary.release({.view = 360, .wander = 0, .neighbours = 3, .count = 125}, {}, {});
    for (int bird = 0; flock::Start& start : aviary.flight.starts) {
        const int mixed = 37 * bird++ % 125;
        start.place = flock::in_units(3) *
                      flock::Place{100 + mixed % 5, 100 + mixed / 5 % 5, 100 + mixed / 25};
    }
    Simulation simulation(aviary.world, aviary.flight, device());
    EXPECT_EQ(aviary.unlike_the_reference(simulation), 0);
}

TEST_P(Flock, OneSeedGivesTheBitsOfOneThreadOnTheCpu) {
    Aviary aviary = mixed_flocks(0.5);
    std::vector<flock::Start>& starts = aviary.flight.starts;
    const std::vector<flock::Start> member = starts;
    for (int more = 0; more < 3; ++more) starts.insert(starts.end(), member.begin(), member.end());
    starts[3].trail = 0;
    aviary.flight.recording = {true, true, 30, 70, 10, 1, 10, 31};
    aviary.world.rotors = {
        {{flock::in_units(1960), flock::in_units(1530), flock::in_units(900)}, 300}};
    aviary.world.avoidance = 0.5;
    Simulation own(aviary.world, aviary.flight, device());
    own.run(300, progress_);
    Simulation plain(aviary.world, aviary.flight, {});
    tbb::task_arena(1).execute([&] {
        for (int part = 0; part < 6; ++part) plain.run(50, progress_);
    });
    const std::vector<Bird> birds = own.birds();
    EXPECT_TRUE(std::ranges::equal(birds, plain.birds(), are_same));
    EXPECT_NE(birds[0].place, birds[member.size()].place);
    const flock::Records records = own.records();
    const flock::Records expected = plain.records();
    EXPECT_EQ(records.density, expected.density);
    EXPECT_EQ(records.rotor_density, expected.rotor_density);
    EXPECT_EQ(records.transits, expected.transits);
    EXPECT_GT(std::reduce(records.transits.begin(), records.transits.end()), 0);
    EXPECT_EQ(records.tally.flown, expected.tally.flown);
    EXPECT_EQ(std::reduce(records.density.begin(), records.density.end()),
              std::reduce(records.tally.flown.begin(), records.tally.flown.end()));
    EXPECT_EQ(records.trails.back().place, birds[3].place);
}

TEST_P(Flock, NoBirdIsUnderTheGroundEvenAtACliff) {
    Grid<float> heights(200, 60, 0);
    for_each_cell(heights.view(), heights.view().window(),
                  [](Cell cell, float& height) { height = cell.col > 30 ? 900 : 0; });
    Aviary aviary(5, std::move(heights));
    aviary.world.aim = flock::Aim::heading;
    aviary.world.wind = {15, 0, 0};
    aviary.release({.height = 10, .count = 50}, {20, 130, 5}, {30, 30, 10});
    Simulation simulation(aviary.world, aviary.flight, device());
    for (int step = 0; step < 150; ++step) {
        simulation.run(1, progress_);
        for (const Bird& bird : simulation.birds()) {
            const auto [x, y, z] = metres_of(bird.place);
            ASSERT_GT(z - aviary.ground_at(x, y).value_or(0), 1.99);
        }
    }
    EXPECT_GT(simulation.records().tally.lifts, 50);
}

TEST_P(Flock, AStraightFrontCrossesADiscByItsArea) {
    constexpr double yaw = 0.7;
    constexpr double radius = 60;
    Aviary aviary(20, Grid<float>(25, 10, 0));
    aviary.world.aim = flock::Aim::heading;
    aviary.world.upwind = {static_cast<float>(std::cos(yaw)), static_cast<float>(std::sin(yaw)), 0};
    aviary.world.rotors = {
        {{flock::in_units(250), flock::in_units(100), flock::in_units(100)}, radius}};
    aviary.flight.time_step = 0.4;
    aviary.flight.recording.has_density = true;
    constexpr int side = 100;
    aviary.release(
        {.speed = 20, .height_spread = 1, .sight = 0.1, .wander = 0, .count = side * side}, {}, {});
    for (int bird = 0; flock::Start& start : aviary.flight.starts) {
        const int layer = bird / side;
        start.height = 20.8F + 1.6F * static_cast<float>(layer);
        start.place = {flock::in_units(100), flock::in_units(20.8 + 1.6 * (bird++ % side)),
                       flock::in_units(start.height)};
    }
    Simulation simulation(aviary.world, aviary.flight, device());
    simulation.run(1000, progress_);
    const flock::Records records = simulation.records();
    const double expected =
        side * side * std::numbers::pi * radius * radius * std::cos(yaw) / (160 * 160);
    EXPECT_EQ(records.transits[0], 0);
    EXPECT_NEAR(static_cast<double>(records.transits[1]), expected, 0.005 * expected);
    EXPECT_EQ(records.tally.left, side * side);
    double metres_in_column = 0;
    for (int row = 0; row < 10; ++row) {
        metres_in_column +=
            static_cast<double>(records.density[25 * row + 17]) / flock::lengths_per_metre;
    }
    EXPECT_NEAR(metres_in_column, 20.0 * side * side, 5);
}

struct Order {
    double cosine = 0;   ///< Between mates
    double nearest = 0;  ///< In metres
};

/// The means from 60 to 120 s.
Order order_of(double time_step, double alignment) {
    Aviary aviary(100, Grid<float>(50, 50, 0));
    aviary.flight.time_step = time_step;
    aviary.release({.alignment = alignment, .count = 200}, {2500, 2500, 75}, {30, 30, 10});
    Simulation simulation(aviary.world, aviary.flight, {});
    Progress progress;
    constexpr int samples = 12;
    Order order;
    for (int sample = 0; sample < samples; ++sample) {
        simulation.run(static_cast<int>(std::lround((sample == 0 ? 65 : 5) / time_step)), progress);
        const std::vector<Bird> birds = simulation.birds();
        for (const Bird& own : birds) {
            const auto distance = [&](const Bird& other) {
                const Vector3<double> offset = metres_of(other.place - own.place);
                return std::sqrt(dot(offset, offset));
            };
            std::array<Bird, 8> nearest{};
            std::ranges::partial_sort_copy(birds, nearest, {}, distance, distance);
            order.nearest += distance(nearest[1]) / (200 * samples);
            for (const Bird& mate : std::span(nearest).subspan(1)) {
                order.cosine += dot(own.direction, mate.direction) / (7.0 * 200 * samples);
            }
        }
    }
    return order;
}

TEST(FlockOrder, MatesAlignAndKeepTheirDistanceAtAnyTimeStep) {
    for (const double time_step : {0.1, 0.05}) {
        const Order order = order_of(time_step, 0.5);
        EXPECT_NEAR(order.cosine, 0.99, 0.01);
        EXPECT_NEAR(order.nearest, 2.9, 0.15);
    }
    // Without alignment some birds lose the flock, and the mean then ranges from 4 to 12 m by the
    // seed.
    EXPECT_GT(order_of(0.1, 0).nearest, 4);
}

TEST(FlockNoise, IsNormal) {
    constexpr int count = 200'000;
    std::array<double, 5> moments{};
    for (int bird = 0; bird < count; ++bird) {
        const double value = flock::Draws(1, bird / 400, bird % 400).normal();
        for (int power = 1; power <= 4; ++power) {
            moments.at(power) += std::pow(value, power) / count;
        }
    }
    EXPECT_NEAR(moments[1], 0, 0.01);
    EXPECT_NEAR(moments[2], 1, 0.01);
    EXPECT_NEAR(moments[4], 3 - 1.2 / 8, 0.06);  // That of a sum of eight uniform numbers
}

TEST(Collision, BandsGannet) {
    const flock::Blades blades{57.5, 9.9, 3, 4.21, 15};
    const flock::Body gannet{14.9, 0.94, 1.72, true};
    const double upwind = collision_chance(blades, gannet, true);
    const double downwind = collision_chance(blades, gannet, false);
    EXPECT_NEAR((upwind + downwind) / 2, 0.0759263489, 1e-10);
    EXPECT_GT(upwind, downwind);
}

}  // namespace
}  // namespace terracast::test
