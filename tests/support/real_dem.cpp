#include "tests/support/real_dem.hpp"

#include "engine/io/raster/read/height_reader.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {

namespace {

Dem read(const RasterInput& input) {
    Progress unwatched;
    io::HeightReader reader(input, {}, [](const std::string&) {}, unwatched);
    Dem dem{reader.georeference(), {reader.georeference().cols, reader.georeference().rows}};
    reader.read({}, dem.heights.view(), unwatched);
    return dem;
}

}  // namespace

Dem read_dem(const std::string& path) { return read({.path = path}); }

Grid<float> read_values(const std::string& path, int band) {
    return read({.path = path, .band = band, .z_unit = HeightUnit::metre}).heights;
}

Grid<float> mirrored_outward(const Grid<float>& heights, int side) {
    const auto folded = [side](int index, int count) {
        const int period = 2 * count;
        const int place = ((index - side / 2 + count / 2) % period + period) % period;
        return place < count ? place : period - 1 - place;
    };
    return terrain_from(side, side, [&](int col, int row) {
        return heights[{folded(col, heights.cols()), folded(row, heights.rows())}];
    });
}

}  // namespace terracast::test
