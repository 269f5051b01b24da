// What must hold on any terrain.
#include <hwy/targets.h>
#include <tbb/task_arena.h>

#include <thread>

#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

using kernels::ViewshedAlgorithm;
using namespace kernels::verdict;

constexpr std::array algorithms{ViewshedAlgorithm::r3, ViewshedAlgorithm::r2};

class ViewshedProperty : public OnEveryBackEnd {
protected:
    ViewshedProperty() {
        punch_voids(ground, 7);
        ground[job.observer] = 1650;
        job.drop_per_square_metre = standard_drop;
    }

    Grid<float> ground = hills(331, 277, 7);
    ViewshedJob job = plain_job(ground, {140, 101});
};
TERRACAST_ON_EVERY_BACK_END(ViewshedProperty);

TEST_P(ViewshedProperty, SwappingObserverAndTargetKeepsTheVerdict) {
    job.eye_height = 35;
    job.target_height = 12;
    const ViewshedMaps forward = run(job, device());
    Dice dice(8);
    int seen_pairs = 0;
    for (int pair = 0; pair < 150; ++pair) {
        const Cell target = dice.cell_in(job.targets);
        if (forward.verdicts[target] == unknown) continue;
        ViewshedJob swapped = job;
        swapped.observer = target;
        swapped.targets = Window::of(job.observer);
        std::swap(swapped.eye_height, swapped.target_height);
        const ViewshedMaps back = run(swapped, device());
        EXPECT_EQ((back.verdicts[{0, 0}]), forward.verdicts[target]);
        EXPECT_EQ((back.required_height[{0, 0}]), forward.source_height[target]);
        seen_pairs += forward.verdicts[target];
    }
    EXPECT_GT(seen_pairs, 10);
}

TEST_P(ViewshedProperty, RaisingEitherEndHidesNothing) {
    for (const auto algorithm : algorithms) {
        job.algorithm = algorithm;
        const ViewshedMaps before = run(job, device(), Wanted::verdicts);
        for (const auto height : {&ViewshedJob::eye_height, &ViewshedJob::target_height}) {
            ViewshedJob raised = job;
            raised.*height += 3;
            const ViewshedMaps after = run(raised, device(), Wanted::verdicts);
            EXPECT_TRUE(std::ranges::equal(before.verdicts.view().cells(),
                                           after.verdicts.view().cells(), std::less_equal{}));
            EXPECT_GT(after.count(seen), before.count(seen));
        }
    }
}

TEST_P(ViewshedProperty, TurningOrMirroringTheGroundDoesTheSameToTheResult) {
    for (const auto algorithm : algorithms) {
        job.algorithm = algorithm;
        const ViewshedMaps plain = run(job, device());
        for (int symmetry = 1; symmetry < 8; ++symmetry) {
            const bool transposed = (symmetry & 4) != 0;
            const auto image = [&](Cell cell) {
                if ((symmetry & 1) != 0) cell.col = ground.cols() - 1 - cell.col;
                if ((symmetry & 2) != 0) cell.row = ground.rows() - 1 - cell.row;
                return transposed ? Cell{cell.row, cell.col} : cell;
            };
            const auto move = [&]<class T>(const Grid<T>& from) {
                Grid<T> to = transposed ? Grid<T>(from.rows(), from.cols())
                                        : Grid<T>(from.cols(), from.rows());
                for (int row = 0; row < from.rows(); ++row) {
                    for (int col = 0; col < from.cols(); ++col) {
                        to[image({col, row})] = from[{col, row}];
                    }
                }
                return to;
            };
            const Grid<float> moved_ground = move(ground);
            ViewshedJob moved = job;
            moved.ground = moved_ground.view();
            moved.targets = moved.ground.window();
            moved.observer = image(job.observer);
            EXPECT_TRUE(same_bits(
                run(moved, device()),
                {move(plain.verdicts), move(plain.required_height), move(plain.source_height)}))
                << "symmetry " << symmetry;
        }
    }
}

TEST_P(ViewshedProperty, AWindowOfTargetsGetsTheValuesOfTheWhole) {
    job.r2_reach = 400;
    for (const auto algorithm : algorithms) {
        job.algorithm = algorithm;
        const ViewshedMaps whole = run(job, device());
        ViewshedJob part = job;
        part.targets = {203, 5, 77, 190};
        const auto cut = [&]<class T>(const Grid<T>& from) {
            Grid<T> to(part.targets.cols, part.targets.rows);
            for (int row = 0; row < to.rows(); ++row) {
                std::copy_n(&from[{part.targets.col, part.targets.row + row}], to.cols(),
                            &to[{0, row}]);
            }
            return to;
        };
        EXPECT_TRUE(same_bits(run(part, device()), {cut(whole.verdicts), cut(whole.required_height),
                                                    cut(whole.source_height)}));
    }
}

TEST_P(ViewshedProperty, OneCpuThreadGivesTheSameBits) {
    for (const int trial : {0, 1, 2, 3}) {
        job.algorithm = trial == 0 ? ViewshedAlgorithm::r2 : ViewshedAlgorithm::r3;
        if (trial == 2) job.offset = {0.123, -0.456};
        if (trial == 3) job.bend = far_north;
        const ViewshedMaps here = run(job, device());
        // With FMA, that holds across back ends too.
        if (GetParam().fuses_multiply_add) hwy::SetSupportedTargetsForTest(0);
        EXPECT_TRUE(
            same_bits(here, tbb::task_arena(1).execute([&] { return run(job, Device{}); })));
        hwy::SetSupportedTargetsForTest(GetParam().instruction_set);
    }
}

TEST_P(ViewshedProperty, ProgressComesOnTheCallingThreadAndCanCancelMidway) {
    const Grid<float> level(3001, 2001, 0);  // More than one launch of R3 on a GPU.
    Grid<std::uint8_t> verdicts(level.cols(), level.rows());
    const std::thread::id caller = std::this_thread::get_id();
    const auto until_something_is_done = [&](double share) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        return share == 0;
    };
    for (const auto algorithm : algorithms) {
        ViewshedJob long_job = plain_job(level, {0, 0});
        long_job.algorithm = algorithm;
        Progress progress(until_something_is_done, std::chrono::milliseconds(0));
        EXPECT_THROW(run_into(long_job, {verdicts.view()}, device(), progress), Cancelled);
    }
    EXPECT_TRUE(compare_with_reference(job, run(job, device()), 101).holds);
}

}  // namespace
}  // namespace terracast::test
