#include "kernels/stencil/stencil.hpp"

#include <gmock/gmock.h>

#include "tests/automata/ripple.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/thread_communicator.hpp"

namespace terracast::test {
namespace {

using kernels::Ripple;
using kernels::stencil::Stencil;

constexpr Window pond{0, 0, 150, 290};
constexpr Cell probe{70, 140};

/// The fastest is in every tile, so each step is 0.25 s.
double speed_at(Cell cell, Window cells) {
    return cells.contains(cell) ? 1 + (cell.col + 2 * cell.row) % 3 / 2.0 : 0;
}

SparseGrid<double> splash_at(Cell cell) {
    SparseGrid<double> heights;
    heights[cell] = 1;
    return heights;
}

struct Pond {
    Pond(Device device, const std::vector<Cell>& splashes, double duration, Window cells = pond,
         Communicator* communicator = nullptr)
        : stencil({.cells = cells,
                   .read_ground =
                       [cells](Window window) {
                           std::vector<Grid<double>> planes(1);
                           planes[0] = {window.cols, window.rows};
                           for_each_cell(planes[0].view(), window, [&](Cell cell, double& speed) {
                               speed = speed_at(cell, cells);
                           });
                           return planes;
                       },
                   .device = device,
                   .most_bytes = 40'000'000,
                   .partition = kernels::stencil::Partition::of(cells, communicator),
                   .probes = {probe}},
                  std::span<const Ripple>(std::vector(splashes.size(), Ripple{duration}))) {
        std::vector<SparseGrid<double>> heights(splashes.size());
        std::ranges::transform(splashes, heights.begin(), splash_at);
        stencil.start(heights, 0.25);
    }

    std::vector<SparseGrid<double>> heights_at_the_end() {
        stencil.advance(kernels::stencil::forever, progress);
        return stencil.stepped(Ripple::height, progress);
    }

    Stencil<double> stencil;
    Progress progress;
};

/// Steps every cell, with no tiles.
struct PlainPond {
    PlainPond(Cell splash, int steps) {
        heights[splash] = 1;
        Grid<double> rises(pond.cols, pond.rows, 0);
        for (int step = 0; step < steps; ++step) {
            samples.insert(samples.end(), {0.25 * step, heights[probe], rises[probe]});
            for_each_cell(rises.view(), pond, [&](Cell cell, double& rise) {
                const auto from = [&](int cols, int rows) {
                    const Cell other{cell.col + cols, cell.row + rows};
                    return pond.contains(other) ? speed_at(cell, pond) * speed_at(other, pond) *
                                                      (heights[other] - heights[cell])
                                                : 0;
                };
                rise += 0.25 * (from(1, 0) + from(-1, 0) + (from(0, 1) + from(0, -1)));
            });
            for_each_cell(heights.view(), pond, [&](Cell cell, double& height) {
                height += 0.25 * rises[cell];
                crests[cell] = std::max(crests[cell], height);
            });
        }
    }

    Grid<double> heights{pond.cols, pond.rows, 0};
    Grid<double> crests{pond.cols, pond.rows, 0};
    std::vector<double> samples;
};

auto is_near(const Grid<double>& expected) {
    return testing::Pointwise(testing::DoubleNear(1e-13), expected.view().cells());
}

class StencilLayer : public OnEveryBackEnd {};
TERRACAST_ON_EVERY_BACK_END(StencilLayer);

TEST_P(StencilLayer, AgreesWithAPlainLoop) {
    const PlainPond plain({120, 127}, 160);
    Pond tiled(device(), {{120, 127}}, 40);
    EXPECT_THAT(tiled.heights_at_the_end().front().dense(pond).view().cells(),
                is_near(plain.heights));
    EXPECT_THAT(
        tiled.stencil.kept(Ripple::crest, tiled.progress).front().dense(pond).view().cells(),
        is_near(plain.crests));
    EXPECT_THAT(tiled.stencil.take_samples(),
                testing::Pointwise(testing::DoubleNear(1e-13), plain.samples));
    double squares = 0;
    for (const double height : plain.heights.view().cells()) squares += height * height;
    EXPECT_NEAR(tiled.stencil.clocks().front().tally[0], squares, 1e-7);
    EXPECT_EQ(tiled.stencil.clocks().front().step, 160);
}

TEST_P(StencilLayer, RunsOfABatchDoNotMeet) {
    const std::vector<Cell> splashes{{0, 0}, {149, 289}, {64, 128}, {65, 128}};
    const std::vector<SparseGrid<double>> together =
        Pond(device(), splashes, 12).heights_at_the_end();
    for (std::size_t run = 0; run < splashes.size(); ++run) {
        EXPECT_TRUE(together[run] ==
                    Pond(device(), {splashes[run]}, 12).heights_at_the_end().front())
            << run;
    }
}

TEST_P(StencilLayer, MemoryFollowsTheAreaReached) {
    constexpr Window ocean{0, 0, 100'000, 100'000};
    Pond brief(device(), {{50'000, 90'000}}, 10, ocean);
    EXPECT_EQ(brief.heights_at_the_end().front().window_above(-1),
              (Window{49'960, 89'960, 81, 81}));
    EXPECT_LT(brief.stencil.bytes(), 8'000'000);
    Pond endless(device(), {{50'000, 90'000}}, 1000, ocean);
    EXPECT_THROW(endless.heights_at_the_end(), kernels::stencil::OutOfRoom);
}

TEST_P(StencilLayer, RanksAndCheckpointsChangeNoBit) {
    Pond alone(device(), {{120, 127}}, 40);
    const SparseGrid<double> expected = alone.heights_at_the_end().front();
    const std::vector<double> samples = alone.stencil.take_samples();
    kernels::SavedState saved;
    ThreadCommunicator::run(3, [&](Communicator& communicator) {
        Pond shared(communicator.rank() == 1 ? Device{} : device(), {{120, 127}}, 40, pond,
                    &communicator);
        shared.stencil.advance(17, shared.progress);
        kernels::SavedState own;
        shared.stencil.save(own, shared.progress);
        const SparseGrid<double> found = shared.heights_at_the_end().front();
        if (communicator.rank() > 0) return;
        saved = std::move(own);
        EXPECT_TRUE(found == expected);
        EXPECT_EQ(shared.stencil.take_samples(), samples);
    });
    ThreadCommunicator::run(2, [&](Communicator& communicator) {
        Pond resumed(device(), {{120, 127}}, 40, pond, &communicator);
        const kernels::SavedState none;
        resumed.stencil.restore(communicator.rank() == 0 ? saved : none, resumed.progress);
        EXPECT_EQ(resumed.stencil.clocks().front().time, 17);
        EXPECT_TRUE(resumed.heights_at_the_end().front() == expected || communicator.rank() > 0);
    });
}

}  // namespace
}  // namespace terracast::test
