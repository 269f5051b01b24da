#include <gmock/gmock.h>

#include <numbers>
#include <numeric>

#include "kernels/risk/binomial.hpp"
#include "kernels/risk/rings.hpp"
#include "tests/reference/crash_location.hpp"
#include "tests/reference/risk.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/risk_runs.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

using namespace kernels;
using std::numbers::pi;
using testing::DoubleNear;
using testing::Each;

constexpr Along helicopter_landing{Along::Form::weibull, 0.8070, 655.0860};

double sum_of(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

Disc disc_of(double area, double lethality = 0.278) {
    return {{area, area, area, area}, lethality};
}

RiskCase once_each(std::vector<Density> densities, double cell_size, int cells_about) {
    RiskCase made{cell_size, Window{}.grown(cells_about), std::move(densities), {disc_of(5810)}};
    for (int density = 0; density < std::ssize(made.densities); ++density) {
        made.crashes.push_back({density, 0, 0, 1e-3});
    }
    return made;
}

TEST(DiscOverlap, MatchesTheWorkedPercentages) {
    const std::vector<Cell> cells{{0, 0}, {1, 0}, {1, 1}, {2, 0}, {2, 1}};
    for (const auto overlap : {kernels::disc_overlap, reference::disc_overlap}) {
        const auto percentages = [&](double radius) {
            std::vector<double> shares(cells.size());
            std::ranges::transform(cells, shares.begin(), [&](Cell cell) {
                return 100 * overlap(radius, cell, 100) / (pi * radius * radius);
            });
            return shares;
        };
        EXPECT_THAT(percentages(86.1),
                    testing::Pointwise(DoubleNear(0.005), {42.94, 13.30, 0.96, 0.0, 0.0}));
        EXPECT_THAT(percentages(178.4),
                    testing::Pointwise(DoubleNear(0.005), {10.00, 10.00, 8.78, 2.60, 0.56}));
    }
}

TEST(DiscOverlap, RingsHoldTheWholeOfAnyDisc) {
    Dice dice(1);
    for (int trial = 0; trial < 200; ++trial) {
        const double area = dice.between(10, 50'000);
        const Rings rings(50'000, dice.between(5, 200));
        const std::vector<double> overlaps = rings.overlaps(area);
        double sum = 0;
        for (const Tap tap : rings.taps()) {
            sum += tap.ring < std::ssize(overlaps) ? overlaps[tap.ring] : 0;
        }
        EXPECT_NEAR(sum / area, 1, 1e-13);
    }
}

double tail(int people, int deaths) {
    std::vector<double> tails(people + 1);
    binomial_tails(deaths, 0.278, tails);
    return tails.back();
}

TEST(BinomialTails, MatchKnownValues) {
    EXPECT_NEAR(tail(100, 40), 5.616264e-3, 5e-10);
    EXPECT_NEAR(tail(100, 41), 3.032770e-3, 5e-10);
    EXPECT_NEAR(reference::chance_of_deaths(100, 0.278, 40), 5.616264e-3, 5e-10);
    EXPECT_EQ(tail(39, 40), 0);
    for (const int deaths : {1, 1000, 1390, 1500, 2000}) {
        EXPECT_NEAR(tail(5000, deaths) / reference::chance_of_deaths(5000, 0.278, deaths), 1,
                    1e-11);
        EXPECT_NEAR(tail(static_cast<int>(people_for_certainty(deaths, 0.278)), deaths), 1, 1e-12);
    }
}

TEST(ReferenceCrashLocation, GivesTheHelicoptersWorkedValue) {
    const reference::CrashLocation pad({Sector{{}, 0, 2 * pi}, helicopter_landing}, 25);
    EXPECT_NEAR(pad.at({60, -80}), 2.2628e-6, 5e-11);
}

using Risk = OnEveryBackEnd;
TERRACAST_ON_EVERY_BACK_END(Risk);

TEST_P(Risk, EachDensityIntegratesToOneOnAStraightPath) {
    std::vector<double> shares;
    once_each(every_form_on(Pilot({3, 4}, 0.6).straight(1000).path()), 100, 300)
        .individual(device(), &shares);
    EXPECT_THAT(shares, Each(DoubleNear(1, 0.01)));
}

TEST_P(Risk, EachRouteDensityIntegratesToOneOnACurvedPath) {
    const Path path =
        Pilot({3, 4}, 0.6).straight(800).arc(2000, 2).straight(1500).arc(3000, -1).path();
    RiskCase curved = once_each(every_form_on(path), 100, 300);
    std::vector<double> shares;
    curved.crashes.resize(4);
    curved.individual(device(), &shares);
    EXPECT_THAT(std::span(shares).first(4), Each(DoubleNear(1, 0.01)));
}

TEST_P(Risk, EachSectorIntegratesToOneWhereverItsPadLies) {
    std::vector<Density> sectors;
    for (const Vector2 pad :
         {Vector2{0, 0}, Vector2{25, 25}, Vector2{2.5, 2.5}, Vector2{7.1, 3.3}}) {
        sectors.push_back({Sector{pad, 0, 2 * pi}, helicopter_landing});
        sectors.push_back({Sector{pad, 0.3, 1}, helicopter_landing});
        sectors.push_back({Sector{pad, 2, 0.3}, helicopter_landing});
    }
    std::vector<double> shares;
    once_each(sectors, 50, 200).individual(device(), &shares);
    EXPECT_THAT(shares, Each(DoubleNear(1, 0.01)));
}

TEST_P(Risk, VerticesOnAStraightLineChangeNothingEvenWhereSubCellsLieAbreastOfThem) {
    const auto along_diagonal = [&](const std::vector<double>& stops) {
        Path path;
        for (double last = 0; const double stop : stops) {
            path.legs.push_back({{last, last}, {stop, stop}});
            last = stop;
        }
        return once_each({every_form_on(path)[1]}, 25, 60).individual(device());
    };
    EXPECT_LT(worst_difference(along_diagonal({30, 100, 170, 500, 510, 1130}).view().cells(),
                               along_diagonal({1000}).view().cells()),
              1e-10);
}

TEST_P(Risk, ACellOnAnArcsCentreIsTheMeanOfItsNeighbours) {
    const Path path = Pilot({50, -1250}, 0).arc(1200, 5).path();  // About the centre of cell 0, 0.
    RiskCase turn = once_each({every_form_on(path)[4]}, 100, 3);
    turn.discs = {disc_of(100)};
    const Grid<double> risk = turn.individual(device());
    double around = -risk[{3, 3}];
    for (int row = 2; row <= 4; ++row) around += sum_of(std::span(&risk[{2, row}], 3));
    EXPECT_GT(around, 0);
    EXPECT_NEAR((risk[{3, 3}] / (around / 8)), 1, 1e-12);
}

TEST_P(Risk, ExpectedDeathsAreRiskTimesPeopleAndTheSumOfTheCurve) {
    RiskCase town = once_each(every_form_on(Pilot({-300, 4}, 0.2).straight(500).path()), 50, 12);
    town.discs.push_back(disc_of(145, 0.13));
    town.crashes[2].disc = 1;
    Dice dice(2);
    Grid<double> people(24, 24);
    for (double& count : people.view().cells()) count = dice.between(0, 12);
    const Grid<double> risk = town.individual(device());
    const double expected =
        std::inner_product(&risk[{}], &risk[{}] + risk.view().size(), &people[{}], 0.0);

    std::vector<int> every_size(35);
    std::iota(every_size.begin(), every_size.end(), 1);
    const std::array<GridView<const double>, 1> populations{people.view()};
    Grid<double> map(24, 24);
    const SocietalRisk found = town.societal({populations, every_size, map.view()}, device());
    EXPECT_NEAR(found.expected_deaths / expected, 1, 1e-12);
    EXPECT_NEAR(sum_of(found.frequencies) / expected, 1, 1e-12);
    EXPECT_NEAR(sum_of(map.view().cells()) / expected, 1, 1e-12);

    town.societal({populations, every_size, map.view(), 11}, device());
    EXPECT_NEAR(sum_of(map.view().cells()) / found.frequencies[11], 1, 1e-12);
}

TEST_P(Risk, FiveThousandPeopleUnderOneDiscGiveTheBinomialsTail) {
    RiskCase stadium =
        once_each({every_form_on(Pilot({-900, -50}, 0).straight(99).path())[0]}, 100, 1);
    stadium.discs = {disc_of(5000)};  // Half a cell, and within it.
    Grid<double> people(2, 2, 0);
    people[{1, 1}] = 10'000;
    const std::array<GridView<const double>, 1> populations{people.view()};
    const std::vector<int> deaths{1, 1000, 1390, 1500};
    const std::vector<double> found = stadium.societal({populations, deaths}, device()).frequencies;
    ASSERT_GT(found[0], 0);
    for (int group = 1; group < 4; ++group) {
        EXPECT_NEAR(
            found[group] / found[0] / reference::chance_of_deaths(5000, 0.278, deaths[group]), 1,
            1e-10);
    }
}

}  // namespace
}  // namespace terracast::test
