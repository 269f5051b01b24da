#include "tests/reference/waves.hpp"

#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "tests/support/back_ends.hpp"
#include "tests/support/wave_runs.hpp"

namespace terracast::test {
namespace {

namespace waves = kernels::waves;

constexpr double pitch = 8;
constexpr Cell blast{20, 45};

/// Hills, pores, a crack, soft soil and a pond, with plain rock on the right.
waves::Medium quarry(float q = 0) {
    return medium_of(170, 70, 2, [q](Cell cell) -> waves::Material {
        const auto [col, row] = cell;
        const bool is_pore = col < 60 && row < 35 && (7 * col + 13 * row * row) % 23 == 0;
        if (row < 10 + 7 * std::sin(col / 6.0) || is_pore || (col == 40 && row > 50)) return {};
        if (std::hypot(col - 70, row - 25) < 12) return {700, 300, 1700, q};
        if (std::hypot(col - 65, row - 55) < 7) return {1480, 0, 1000};
        return {2000, 1100, 2400};
    });
}

class ElasticWaves : public OnEveryBackEnd {};

TEST_P(ElasticWaves, AgreeWithTheReferenceWhichKeepsItsEnergy) {
    waves::Medium medium = quarry();
    medium.is_free.fill(true);
    const waves::Scheme scheme = scheme_for(medium, pitch);
    const waves::Survey survey = survey_of(pitch, 900);
    const waves::Shot shot{{waves::Transducers(medium, scheme)
                                .moment({blast.col + 0.5, blast.row + 0.5}, 1e6, 1e6, 0)}};
    Grid<float> speeds;
    Progress unwatched;
    fire(scheme, survey, {&shot, 1},
         {{survey.steps}, [&](int /*frame*/, Grid<float> found) { speeds = std::move(found); }},
         device(), unwatched);

    reference::Body body(170, 70, 2, [&](int col, int row) {
        const waves::Material own = medium.cells[{col, row}];
        return reference::Body::Material{own.vp, own.vs, own.density};
    });
    const double dt = scheme.timing.dt;
    double fired = 0;
    for (int step = 0; step < survey.steps; ++step) {
        const double phase = std::pow(std::numbers::pi * (pitch * (step + 0.5) * dt - 1.5), 2);
        body.step(dt, blast.col, blast.row, 1e6 * (1 - 2 * phase) * std::exp(-phase));
        if (step == 760) fired = body.energy(dt);
    }
    EXPECT_NEAR(body.energy(dt), fired, 1e-9 * fired);
    const double greatest = std::ranges::max(speeds.view().cells());
    ASSERT_GT(greatest, 0);
    for_each_cell(speeds.view(), medium.window(), [&](Cell cell, float speed) {
        ASSERT_NEAR(
            speed,
            std::hypot(body.velocity(0, cell.col, cell.row), body.velocity(1, cell.col, cell.row)),
            1e-4 * greatest);
    });
}

TEST_P(ElasticWaves, AClosedBodyRingsOnFor30000Steps) {
    waves::Medium medium = medium_of(40, 24, 2, [whole = quarry()](Cell cell) {
        return whole.cells[{cell.col + 30, cell.row + 8}];
    });
    medium.is_free.fill(true);
    const waves::Scheme scheme = scheme_for(medium, pitch);
    const waves::Shot shot{{waves::Transducers(medium, scheme).moment({35, 20}, 1, 1, 0)}};
    waves::Frames frames;
    for (int step = 1000; step <= 31'000; step += 30) frames.steps.push_back(step);
    std::array<double, 2> kinetic{};
    frames.take = [&](int frame, const Grid<float>& speeds) {
        for_each_cell(speeds.view(), medium.window(), [&](Cell cell, double speed) {
            kinetic.at(frame / 501) += medium.cells[cell].density * speed * speed;
        });
    };
    Progress unwatched;
    fire(scheme, survey_of(pitch, 31'000), {&shot, 1}, frames, device(), unwatched);
    EXPECT_NEAR(kinetic[1] / kinetic[0], 1, 0.02);
}

std::vector<std::uint32_t> bits_of(const waves::Outcome& outcome) {
    std::vector<std::uint32_t> bits;
    for (const Grid<float>* const grid :
         {&outcome.peak_speed, &outcome.beam, &outcome.arrival, &outcome.records.traces}) {
        for (const float value : grid->view().cells()) {
            bits.push_back(std::bit_cast<std::uint32_t>(value));
        }
    }
    return bits;
}

TEST_P(ElasticWaves, ABatchHasTheBitsOfSingleShotsOnOneThread) {
    if (!GetParam().fuses_multiply_add) GTEST_SKIP() << "It rounds twice.";
    for (const bool has_everything : {false, true}) {
        const waves::Medium medium = quarry(has_everything ? 15 : 0);
        const waves::Scheme scheme = scheme_for(medium, 2 * pitch, true);
        const waves::Transducers transducers(medium, scheme);
        waves::Survey survey = survey_of(2 * pitch, 300);
        survey.wants_beam = has_everything;
        survey.arrival_threshold = has_everything ? 0.1 : 0;
        survey.recording = {.traces = {transducers.receiver({90.2, 30}, waves::Quantity::vz),
                                       transducers.receiver({5, 60.7}, waves::Quantity::pressure)},
                            .steps_per_sample = 3,
                            .samples = 100};
        const std::vector<waves::Shot> shots{{{transducers.force({160.3, 60.1}, 1, 2)},
                                              {transducers.force({160.9, 60.1}, 3, 0), 0.01}},
                                             {{transducers.plane_wave(true, 1)}},
                                             {{transducers.moment({0.2, 69.5}, 1, -1, 3)}}};
        Progress unwatched;
        const waves::Frames pauses{{7, 100}, [](int /*frame*/, const Grid<float>& /*speeds*/) {}};
        const std::vector<waves::Outcome> batch =
            fire(scheme, survey, shots, pauses, device(), unwatched);
        for (std::size_t shot = 0; shot < shots.size(); ++shot) {
            const auto alone = tbb::task_arena(1).execute(
                [&] { return fire(scheme, survey, {&shots[shot], 1}, {}, {}, unwatched); });
            EXPECT_GT(std::ranges::max(alone.front().records.traces.view().cells()), 0);
            EXPECT_TRUE(bits_of(batch[shot]) == bits_of(alone.front())) << shot;
        }
    }
}

TEST_P(ElasticWaves, TilesThatWakeLateMissNothing) {
    const waves::Medium medium =
        medium_of(500, 40, 2, [](Cell /*cell*/) { return waves::Material{2000, 1100, 2400}; });
    const waves::Scheme scheme = scheme_for(medium, 40);
    const waves::Transducers transducers(medium, scheme);
    const waves::Emitter hammer{transducers.force({10, 20}, 1, 0)};
    const waves::Emitter never{transducers.force({499, 0}, 1, 0), 1e3};
    Progress unwatched;
    const auto outcomes =
        fire(scheme, survey_of(40, 1000), std::vector<waves::Shot>{{hammer}, {hammer, never}}, {},
             device(), unwatched);
    const float far_end = outcomes[1].peak_speed[{480, 20}];
    EXPECT_GT(far_end, 0);
    EXPECT_NEAR((outcomes[0].peak_speed[{480, 20}]), far_end, 1e-5 * far_end);
}

TEST_P(ElasticWaves, TooLongAStepIsAFault) {
    const waves::Medium medium = quarry();
    Progress unwatched;
    const waves::Scheme scheme(medium, medium.speeds(), {1.3 * waves::longest_step(2, 2000), pitch},
                               unwatched);
    const waves::Shot shot{{waves::Transducers(medium, scheme).force({120, 50}, 0, 1)}};
    EXPECT_THROW(fire(scheme, survey_of(pitch, 500), {&shot, 1}, {}, device(), unwatched),
                 waves::Unstable);
}

TERRACAST_ON_EVERY_BACK_END(ElasticWaves);

TEST(WaveWavefront, AnyHeightAndThreadsGiveTheBitsOfSingleSteps) {
    Progress unwatched;
    const waves::Survey survey = survey_of(60, 130);
    waves::Frames every_step{{}, [](int /*frame*/, const Grid<float>& /*speeds*/) {}};
    for (int step = 1; step < survey.steps; ++step) every_step.steps.push_back(step);
    for (int rows = 5; rows < 400; rows += 3 + rows / 5) {
        const waves::Medium medium = medium_of(
            206, rows, 2, [](Cell /*cell*/) { return waves::Material{2000, 1100, 2400}; });
        const waves::Scheme scheme = scheme_for(medium, 60);
        const waves::Shot shot{{waves::Transducers(medium, scheme).force({100, rows / 2.0}, 1, 1)}};
        const auto expected =
            bits_of(fire(scheme, survey, {&shot, 1}, every_step, {}, unwatched).front());
        for (const int threads : {1, 2, 3, 5}) {
            const auto found = tbb::task_arena(threads).execute(
                [&] { return fire(scheme, survey, {&shot, 1}, {}, {}, unwatched); });
            EXPECT_TRUE(bits_of(found.front()) == expected) << rows << " rows, " << threads;
        }
    }
}

TEST(WaveScheme, LevelLayersShareTheirTiles) {
    const auto bytes_for = [](int cols) {
        const auto layers = [](Cell cell) {
            return waves::Material{2000.0F + static_cast<float>(cell.row), 1100, 2400};
        };
        return scheme_for(medium_of(cols, 40, 2, layers), pitch).ground.values().size_bytes();
    };
    EXPECT_EQ(bytes_for(100), bytes_for(100 + 50 * kernels::leapfrog::tile_cols));
}

TEST(Wavelets, ATableOfARickerHasItsBand) {
    const auto ricker = waves::Wavelet::of(waves::Wavelet::Shape::ricker, 25);
    std::vector<double> times(1000);
    for (double index = 0; double& time : times) time = 0.001 * index++;
    std::vector<double> values(times.size());
    std::ranges::transform(times, values.begin(),
                           [&](double time) { return -4 * ricker.at(time); });
    const auto table = waves::Wavelet::of(times, values);
    EXPECT_NEAR(table.peak, 4, 1e-9);
    EXPECT_NEAR(table.frequency, 25 * 1.064, 0.2);
    EXPECT_NEAR(table.highest_frequency, ricker.highest_frequency, 1);
}

}  // namespace
}  // namespace terracast::test
