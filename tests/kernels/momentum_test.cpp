// tests/python/test_momentum_closed_forms.py has the exact solutions that the tool can be given.
#include "tests/reference/momentum.hpp"

#include <gmock/gmock.h>

#include "tests/support/avalanche_runs.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

using kernels::gravity;
using kernels::Momentum;
using kernels::MomentumFlows;
using kernels::MomentumSetting;

constexpr float cell_width = 4;
constexpr float cell_height = 5;

/// A winding gully that ends on level ground.
Grid<float> gully() {
    Grid<float> bed(70, 50);
    for_each_cell(bed.view(), bed.view().window(), [](Cell cell, float& height) {
        height =
            static_cast<float>(2000 + 0.015 * std::pow(std::max(55 - cell.col, 0), 2) +
                               0.02 * std::pow(cell.row - 25 + 4 * std::sin(cell.col / 9.0), 2));
    });
    return bed;
}

SparseGrid<float> slab(Window cells, float depth) {
    return SparseGrid<float>::of(Grid<float>(cells.cols, cells.rows, depth).view(), cells);
}

MomentumSetting with_cover(MomentumSetting setting, float depth) {
    setting.read_bed = [read = setting.read_bed, depth](Window window) {
        kernels::BedCells cells = read(window);
        cells.erodible = {window.cols, window.rows, depth};
        return cells;
    };
    return setting;
}

class MomentumFlow : public OnEveryBackEnd {
protected:
    Progress progress_;
};
TERRACAST_ON_EVERY_BACK_END(MomentumFlow);

TEST_P(MomentumFlow, AgreesWithTheReference) {
    const Grid<float> bed = gully();
    const SparseGrid<float> release = slab({2, 14, 9, 16}, 2);
    const Grid<float> start = release.dense(bed.view().window());
    for (reference::Avalanche given : {reference::Avalanche{.mu = 0.2, .xi = 1000},
                                       {.mu = 0.2, .xi = 1000, .is_granular = true},
                                       {.mu = 0.3, .entrainment_rate = 0.01, .cover = 0.3},
                                       {.manning = 0.04, .is_steep = false}}) {
        given.bed = {
            bed.cols(), bed.rows(), {bed.view().cells().begin(), bed.view().cells().end()}};
        given.depth.assign(start.view().cells().begin(), start.view().cells().end());
        given.width = cell_width;
        given.height = cell_height;
        MomentumSetting setting = with_cover(setting_on(bed, cell_width, cell_height, device()),
                                             static_cast<float>(given.cover));
        setting.is_steep = given.is_steep;
        const Momentum model{
            {.mu = static_cast<float>(given.mu),
             .drag = static_cast<float>(gravity * (1 / given.xi + given.manning * given.manning)),
             .is_manning = given.manning > 0,
             .has_open_edges = false,
             .is_granular = given.is_granular,
             .entrainment_rate = static_cast<float>(given.entrainment_rate)},
            25,
            0};
        MomentumFlows flows(setting, {model}, {&release, 1});
        flows.stencil().advance(kernels::stencil::forever, progress_);
        const Grid<float> found =
            flows.stencil().stepped(Momentum::depth, progress_).front().dense(bed.view().window());
        double error = 0;
        double total = 0;
        for (const float* depth = found.view().data;
             const double expected : reference::depths_after(given, 25)) {
            error += std::abs(*depth++ - expected);
            total += expected;
        }
        EXPECT_LT(error / total, 1e-3) << given.mu;
    }
}

TEST_P(MomentumFlow, ALevelSheetThickensAsItTakesUpItsCover) {
    const Grid<float> bed(400, 3, 1500);
    const SparseGrid<float> sheet = slab(bed.view().window(), 1);
    MomentumFlows flows(with_cover(setting_on(bed, 5, 5, device()), 100),
                        {{{.entrainment_rate = 0.01F}, 30, 0}}, {&sheet, 1});
    kernels::SavedState moving;
    flows.stencil().save(moving, progress_);
    moving.lists.at("plane_1") = slab(bed.view().window(), 5).packed();
    flows.stencil().restore(moving, progress_);
    flows.stencil().advance(kernels::stencil::forever, progress_);
    EXPECT_NEAR(flows.stencil().stepped(Momentum::depth, progress_).front().at({300, 1}),
                std::sqrt(1 + 2 * 0.01 * 5 * 30), 0.002);
}

/// A channel between two barriers at 27 degrees to the rows, with a sheet on its way down.
TEST_P(MomentumFlow, ASheetBetweenObliqueWallsHasItsNormalSpeed) {
    const std::array<kernels::WallSegment, 2> walls{
        {{{0, 5.2}, {200, 105.2}}, {{0, 15.7}, {200, 115.7}}}};
    const auto across = [](Cell cell) { return cell.row + 0.5 - (cell.col + 0.5) / 2; };
    const auto is_wall = [&](Cell cell) {
        return std::abs(across(cell) - 5.2) < 0.75 || std::abs(across(cell) - 15.7) < 0.75;
    };
    const auto is_inside = [&](Cell cell) {
        return !is_wall(cell) && across(cell) > 5.2 && across(cell) < 15.7;
    };
    constexpr double slope = 0.05;
    Grid<float> bed(200, 120);
    SparseGrid<float> sheet;
    for_each_cell(bed.view(), bed.view().window(), [&](Cell cell, float& height) {
        height = static_cast<float>(100 - slope * 2 * (2 * cell.col + cell.row) / std::sqrt(5) +
                                    (is_wall(cell) ? 4 : 0));
        if (is_inside(cell)) sheet[cell] = 0.5F;
    });
    MomentumSetting setting = setting_on(bed, 2, 2, device());
    setting.is_steep = false;
    setting.barriers = walls;
    setting.read_bed = [&, read = setting.read_bed](Window window) {
        kernels::BedCells cells = read(window);
        cells.raised = {window.cols, window.rows};
        for_each_cell(cells.raised.view(), window,
                      [&](Cell cell, float& raised) { raised = is_wall(cell) ? 4 : 0; });
        return cells;
    };
    MomentumFlows flows(setting, {{{.drag = gravity * 0.04F * 0.04F, .is_manning = true}, 25, 0}},
                        {&sheet, 1});
    flows.stencil().advance(kernels::stencil::forever, progress_);
    const auto plane = [&](int which) {
        return flows.stencil().stepped(which, progress_).front().dense(bed.view().window());
    };
    const std::array found{plane(Momentum::depth), plane(Momentum::u), plane(Momentum::v)};
    const double normal = std::pow(0.5, 2.0 / 3) * std::sqrt(slope) / 0.04;
    for (Cell cell{120, 0}; cell.col < 140; ++cell.col) {
        for (cell.row = 0; cell.row < 120; ++cell.row) {
            if (!is_inside(cell)) continue;
            EXPECT_NEAR(found[0][cell], 0.5, 0.015);
            EXPECT_NEAR(found[1][cell] / normal, 2 / std::sqrt(5), 0.02);
            EXPECT_NEAR(found[2][cell] / normal, 1 / std::sqrt(5), 0.02);
        }
    }
}

TEST_P(MomentumFlow, AFaultHasItsPlace) {
    const Grid<float> bed = gully();
    SparseGrid<float> release;
    release[{40, 20}] = 1e9;
    MomentumFlows flows(setting_on(bed, cell_width, cell_height, device()), {{}}, {&release, 1});
    flows.stencil().advance(kernels::stencil::forever, progress_);
    EXPECT_TRUE(
        Window::of({40, 20}).grown(1).contains(flows.stencil().fault_of(0).value_or(Cell{})));
}

TEST_P(MomentumFlow, ABatchOnRoughGroundHasTheBitsOfSingleRunsOnTheCpu) {
    if (!GetParam().fuses_multiply_add) GTEST_SKIP() << "It rounds twice.";
    Grid<float> bed = gully();
    Dice dice(3);
    for (float& height : bed.view().cells()) {
        height += dice.below(60) == 0
                      ? nodata
                      : static_cast<float>(dice.below(30) == 0 ? dice.below(40) - 20 : 0);
    }
    SparseGrid<float> release = slab({2, 14, 9, 16}, 3);
    release.for_each([&](Cell cell, float& depth) { depth = std::isnan(bed[cell]) ? 0 : depth; });
    const std::vector<Momentum> models{
        {{.mu = 0.15F, .drag = 0.005F, .entrainment_rate = 0.01F}, 40},
        {{.mu = 0.5F, .is_centrifugal = false}, 40},
        {{.drag = 0.012F, .is_manning = true, .has_open_edges = false}, 30}};
    const auto run_on = [&](Device on, const std::vector<Momentum>& some) {
        MomentumFlows flows(with_cover(setting_on(bed, cell_width, cell_height, on), 0.2F), some,
                            std::vector(some.size(), release));
        flows.stencil().advance(kernels::stencil::forever, progress_);
        return std::tuple(flows.stencil().stepped(Momentum::depth, progress_),
                          flows.stencil().kept(Momentum::peak_speed, progress_),
                          flows.stencil().clocks());
    };
    const auto [depths, speeds, clocks] = run_on(device(), models);
    for (std::size_t run = 0; run < models.size(); ++run) {
        const auto [depth, speed, clock] = run_on({}, {models[run]});
        EXPECT_GT(clocks[run].ending, 0);
        EXPECT_TRUE(depths[run] == depth.front() && speeds[run] == speed.front()) << run;
        EXPECT_EQ(clocks[run].tally, clock.front().tally);
    }
}

}  // namespace
}  // namespace terracast::test
