// Every back end against the reference, on seeded terrain of awkward sizes.
#include <cmath>

#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

using kernels::ViewshedAlgorithm;

class AgainstReference : public OnEveryBackEnd {
protected:
    static void expect_agreement(ViewshedJob job, int stride = 1) {
        for (const auto algorithm : {ViewshedAlgorithm::r3, ViewshedAlgorithm::r2}) {
            SCOPED_TRACE(algorithm == ViewshedAlgorithm::r3 ? "R3" : "R2");
            job.algorithm = algorithm;
            if (algorithm == ViewshedAlgorithm::r2) job.offset = {};
            const std::vector runs = on_each_instruction_set([&] {
                ViewshedMaps maps = run(job, device());
                EXPECT_TRUE(
                    std::ranges::equal(run(job, device(), Wanted::verdicts).verdicts.view().cells(),
                                       maps.verdicts.view().cells()))
                    << "stopping at the first blocker changed a verdict";
                return maps;
            });
            EXPECT_TRUE(compare_with_reference(job, runs, stride).holds);
        }
    }

    static Cell valid_cell(const Grid<float>& ground, Dice& dice) {
        Cell cell = dice.cell_in(ground.view().window());
        while (std::isnan(ground[cell])) cell = dice.cell_in(ground.view().window());
        return cell;
    }
};
TERRACAST_ON_EVERY_DEVICE(AgainstReference);

TEST_P(AgainstReference, HillsOfAwkwardSizes) {
    Dice dice(1);
    for (const Cell size :
         {Cell{1, 77}, {77, 1}, {2, 2}, {7, 9}, {33, 65}, {129, 63}, {257, 131}}) {
        const Grid<float> ground = hills(size.col, size.row, size.col);
        for (const Cell observer :
             {Cell{0, 0}, Cell{size.col - 1, size.row - 1}, valid_cell(ground, dice)}) {
            ViewshedJob job = plain_job(ground, observer);
            job.drop_per_square_metre = standard_drop;
            expect_agreement(job);
            job.offset = {dice.between(-0.5, 0.5), dice.between(-0.5, 0.5)};
            expect_agreement(job);
        }
    }
}

TEST_P(AgainstReference, SkippingMissesNoLoneTower) {
    const Grid<float> ground = towers(1100, 1050, 2);
    for (const Cell observer : {Cell{3, 2}, {1098, 1047}, {530, 519}}) {
        ViewshedJob job = plain_job(ground, observer);
        job.eye_height = 40;
        if (observer.col == 3) job.offset = {-0.45, 0.4};
        expect_agreement(job, 41);
    }
}

TEST_P(AgainstReference, LinesOfFiftyThousandCells) {
    const Grid<float> ground = hills(50'001, 5, 3);
    ViewshedJob job = plain_job(ground, {0, 1});
    job.metric = GroundMetric::north_up(2);
    job.drop_per_square_metre = standard_drop;
    job.targets = {49'900, 0, 101, 5};
    expect_agreement(job);
}

TEST_P(AgainstReference, ADiagonalWhoseProductsOverflowAFloat) {
    const Grid<float> ground = towers(6007, 5801, 4);
    ViewshedJob job = plain_job(ground, {0, 0});
    job.targets = {5770, 5780, 61, 21};
    job.eye_height = 400;
    expect_agreement(job);
}

TEST_P(AgainstReference, AnEyeInOrbitOverAStrip) {
    const Grid<float> ground = hills(4001, 9, 5);
    ViewshedJob job = plain_job(ground, {0, 4});
    job.metric = GroundMetric::north_up(1000);
    job.eye_height = 1e6;
    job.drop_per_square_metre = standard_drop;
    const std::vector runs = on_each_instruction_set([&] { return run(job, device()); });
    EXPECT_TRUE(compare_with_reference(job, runs, 7).holds);
    EXPECT_GT(runs.front().count(kernels::verdict::hidden), 0);
}

TEST_P(AgainstReference, ScreeningThatIsLowerThanTheSlopesRise) {
    Dice dice(5);
    const Grid<float> ground =
        terrain_from(90, 70, [](int col, int row) { return 9 * col - 6 * row; });
    const Grid<float> hedges = terrain_from(90, 70, [&](int col, int row) {
        return ground[{col, row}] + (dice.below(4) == 0 ? dice.between(1, 5) : 0);
    });
    ViewshedJob job = plain_job(ground, {31, 40});
    job.eye_height = 40;
    job.offset = {0.3, -0.2};
    job.screening = hedges.view();
    expect_agreement(job);
}

TEST_P(AgainstReference, EverySettingAtRandom) {
    for (std::uint32_t seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const auto sometimes = [&] { return dice.below(3) == 0; };
        const Cell size{20 + dice.below(130), 20 + dice.below(130)};
        Grid<float> ground = hills(size.col, size.row, seed);
        if (dice.below(2) == 0) punch_voids(ground, seed);
        const Grid<float> woods = terrain_from(size.col, size.row, [&](int col, int row) {
            return ground[{col, row}] + (dice.below(30) == 0 ? dice.between(0, 25) : 0);
        });

        ViewshedJob job = plain_job(ground, valid_cell(ground, dice));
        job.eye_height = std::pow(10, dice.between(-1, 3));
        job.drop_per_square_metre = standard_drop * dice.between(0, 50);
        job.metric = {{dice.between(20, 40), dice.between(-15, 15)},
                      {dice.between(-15, 15), dice.between(20, 40) * (sometimes() ? 1 : -1)}};
        job.r2_reach = dice.below(400);
        if (sometimes()) job.target_height = dice.between(0, 80);
        if (sometimes()) job.screening = woods.view();
        if (sometimes()) job.limits.min_distance = dice.between(0, 500);
        if (sometimes()) job.limits.max_distance = dice.between(500, 3000);
        if (sometimes()) job.limits.azimuth_start = dice.between(0, 360);
        if (sometimes()) job.limits.azimuth_end = dice.between(0, 360);
        if (sometimes()) job.limits.min_pitch = dice.between(-20, 0);
        if (sometimes()) job.limits.max_pitch = dice.between(0, 10);
        if (sometimes()) {
            job.targets = enclosing(Window::of(dice.cell_in(job.targets)),
                                    Window::of(dice.cell_in(job.targets)));
        }
        if (!sometimes()) job.offset = {dice.between(-0.5, 0.5), dice.between(-0.5, 0.5)};
        expect_agreement(job);
    }
}

}  // namespace
}  // namespace terracast::test
