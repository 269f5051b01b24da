// Times the kernel of flows with momentum on Wolfsgrube for run.py, and prints JSON.
//
//   momentum_bench FOLDER DEVICE [MEMBERS]
//
// Members spread evenly over mu from 0.15 to 0.3, but the first is the benchmark's own case.
#include <fmt/format.h>

#include "kernels/core/stopwatch.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/support/avalanche_runs.hpp"
#include "tests/support/real_dem.hpp"

namespace terracast::test {
namespace {

using kernels::Momentum;

void time_wolfsgrube(const Words& words) {
    const Grid<float> bed = read_dem(words.at(0) + "/wolfsgrube_dem.tif").heights;
    const Grid<float> votes = read_values(words.at(0) + "/wolfsgrube_votes.tif");
    const Grid<float> normal = read_values(words.at(0) + "/wolfsgrube_release.tif");
    const Device device = device_named(words.at(1));
    const int members = words.size() > 2 ? std::stoi(words[2]) : 1;
    const kernels::MomentumSetting setting = setting_on(bed, 5, 5, device);
    const kernels::BedCells cells = setting.read_bed(setting.cells);
    SparseGrid<float> release;
    for_each_cell(normal.view(), setting.cells, [&](Cell cell, float depth) {
        if (depth > 0) release[cell] = depth / kernels::BedSlope::at(cells, cell).cosine();
    });

    SparseGrid<float> peaks;
    const int batch = device.gpu ? 250 : 2;
    const Measured measured = measure(device, [&] {
        Progress unwatched;
        const Stopwatch stopwatch;
        for (int first = 0; first < members; first += batch) {
            std::vector<Momentum> models;
            for (int member = first; member < std::min(members, first + batch); ++member) {
                const float mu = member == 0 ? 0.2F
                                             : 0.15F + 0.15F * static_cast<float>(member) /
                                                           static_cast<float>(members);
                models.push_back(
                    {.rule = {.mu = mu, .drag = kernels::gravity / 2000, .is_granular = true},
                     .cell_area = 25});
            }
            kernels::MomentumFlows flows(setting, models, std::vector(models.size(), release));
            flows.stencil().advance(kernels::stencil::forever, unwatched);
            const auto found = flows.stencil().kept(Momentum::peak_thickness, unwatched);
            if (first == 0) peaks = found.front();
        }
        return stopwatch.seconds();
    });

    double both = 0;
    double either = 0;
    for_each_cell(votes.view(), setting.cells, [&](Cell cell, float count) {
        both += count >= 5 && peaks.at(cell) > 0.5 ? 1 : 0;
        either += count >= 5 || peaks.at(cell) > 0.5 ? 1 : 0;
    });
    if (both < 0.8 * either) {
        throw std::runtime_error("The footprint is unlike the published ones.");
    }
    measured.print(fmt::format("overlap {:.2f} with nine models", both / either));
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::time_wolfsgrube);
}
