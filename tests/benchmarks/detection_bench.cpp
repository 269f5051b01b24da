// Times the scan of a cascade for run.py, and prints JSON.
//
//   detection_bench PHOTOGRAPH CASCADE COLS ROWS DEVICE [GREY.pgm]
//
// The photograph is turned grey, and mirrored or cut to the size. The scan is OpenCV's, at a step
// of 1.25 with windows of up to 160 pixels. The last argument saves the pixels for the peer.
#include "engine/io/files/paths.hpp"
#include "engine/tools/detection/imagery.hpp"
#include "kernels/core/stopwatch.hpp"
#include "kernels/detection/scan.hpp"
#include "tests/benchmarks/measure.hpp"

namespace terracast::test {
namespace {

using namespace detection;

void time_scan(const Words& words) {
    Progress unwatched;
    const TableOptions tables;
    const io::InputContext context{tables, [](const std::string& /*warning*/) {}, unwatched};
    Imagery photograph({words.at(0)}, {}, context);
    const Image grey = photograph.read(photograph.grid().window(), {}, unwatched).image;
    const Cascade cascade = read_detector(words.at(1), context).cascade;
    const Cell size{std::stoi(words.at(2)), std::stoi(words.at(3))};
    const Window all{0, 0, size.col, size.row};
    Image pixels(size, all, 1);
    const auto mirrored = [](int at, int count) {
        return std::min(at % (2 * count), 2 * count - 1 - at % (2 * count));
    };
    for_each_cell(pixels.channel(0), all, [&](Cell cell, std::uint8_t& pixel) {
        pixel = grey.cells[{mirrored(cell.col, grey.size.col), mirrored(cell.row, grey.size.row)}];
    });
    if (const auto cells = pixels.channel(0).cells(); words.size() > 5) {
        io::write_text(words[5], fmt::format("P5\n{} {}\n255\n", size.col, size.row) +
                                     std::string(cells.begin(), cells.end()));
    }
    const Pyramid image(std::move(pixels), 1);
    const std::vector<Level> levels = levels_for(cascade.window, size, 1.25, 0, 160);

    const Device device = device_named(words.at(4));
    Hits hits;
    const Measured measured = measure(device, [&] {
        const Stopwatch stopwatch;
        hits = scan(cascade, image, {levels, all, true}, device, unwatched);
        return stopwatch.seconds();
    });
    const auto is_same = [](const Hit& a, const Hit& b) {
        return a.cells == b.cells && a.score == b.score;
    };
    if (device.gpu &&
        !std::ranges::equal(
            hits.found, scan(cascade, image, {levels, all, true}, {}, unwatched).found, is_same)) {
        throw std::runtime_error("The GPU's windows are not the CPU's.");
    }
    measured.print(fmt::format("{} of {:.3g} million windows pass", hits.found.size(),
                               static_cast<double>(hits.windows) / 1e6));
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::time_scan);
}
