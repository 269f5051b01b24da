// Times tracking for run.py, and prints JSON. The last argument saves the input for the peer.
//
//   tracking_bench spheres|rain SERIES SIDE FRAMES label|link DEVICE [CELLS.raw]
//   tracking_bench walkers SQUARE COUNT FRAMES [PLACES.raw]
//
// A series is mirrored in space and time to the size. `label` takes frames that are on the device,
// and leaves their runs there. `link` also makes the objects, and links them, in cells.
#include <tbb/parallel_for.h>

#include <fstream>

#include "engine/io/raster/read/value_reader.hpp"
#include "kernels/core/stopwatch.hpp"
#include "kernels/tracking/objects.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/support/walkers.hpp"

namespace terracast::test {
namespace {

using namespace kernels::tracking;

template <class T>
void save(const std::string& path, std::span<const T> values) {
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(values.data()),
               static_cast<std::streamsize>(values.size_bytes()));
}

void time_walkers(const Words& words) {
    const auto frames =
        walkers_in(std::stod(words.at(1)), std::stoi(words.at(2)), std::stoi(words.at(3)));
    if (words.size() > 4) {
        std::vector<double> places;
        for (const std::vector<Sighting>& frame : frames) {
            for (const Sighting& each : frame) {
                places.insert(places.end(), {each.place.x, each.place.y});
            }
        }
        save<double>(words[4], places);
    }
    double share = 0;
    const Measured measured = measure({}, [&] {
        const Stopwatch stopwatch;
        share = share_found(frames, true);
        return stopwatch.seconds();
    });
    measured.print(fmt::format("{:.3f}% of the true links", 100 * share));
}

Grid<float> mirrored_series(const std::string& path, int side, int frames) {
    const auto mirrored = [](int at, int count) {
        return std::min(at % (2 * count), 2 * count - 1 - at % (2 * count));
    };
    Progress unwatched;
    io::ValueReader reader = io::ValueReader::of_image(
        RasterInput{path}, "series", [](const std::string& /*warning*/) {}, unwatched);
    Grid<float> cells(side, frames * side);
    for (int frame = 0; frame < frames; ++frame) {
        reader.select_band(1 + mirrored(frame, reader.band_count()), unwatched);
        const Grid<double> band = reader.read(reader.georeference().window(), unwatched);
        for_each_cell(
            GridView<float>{cells.view().row(frame * side), side, side}, {0, 0, side, side},
            [&](Cell cell, float& value) {
                value = static_cast<float>(
                    band[{mirrored(cell.col, band.cols()), mirrored(cell.row, band.rows())}]);
            });
    }
    return cells;
}

struct Found {
    int objects = 0;
    int links = 0;
    double seconds = 0;
};

Found find_in(GridView<const float> cells, bool is_rain, bool links, Device device) {
    const Segmentation rule = is_rain ? Segmentation{.threshold = 10}
                                      : Segmentation{.threshold = -3,
                                                     .is_dark = true,
                                                     .smoothing = {{1}, {1}},
                                                     .background = {{5}, {5}}};
    const int side = cells.cols;
    const kernels::Mirror<const float> mirror(device, cells);
    const int batch = side * std::max((device.gpu ? 1 << 26 : 1 << 22) / side / side, 1);
    Progress unwatched;
    const Stopwatch stopwatch;
    RunFinder finder(rule, device);
    Linker linker({.max_distance = is_rain ? 8.0 : 5.0, .max_gap = is_rain ? 1 : 3});
    Found found;
    for (int row = 0, frame = 0; row < cells.rows; row += batch) {
        finder.find({{mirror.view().row(row), side, std::min(batch, cells.rows - row)},
                     {0, side},
                     {0, side},
                     side});
        if (!links) continue;
        std::vector<std::vector<CellRun>> runs = finder.fetch();
        std::vector<std::vector<Sighting>> sightings(runs.size());
        tbb::parallel_for(std::size_t{0}, runs.size(), [&](std::size_t index) {
            for (const Blob& blob :
                 objects_of(std::move(runs[index]), rule, side, 4, [](Cell /*cell*/) {
                     return 1.0;
                 }).objects) {
                sightings[index].push_back({{blob.centroid.cols, blob.centroid.rows}, blob.box});
            }
        });
        for (const std::vector<Sighting>& objects : sightings) {
            for (const Link& link : linker.link(frame, frame, objects, unwatched)) {
                found.links += link.previous >= 0 ? 1 : 0;
            }
            found.objects += static_cast<int>(objects.size());
            ++frame;
        }
    }
    found.seconds = stopwatch.seconds();
    return found;
}

void time_series(const Words& words) {
    const bool is_rain = words.at(0) == "rain";
    const Grid<float> cells =
        mirrored_series(words.at(1), std::stoi(words.at(2)), std::stoi(words.at(3)));
    if (words.size() > 6) save<float>(words[6], cells.view().cells());
    const Device device = device_named(words.at(5));
    const Measured measured = measure(device, [&] {
        return find_in(cells.view(), is_rain, words.at(4) == "link", device).seconds;
    });
    const Found found = find_in(cells.view(), is_rain, true, device);
    if (device.gpu) {
        const Found expected = find_in(cells.view(), is_rain, true, {});
        if (found.objects != expected.objects || found.links != expected.links) {
            throw std::runtime_error("The GPU's objects are not the CPU's.");
        }
    }
    measured.print(fmt::format("{} objects, {} links", found.objects, found.links));
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    using namespace terracast::test;
    return run_benchmark(count, arguments, [](const Words& words) {
        (words.at(0) == "walkers" ? time_walkers : time_series)(words);
    });
}
