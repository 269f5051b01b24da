#include "engine/io/raster/read/value_reader.hpp"

#include <gtest/gtest.h>

namespace terracast::test {
namespace {

TEST(ValueReader, CountsOnlyTheCellsUnderAGrid) {
    Progress unwatched;
    const auto reader_of = [&](const Grid<float>& cells, GeoTransform transform) {
        const Raster raster{.cells = cells.view(), .transform = transform, .crs = "EPSG:28992"};
        return io::ValueReader({.raster = raster}, "people", [](const std::string&) {}, unwatched);
    };
    const Grid<float> country(100, 100, 1);
    const Grid<float> town(3, 2, 1);
    const io::ValueReader people = reader_of(country, {100'000, 10, 0, 450'000, 0, -10});
    const auto cells_under_town_at = [&](double x) {
        return people.cells_under(reader_of(town, {x, 50, 0, 449'900, 0, -50}).georeference());
    };
    EXPECT_EQ(cells_under_town_at(100'100), 15 * 10);
    EXPECT_EQ(cells_under_town_at(100'950), 5 * 10);
    EXPECT_EQ(cells_under_town_at(102'000), 0);
}

}  // namespace
}  // namespace terracast::test
