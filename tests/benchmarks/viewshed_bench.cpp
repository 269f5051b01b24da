// The parts of the benchmarks that need the engine. run.py calls it, and it prints JSON.
//
//   viewshed_bench kernel DEM SIDE DEVICE r3|r2 verdicts|heights|source EYE_HEIGHT CELL_SIZE
//                  [geodesic]
//   viewshed_bench terrain DEM SIDE OUTPUT [CREATION_OPTION...]
//   viewshed_bench size DEM
//   viewshed_bench compare OURS THEIRS
//   viewshed_bench differing PART WHOLE
//
// DEM is mirrored outward to SIDE cells square, and may be "level". With "geodesic" it is in
// degrees.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <string>
#include <vector>

#include "engine/geodesy/ground_frame.hpp"
#include "engine/io/raster/align/align.hpp"
#include "engine/io/raster/write/raster_writer.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/support/on_earth.hpp"
#include "tests/support/real_dem.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

/// On 300 cells, to 1 m and 0.1% of the height.
void check_along_geodesics(const ViewshedJob& job, const Georeference& grid,
                           const ViewshedMaps& maps) {
    const reference::Earth earth = earth_under(grid);
    const reference::Heights ground = reference_heights(job.ground);
    const reference::Waypoint eye{job.observer.col + job.offset.cols,
                                  job.observer.row + job.offset.rows};
    for (int index = 0; index < grid.window().size(); index += grid.cols * grid.rows / 300 | 1) {
        const Cell cell{index % grid.cols, index / grid.cols};
        const double margin =
            earth.margin(ground, eye, job.eye_height, {1.0 * cell.col, 1.0 * cell.row});
        const double error =
            maps.required_height.view()
                ? std::abs(maps.required_height[cell] - std::max(margin, 0.0))
                : ((margin <= 0) == (maps.verdicts[cell] == 1) ? 0 : std::abs(margin));
        if (error > 1 + 1e-3 * margin) {
            throw std::runtime_error(fmt::format("A line is off by {} m.", error));
        }
    }
}

void time_kernel(const Words& words) {
    const int side = std::stoi(words.at(2));
    const Grid<float> ground = words.at(1) == "level"
                                   ? Grid<float>(side, side, 100)
                                   : mirrored_outward(read_dem(words.at(1)).heights, side);
    const Device device = device_named(words.at(3));
    ViewshedJob job = plain_job(ground, {side / 2, side / 2});
    job.algorithm =
        words.at(4) == "r2" ? kernels::ViewshedAlgorithm::r2 : kernels::ViewshedAlgorithm::r3;
    job.eye_height = std::stod(words.at(6));
    job.metric = GroundMetric::north_up(std::stod(words.at(7)));
    job.drop_per_square_metre = standard_drop;
    if (job.algorithm == kernels::ViewshedAlgorithm::r3) job.offset = {0.31, -0.17};
    const bool is_bent = words.back() == "geodesic";
    const Georeference grid = grid_in_degrees(side, std::stod(words.at(7)));
    if (is_bent) {
        GroundFrame frame(grid);
        frame.move_to({job.observer, job.offset});
        job.metric = frame.metric();
        job.bend = frame.bend();
        job.drop_per_square_metre = (1 - 1.0 / 7) / (2 * frame.earth_radius());
    }

    ViewshedMaps maps{.verdicts = {side, side}};
    if (words.at(5) == "heights") maps.required_height = {side, side};
    if (words.at(5) == "source") maps.source_height = {side, side};

    const Measured measured = measure(device, [&] {
        Progress unwatched;
        return run_into(job, maps.views(), device, unwatched);
    });

    if (is_bent) {
        check_along_geodesics(job, grid, maps);
        return measured.print("300 cells as the geodesic's");
    }
    const Agreement check = compare_with_reference(job, maps, side * side / 5000 | 1);
    if (!check.holds) throw std::runtime_error(check.holds.message());
    measured.print("5,000 cells as the reference");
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
    const Words plain{"COMPRESS=NONE", "TILED=NO"};
    const Words given(words.begin() + 4, words.end());
    io::RasterWriter(words.at(3), "output", given.empty() ? plain : given, 16)
        .write(words.at(3),
               io::PartialRaster::of(heights, -9999, place, place.window(), place.window()), {},
               unwatched, {});
    fmt::println(R"({{"x": 500000, "y": 3800000}})");
}

void print_size(const Words& words) {
    fmt::println(R"({{"cells": {}}})", read_dem(words.at(1)).heights.view().size());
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
    Progress unwatched;
    const auto open = [&](const std::string& path) {
        return io::HeightReader(
            {.path = path, .z_unit = HeightUnit::metre}, {}, [](const std::string&) {}, unwatched);
    };
    io::HeightReader part = open(words.at(1));
    io::HeightReader whole = open(words.at(2));
    const Georeference& place = part.georeference();
    Grid<float> own(place.cols, place.rows);
    part.read({}, own.view(), unwatched);
    const Grid<float> same =
        io::read_aligned(whole, place, place.window(), {.value = nodata}, unwatched);
    std::int64_t cells = 0;
    for_each_cell(same.view(), same.view().window(), [&](Cell cell, float value) {
        cells += std::bit_cast<int>(value) != std::bit_cast<int>(own[cell]) ? 1 : 0;
    });
    fmt::println(R"({{"cells": {}}})", cells);
}

void run_command(const Words& words) {
    const std::map<std::string, void (*)(const Words&)> commands{{"kernel", time_kernel},
                                                                 {"terrain", write_terrain},
                                                                 {"size", print_size},
                                                                 {"compare", compare_seen},
                                                                 {"differing", count_differing}};
    commands.at(words.at(0))(words);
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::run_command);
}
