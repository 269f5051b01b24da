#include "engine/parts/tiles.hpp"

#include "engine/solar/irradiation.hpp"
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

TEST(Tiles, FitTheHostAndTheCardAndStackUpToBlocks) {
    Dice dice(1);
    for (int trial = 0; trial < 200; ++trial) {
        const Window results{0, 0, 1 + dice.below(30'000), 1 + dice.below(30'000)};
        const FootprintOf footprint = with_halo(dice.below(300));
        const Room room{static_cast<std::size_t>(dice.between(7e6, 9e8)),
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

TEST_P(TiledRun, GivesThePlainRunsBits) {
    const Grid<float> ground = hills(600, 520, 1);
    IrradiationOptions options;
    options.input.raster = {.cells = ground.view(),
                            .transform = {500'000, 30, 0, 6'700'000, 0, -30},
                            .crs = "EPSG:32633"};
    options.start = Time::parse("2024-12-21T08:00Z");
    options.end = Time::parse("2024-12-21T14:00Z");
    options.directions = 4;
    options.max_distance = 1500;
    options.device = device().name();
    options.output.in_memory = true;
    const Summary plain = irradiation(options);
    options.memory_limit = 4;
    const Summary tiled = irradiation(options);

    const auto cells_of = [](const Summary& summary) {
        return std::get<GridView<const float>>(std::get<Raster>(summary.outputs.at("output")).cells)
            .cells();
    };
    EXPECT_GE(tiled.parts.value_or(Summary::Parts{}).all, 6);
    EXPECT_EQ(tiled.device, device().name());
    EXPECT_TRUE(std::ranges::equal(cells_of(tiled), cells_of(plain)));
}

}  // namespace
}  // namespace terracast::test
