#include "engine/execution/executors/tiles.hpp"

#include "engine/tools/solar/irradiation.hpp"
#include "engine/tools/visibility/cumulative_viewshed.hpp"
#include "engine/tools/visibility/viewshed.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

FootprintOf with_halo(int halo) {
    return [halo](Window tile) {
        const Window reach = tile.grown(halo);
        return Footprint{reach, 4 * static_cast<std::size_t>(reach.size() + tile.size())};
    };
}

TEST(Tiles, AreWholeRowsUnlessTheHaloIsWide) {
    const Window results{5, 7, 40'000, 40'000};
    const Tiling rows = tiles_within({1'000'000'000}, results, with_halo(12));
    EXPECT_EQ(rows[0], (Window{5, 7, 40'000, 256}));
    const Tiling squares = tiles_within({1'000'000'000}, results, with_halo(2000));
    EXPECT_LE(std::max(squares.cols, squares.rows), 2 * std::min(squares.cols, squares.rows));
}

TEST(Tiles, FitTheHostAndTheGpuAndStackUpToBlocks) {
    Dice dice(1);
    for (int trial = 0; trial < 200; ++trial) {
        const Window results{0, 0, 1 + dice.below(30'000), 1 + dice.below(30'000)};
        const FootprintOf footprint = with_halo(dice.below(300));
        const MemoryBudget room{static_cast<std::size_t>(dice.between(7e6, 9e8)),
                                static_cast<std::size_t>(dice.between(4e6, 9e8))};
        const Tiling tiles = tiles_within(room, results, footprint);
        ASSERT_TRUE(room.holds(footprint(tiles[0])));
        ASSERT_EQ(tiles.cols % block_side + tiles.rows % block_side, 0);

        const Tiling thin = thinned(tiles, 64);
        ASSERT_TRUE(thin.size() >= 64 || thin.rows == 4);
        ASSERT_TRUE(thin.rows % block_side == 0 || block_side % thin.rows == 0);
    }
}

class TiledRun : public OnEveryBackEnd {};
TERRACAST_ON_EVERY_BACK_END(TiledRun);

/// Runs the tool on hills in one piece, and then under the limit.
template <class Options, class Tool>
void expect_same_bits(Tool tool, Options options, RasterOutput Options::* compared,
                      const std::string& key, int limit, Device device) {
    const Grid<float> ground = hills(1300, 1300, 1);
    options.input.raster = {.cells = ground.view(),
                            .transform = {500'000, 30, 0, 6'700'000, 0, -30},
                            .crs = "EPSG:32633"};
    options.device = device.name();
    options.output.in_memory = true;
    (options.*compared).in_memory = true;
    const Summary plain = tool(options, {});
    options.memory_limit = limit;
    const Summary tiled = tool(options, {});

    const auto bytes_of = [&](const Summary& summary) {
        return std::as_bytes(
            std::get<GridView<const float>>(std::get<Raster>(summary.outputs.at(key)).cells)
                .cells());
    };
    EXPECT_FALSE(plain.parts);
    EXPECT_GE(tiled.parts.value_or(Summary::Parts{}).all, 4);
    EXPECT_EQ(tiled.device, device.name());
    EXPECT_TRUE(std::ranges::equal(bytes_of(tiled), bytes_of(plain)));
}

TEST_P(TiledRun, OfSunlight) {
    IrradiationOptions options;
    options.start = Time::parse("2024-12-21T09:00Z");
    options.end = Time::parse("2024-12-21T13:00Z");
    options.directions = 4;
    options.max_distance = 1500;
    expect_same_bits<IrradiationOptions>(irradiation, options, &IrradiationOptions::output,
                                         "output", 24, device());
}

TEST_P(TiledRun, OfAViewshedBySectors) {
    ViewshedOptions options;
    options.observer = Point{{519'000, 6'681'000}};
    options.observer_height = 100;
    for (const auto algorithm : {ViewshedAlgorithm::r3, ViewshedAlgorithm::r2}) {
        options.algorithm = algorithm;
        expect_same_bits(viewshed, options, &ViewshedOptions::required_height, "required_height",
                         15, device());
    }
}

TEST_P(TiledRun, OfManyObservers) {
    CumulativeViewshedOptions options;
    for (int index = 0; index < 20; ++index) {
        options.observers.points.push_back(
            {{501'000.0 + 1500 * index, 6'699'000.0 - 1100 * index}});
    }
    options.max_distance = 3000;
    for (const auto algorithm : {ViewshedAlgorithm::r3, ViewshedAlgorithm::r2}) {
        options.algorithm = algorithm;
        expect_same_bits(cumulative_viewshed, options, &CumulativeViewshedOptions::required_height,
                         "required_height", 28, device());
    }
}

}  // namespace
}  // namespace terracast::test
