#include "kernels/visibility/r2/sector.hpp"

#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

using namespace kernels;

Window window_in(Window grid, int most, Dice& dice) {
    const Cell corner = dice.cell_in(grid);
    return overlap({corner.col, corner.row, 1 + dice.below(most), 1 + dice.below(most)}, grid);
}

Grid<float> packed(GridView<const float> grid, const GroundSector& sector) {
    if (!grid) return {};
    const Window box = sector.box();
    Grid<float> cells = sector.allocate();
    for (int row = 0; row < box.rows; ++row) {
        for (int col = sector.cols_of(row).first; col < sector.cols_of(row).end; ++col) {
            cells[{col, row}] = grid[{box.col + col, box.row + row}];
        }
    }
    return cells;
}

TEST(GroundSector, TakesLittleOfItsBoxOnADiagonal) {
    const GroundSector sector({0, 0}, {19'744, 19'744, 256, 256}, {0, 0, 20'000, 20'000});
    EXPECT_LT(sector.allocate().view().window().size(), sector.box().size() / 35);
}

TEST(GroundSector, StaysWithinWhatThePlanAllows) {
    Dice dice(1);
    for (int trial = 0; trial < 1500; ++trial) {
        const Window ground{dice.below(9), dice.below(9), 1 + dice.below(700), 1 + dice.below(700)};
        const Cell observer = dice.cell_in(ground);
        const Window targets = window_in(ground, trial % 2 == 0 ? 6 : 300, dice);
        ASSERT_LE(GroundSector(observer, targets, ground).allocate().view().window().size(),
                  GroundSector::most_stored(observer, targets, ground).size())
            << trial;
    }
}

using Sectors = OnEveryBackEnd;
TERRACAST_ON_EVERY_BACK_END(Sectors);

TEST_P(Sectors, GiveTheBitsOfTheWholeGround) {
    Grid<float> hilly = hills(700, 610, 1);
    punch_voids(hilly, 2);
    const Grid<float> level = towers(700, 610, 3);
    Dice dice(4);
    const Grid<float> woods = terrain_from(700, 610, [&](int col, int row) {
        return hilly[{col, row}] + (dice.below(50) == 0 ? 25.0F : 0);
    });
    for (int trial = 0; trial < 90; ++trial) {
        const Grid<float>& ground = trial % 3 == 0 ? level : hilly;
        const Window all = ground.view().window();
        ViewshedJob job = plain_job(ground, dice.cell_in(all));
        if (std::isnan(ground[job.observer])) continue;
        job.targets = window_in(all, 70, dice);
        job.eye_height = 60;
        job.r2_reach = 700;
        job.algorithm = trial % 2 == 0 ? ViewshedAlgorithm::r3 : ViewshedAlgorithm::r2;
        if (trial % 3 == 1) job.screening = woods.view();
        if (trial % 4 == 0) job.offset = {dice.between(-0.5, 0.5), dice.between(-0.5, 0.5)};
        if (trial % 8 < 3) job.bend = far_north;

        const GroundSector sector(job.observer, job.targets, all,
                                  job.bend.bulge_within({700, 610}));
        const Grid<float> heights = packed(job.ground, sector);
        const Grid<float> screening = packed(job.screening, sector);
        Progress progress;
        const DeviceDem dem(heights.view(), screening.view(), true, device(), progress, &sector);
        Viewpoint local = on_its_ground(job);
        local.observer = sector.box().local(job.observer);
        local.targets = sector.box().local(job.targets);
        const auto [col, row, cols, rows] = job.targets;
        ViewshedMaps maps{{cols, rows, 7}, {cols, rows, -1}, {cols, rows, -1}};
        viewshed(dem, local, job.algorithm, maps.views(), progress);
        ASSERT_TRUE(same_bits(maps, run(job, device()))) << trial;
    }
}

}  // namespace
}  // namespace terracast::test
