#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include <numbers>

#include "tests/reference/risk.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/risk_runs.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

using namespace kernels;

/// Arcs both ways, kinks, a loop that crosses itself, and more pieces than one stretch holds.
Path wandering_path(Dice& dice, double size) {
    Pilot pilot({dice.between(-size, size), dice.between(-size, size)}, dice.between(0, 6));
    pilot.straight(dice.between(0.2, 2) * size).kink(dice.between(-2, 2));
    pilot.arc(dice.between(0.5, 2) * size, dice.between(-6, 6)).kink(dice.between(-0.3, 0.3));
    pilot.arc(dice.between(0.5, 2) * size, dice.between(-3, 3), dice.below(2) * 19);
    return pilot.straight(size).path(dice.between(-size, 0));
}

RiskCase random_case(std::uint32_t seed, double cell_size, Window cells) {
    Dice dice(seed);
    const double size = cell_size * cells.cols / 6;
    RiskCase made{cell_size, cells};
    for (int form = 0; form < 10; ++form) {
        made.densities.push_back(every_form_on(wandering_path(dice, size))[form]);
        made.densities.back().factor = 1 - form / 50.0;
    }
    made.densities.push_back({Sector{{31.3, -7.7}, 5.5, 2.5}, {{}, 1.03, 611.4669}});
    made.densities.push_back({Sector{{-size, 9.1}, 1, 2 * std::numbers::pi}, {{}, 0.807, 655.086}});
    for (const double lethality : {0.13, 0.278, 0.278}) {
        Disc& disc = made.discs.emplace_back(ByTerrain{}, lethality);
        for (double& area : disc.area) area = dice.between(0.05, 14) * cell_size * cell_size;
    }
    for (int row = 0; row < 15; ++row) {
        made.crashes.push_back({row % 12, dice.below(3), dice.below(2), dice.between(1e-4, 1e-2)});
    }
    const Window hit = made.job().crash_cells();
    made.terrain = {hit.cols, hit.rows};
    for (std::uint8_t& kind : made.terrain.view().cells()) kind = dice.below(terrain_classes);
    return made;
}

using RiskAgainstReference = OnEveryBackEnd;
TERRACAST_ON_EVERY_BACK_END(RiskAgainstReference);

TEST_P(RiskAgainstReference, IndividualRiskAgreesNearAndFar) {
    for (std::uint32_t seed = 0; const double cell_size : {25.0, 170.0, 900.0}) {
        RiskCase made = random_case(++seed, cell_size, {-19, -16, 37, 35});
        if (seed == 2) made.working_bytes = 1;  // The smallest blocks.
        const Grid<double> theirs = reference::individual_risk(made.job(), made.crashes);
        EXPECT_GT(std::ranges::max(theirs.view().cells()), 1e-6);
        EXPECT_LT(worst_difference(made.individual(device()).view().cells(), theirs.view().cells()),
                  1e-9)
            << cell_size;
    }
}

TEST_P(RiskAgainstReference, AWideDensityHasNoSpikeWhereItsOriginGrazesACentre) {
    RiskCase made{100, {-3, -25, 8, 10}};
    const Path path{{{{49.999, 0}, {1000, 0}}}};
    made.densities.push_back({path, {{}, 0.7, 1060}, {{Across::Form::laplace, 1, 658, 0.842}}});
    made.discs.push_back({{100, 100, 100, 100}, 0.13});
    made.crashes.push_back({0, 0, 0, 1});
    const Grid<double> ours = made.individual(device());
    const Grid<double> theirs = reference::individual_risk(made.job(), made.crashes);
    EXPECT_LT(worst_difference(ours.view().cells(), theirs.view().cells()), 1e-9);
    EXPECT_LT((ours[{3, 5}]), (ours[{4, 5}]));  // Half of the first lies behind the origin.
}

TEST_P(RiskAgainstReference, SocietalRiskAgreesByDayAndNight) {
    RiskCase made = random_case(7, 200, {-9, -8, 19, 17});
    made.working_bytes = 1;
    Dice dice(8);
    std::array<Grid<double>, 2> people{Grid<double>(19, 17), Grid<double>(19, 17)};
    for (Grid<double>& grid : people) {
        for (double& count : grid.view().cells()) count = std::max(0.0, dice.between(-12, 12));
    }
    const std::array<GridView<const double>, 2> populations{people[0].view(), people[1].view()};
    const std::vector<int> deaths{1, 2, 3, 4, 5, 7, 10, 14, 17, 20, 25, 30, 1000};
    const SocietalJob society{populations, deaths};
    const std::vector<double> theirs = reference::societal_risk(made.job(), made.crashes, society);
    EXPECT_GT(theirs[11], 1e-12);
    EXPECT_LT(worst_difference(made.societal(society, device()).frequencies, theirs), 1e-9);
}

TEST_P(RiskAgainstReference, ManyRoutesTakeSeveralBatches) {
    Dice dice(9);
    RiskCase tracks{2000, {-3, -2, 7, 5}, {}, {{{900, 900, 900, 900}, 0.278}}};
    for (int track = 0; track < 300; ++track) {
        tracks.densities.push_back(every_form_on(wandering_path(dice, 1500))[0]);
        tracks.crashes.push_back({track, 0, 0, 1e-3});
    }
    EXPECT_LT(
        worst_difference(tracks.individual(device()).view().cells(),
                         reference::individual_risk(tracks.job(), tracks.crashes).view().cells()),
        1e-9);
}

TEST_P(RiskAgainstReference, ACellsRiskHasTheSameBitsInAnyExtentAndBandOfRows) {
    RiskCase made = random_case(10, 100, {-20, -16, 40, 32});
    made.terrain = {};
    const Grid<double> part = made.individual(device());
    made.cells = {-23, -27, 50, 60};
    made.working_bytes = 80'000;
    const Grid<double> whole = made.individual(device());
    for (int row = 0; row < part.rows(); ++row) {
        EXPECT_TRUE(std::equal(&part[{0, row}], &part[{0, row}] + 40, &whole[{3, 11 + row}]))
            << row;
    }
}

TEST(RiskOnThreads, GivesTheSameBitsForAnyNumber) {
    const RiskCase made = random_case(11, 100, {-40, -40, 80, 80});
    std::vector<double> shares;
    std::vector<double> shares_alone;
    const Grid<double> together = made.individual({}, &shares);
    const Grid<double> alone =
        tbb::task_arena(1).execute([&] { return made.individual({}, &shares_alone); });
    EXPECT_TRUE(std::ranges::equal(together.view().cells(), alone.view().cells()));
    EXPECT_EQ(shares, shares_alone);
}

}  // namespace
}  // namespace terracast::test
