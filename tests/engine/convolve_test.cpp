#include "engine/tools/filters/convolve.hpp"

#include "tests/support/back_ends.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

using Photograph = OnEveryBackEnd;
TERRACAST_ON_EVERY_BACK_END(Photograph);

TEST_P(Photograph, HasTheSameBytesInTilesAndOnTheCpu) {
    constexpr int side = 900;
    std::vector<std::uint8_t> pixels(std::size_t{3} * side * side);
    Dice dice(1);
    std::ranges::generate(pixels, [&] { return static_cast<std::uint8_t>(dice.below(256)); });
    ConvolveOptions options;
    options.input.raster = {.cells = GridView<const std::uint8_t>{pixels.data(), side, 3 * side},
                            .bands = {"red", "green", "blue"},
                            .strides = Strides{3, std::ptrdiff_t{3} * side, 1},
                            .is_georeferenced = false};
    options.passes = 2;
    options.edge = Edge::wrap;
    options.data_type = FilterDataType::uint8;
    options.output.in_memory = true;
    options.device = "cpu";
    const Summary plain = convolve(options);
    options.device = device().name();
    options.memory_limit = 12;
    const Summary tiled = convolve(options);

    const auto bytes_of = [](const Summary& summary) {
        return std::get<GridView<const std::uint8_t>>(
                   std::get<Raster>(summary.outputs.at("output")).cells)
            .cells();
    };
    EXPECT_GE(tiled.parts.value_or(Summary::Parts{}).all, 4);
    EXPECT_EQ(tiled.device, device().name());
    EXPECT_EQ(bytes_of(plain).size(), pixels.size());
    EXPECT_TRUE(std::ranges::equal(bytes_of(tiled), bytes_of(plain)));
    EXPECT_NEAR(plain.figures.at("mean"), 127.5, 0.2);
}

}  // namespace
}  // namespace terracast::test
