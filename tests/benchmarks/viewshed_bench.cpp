// The parts of the benchmarks that need the engine. run.py calls it, and it prints JSON.
//
//   viewshed_bench kernel DEM SIDE DEVICE r3|r2 verdicts|heights|source EYE_HEIGHT CELL_SIZE
//   viewshed_bench terrain DEM SIDE OUTPUT
//   viewshed_bench compare OURS THEIRS
//   viewshed_bench differing PART WHOLE
//
// DEM is mirrored outward to SIDE cells square, and may be "level".
#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "engine/io/align.hpp"
#include "engine/io/raster_writer.hpp"
#include "tests/support/real_dem.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

using Words = std::vector<std::string>;

void time_kernel(const Words& words) {
    const int side = std::stoi(words.at(2));
    const Grid<float> ground = words.at(1) == "level"
                                   ? Grid<float>(side, side, 100)
                                   : mirrored_outward(read_dem(words.at(1)).heights, side);
    const Device device = words.at(3) == "cuda" ? Device{0} : Device{};
    kernels::ViewshedJob job = plain_job(ground, {side / 2, side / 2});
    job.algorithm =
        words.at(4) == "r2" ? kernels::ViewshedAlgorithm::r2 : kernels::ViewshedAlgorithm::r3;
    job.eye_height = std::stod(words.at(6));
    job.metric = GroundMetric::north_up(std::stod(words.at(7)));
    job.drop_per_square_metre = standard_drop;

    ViewshedMaps maps{.verdicts = {side, side}};
    if (words.at(5) == "heights") maps.required_height = {side, side};
    if (words.at(5) == "source") maps.source_height = {side, side};

    std::vector<double> seconds;
    for (int repeat = 0; repeat <= (device.card ? 7 : 3); ++repeat) {
        Progress unwatched;
        seconds.push_back(kernels::viewshed(job, maps.views(), device, unwatched));
    }
    seconds.erase(seconds.begin());  // The warm-up.
    std::ranges::sort(seconds);

    const Agreement check = compare_with_reference(job, maps, side * side / 5000 | 1);
    if (!check.holds) throw std::runtime_error(check.holds.message());
    fmt::println(R"({{"seconds": {}, "worst_metres": {}}})", seconds[seconds.size() / 2],
                 check.worst_metres);
}

void write_terrain(const Words& words) {
    const int side = std::stoi(words.at(2));
    const Grid<float> heights = mirrored_outward(read_dem(words.at(1)).heights, side);
    // The middle cell's centre is 500000,3800000, on the zone's meridian.
    const Georeference place{side,
                             side,
                             {500'000 - 15.0 * side, 30, 0, 3'800'000 + 15.0 * side, 0, -30},
                             Crs::parse("EPSG:32611", "crs")};
    Progress unwatched;
    io::RasterWriter(words.at(3), "output", {"COMPRESS=NONE", "TILED=NO"}, 1)
        .write(words.at(3),
               io::PartialRaster::of(heights, -9999, place, place.window(), place.window()), {},
               unwatched, {});
    fmt::println(R"({{"x": 500000, "y": 3800000}})");
}

void compare_seen(const Words& words) {
    const Dem ours = read_dem(words.at(1));
    const Dem theirs = read_dem(words.at(2));
    if (ours.georeference.window() != theirs.georeference.window()) {
        throw std::runtime_error("The two results have different sizes.");
    }
    std::int64_t seen = 0;
    std::int64_t different = 0;
    for (std::size_t i = 0; i < ours.heights.view().size(); ++i) {
        const bool seen_by_us = ours.heights.view().data[i] >= 1;
        seen += seen_by_us ? 1 : 0;
        different += seen_by_us != (theirs.heights.view().data[i] >= 1) ? 1 : 0;
    }
    fmt::println(R"({{"seen": {}, "different": {}}})", seen, different);
}

void count_differing(const Words& words) {
    const Dem part = read_dem(words.at(1));
    Progress unwatched;
    io::HeightReader whole({.path = words.at(2)}, {}, [](const std::string&) {}, unwatched);
    const Grid<float> same = io::read_aligned(whole, part.georeference, part.georeference.window(),
                                              {.value = nodata}, unwatched);
    std::int64_t cells = 0;
    for_each_cell(same.view(), same.view().window(),
                  [&](Cell cell, float value) { cells += value != part.heights[cell] ? 1 : 0; });
    fmt::println(R"({{"cells": {}}})", cells);
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) try {
    const std::vector<std::string> words(arguments + 1, arguments + count);
    if (words.at(0) == "kernel") {
        terracast::test::time_kernel(words);
    } else if (words.at(0) == "terrain") {
        terracast::test::write_terrain(words);
    } else if (words.at(0) == "differing") {
        terracast::test::count_differing(words);
    } else {
        terracast::test::compare_seen(words);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "viewshed_bench: %s\n", error.what());
    return 1;
}
