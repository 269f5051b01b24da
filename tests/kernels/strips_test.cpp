#include "kernels/automaton/strips.hpp"

#include "tests/automata/examples.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/flow_runs.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/thread_communicator.hpp"

namespace terracast::test {
namespace {

using namespace kernels;

/// Takes a grid's rows to the device, for a model.
using Place = std::function<GridView<const double>(const Grid<double>&)>;

struct Ending {
    std::vector<std::vector<std::byte>> substates;
    std::optional<int> rest;
    Window woken;
    SavedState state;

    bool is_like(const Ending& other) const {
        return substates == other.substates && rest == other.rest && woken == other.woken;
    }
};

template <class Model>
struct Trial {
    Window grid;
    std::function<Model(const Place&)> model;
    Device device;

    Ending run(int ranks, int steps, const SavedState& from = {}) const {
        Ending ending;
        ThreadCommunicator::run(ranks, [&](Communicator& communicator) {
            Progress progress;
            const auto assignment = StripAssignment::of<Model>(grid, &communicator);
            if (!communicator.narrow_to(assignment.layout.count(), progress)) return;
            Strips<Model> strips(assignment, device);
            std::vector<Mirror<const double>> inputs;
            strips.start(
                model([&](const Grid<double>& input) {
                    return inputs.emplace_back(device, strips.held_rows(input.view())).view();
                }),
                progress);
            const SavedState none;
            strips.restore(communicator.rank() == 0 ? from : none, progress);
            strips.advance_to(steps, progress);
            Ending own{{}, strips.rest(), strips.woken_cells(progress), strips.save(progress)};
            for (int substate = 0; substate < kernels::lasting_substates<Model>; ++substate) {
                const Grid<double> values = strips.values(substate, grid, progress);
                const auto bytes = std::as_bytes(values.view().cells());
                own.substates.emplace_back(bytes.begin(), bytes.end());
            }
            if (communicator.rank() == 0) ending = std::move(own);
        });
        return ending;
    }

    /// Gives the ending in one piece.
    Ending expect_same_however_split(int steps) const {
        Ending whole = run(1, steps);
        for (const int ranks : {2, 3, 7}) {
            EXPECT_TRUE(run(ranks, steps).is_like(whole)) << ranks;
        }
        for (const int pause : {1, steps / 4, steps / 4 + 1, steps}) {
            EXPECT_TRUE(run(2, steps, run(3, pause).state).is_like(whole)) << pause;
            EXPECT_TRUE(run(1, steps, run(1, pause).state).is_like(whole)) << pause;
        }
        return whole;
    }
};

using InStrips = OnEveryBackEnd;
TERRACAST_ON_EVERY_BACK_END(InStrips);

TEST_P(InStrips, LifeInASoup) {
    Dice dice(3);
    Grid<double> soup(53, 70, 0);
    for_each_cell(soup.view(), soup.view().window(), [&](Cell cell, double& alive) {
        alive = cell.col < 20 && cell.row < 38 && dice.below(3) == 0 ? 1 : 0;
    });
    const Trial<Life> life{soup.view().window(),
                           [&](const Place& place) { return Life{place(soup)}; }, device()};
    EXPECT_GT(life.expect_same_however_split(200).woken.end_row(), 50);
}

TEST_P(InStrips, HeatWithARadiusThatAllowsOnlyTwo) {
    Grid<double> plate(61, 47, 0);
    plate[{3, 2}] = 1;
    const Trial<Heat<9>> heat{plate.view().window(),
                              [&](const Place& place) { return Heat<9>{place(plate), 0.125}; },
                              device()};
    EXPECT_EQ(StripLayout(heat.grid, 9, 7).count(), 2);
    EXPECT_EQ(heat.expect_same_however_split(12).woken, heat.grid);
}

TEST_P(InStrips, AFlowThatCrossesThemAndComesToRest) {
    Slide slide(40, 131);
    for_each_cell(slide.surface.view(), slide.surface.view().window(),
                  [&](Cell cell, double& height) {
                      height = 4.0 * std::max(0, 90 - cell.row) + 0.3 * std::abs(cell.col - 20);
                      if (Window{17, 5, 6, 8}.contains(cell)) slide.source[cell] = 4;
                  });
    const FlowRule rule{.adherence = 0.05, .least_drop = 1};
    const Trial<Sciddica> flow{slide.surface.view().window(),
                               [&](const Place& place) {
                                   return Sciddica{{place(slide.surface), place(slide.source)},
                                                   rule};
                               },
                               device()};
    const Ending ending = flow.expect_same_however_split(900);
    EXPECT_GT(ending.woken.end_row(), 88);
    ASSERT_TRUE(ending.rest);
    EXPECT_EQ(ending.rest, reference::flow(slide.ground(), rule, 900).rest);
}

}  // namespace
}  // namespace terracast::test
