// The kernels of many observers. run.py calls it, and it prints JSON.
//
//   observers_bench crowd DEM SIDE DEVICE r3|r2 count|required|visible OBSERVERS RADIUS
//   observers_bench total DEM DEVICE [SIDE]
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "kernels/visibility/cumulative.hpp"
#include "kernels/visibility/total.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/support/field.hpp"
#include "tests/support/real_dem.hpp"
#include "tests/support/terrains.hpp"
#include "tests/support/viewshed_runs.hpp"

namespace terracast::test {
namespace {

/// Seeded observers 10 m up, each with its whole disc on the terrain.
void time_crowd(const Words& words) {
    const int side = std::stoi(words.at(2));
    const int radius = std::stoi(words.at(7));
    const Grid<float> ground = mirrored_outward(read_dem(words.at(1)).heights, side);
    const Device device = device_named(words.at(3));
    ViewshedJob one = plain_job(ground, {});
    one.algorithm =
        words.at(4) == "r2" ? kernels::ViewshedAlgorithm::r2 : kernels::ViewshedAlgorithm::r3;
    one.eye_height = 10;
    one.drop_per_square_metre = standard_drop;
    one.limits.max_distance = 30.0 * radius;
    std::vector<kernels::Viewpoint> viewpoints(std::stoi(words.at(6)), one);
    for (Dice dice(1); kernels::Viewpoint& each : viewpoints) {
        each.observer = dice.cell_in(ground.view().window().grown(-radius));
        each.targets = Window::of(each.observer).grown(radius);
    }

    Grid<double> counts(side, side);
    Grid<float> heights(side, side);
    std::vector<std::uint64_t> seen(viewpoints.size());
    kernels::CumulativeResults results{.sums = counts.view(), .seen_cells = seen};
    if (words.at(5) == "required") results.required_height = heights.view();
    if (words.at(5) == "visible") results.visible_height = heights.view();
    const Measured measured = measure(device, [&] {
        Progress unwatched;
        const kernels::DeviceDem dem(ground.view(), {}, true, device, unwatched);
        return dem.seconds() + kernels::cumulative_viewshed(
                                   dem, {viewpoints, {}, ground.view().window(), one.algorithm},
                                   results, unwatched);
    });

    const std::span<const double> cells = counts.view().cells();
    bool right =
        std::reduce(cells.begin(), cells.end()) == std::reduce(seen.begin(), seen.end(), 0.0);
    for (const std::size_t index : {std::size_t{0}, seen.size() / 2, seen.size() - 1}) {
        static_cast<kernels::Viewpoint&>(one) = viewpoints[index];
        right =
            right && std::cmp_equal(run(one, {}, Wanted::verdicts).count(kernels::verdict::seen),
                                    seen[index]);
    }
    if (!right) throw std::runtime_error("The counts are not those of single viewsheds.");
    measured.print("counts as single viewsheds");
}

void time_total(const Words& words) {
    const auto read_ground = [&] {
        Grid<float> heights = read_dem(words.at(1)).heights;
        return words.size() > 3 ? mirrored_outward(heights, std::stoi(words[3]))
                                : std::move(heights);
    };
    const Grid<float> ground = read_ground();
    const Device device = device_named(words.at(2));
    const kernels::TotalViewshedJob job{360, 1.7F, 0};
    Field field(read_ground(), 30);
    field.setup.curvature = 6.0F / 7;
    Grid<float> areas = field.blank();
    const Measured measured = measure(device, [&] {
        kernels::RayCaster caster = field.caster(device);
        kernels::total_viewshed(caster, job, areas.view());
        return caster.seconds();
    });

    std::vector<double> errors;
    for (const Cell cell : field.sample(static_cast<int>(areas.view().size() / 200) | 1)) {
        ViewshedJob one = plain_job(ground, cell);
        one.eye_height = job.eye_height;
        one.target_height = job.sample_height;
        one.drop_per_square_metre = standard_drop;
        const auto exact =
            static_cast<double>(run(one, {}, Wanted::verdicts).count(kernels::verdict::seen));
        errors.push_back(std::abs(areas[cell] / (900e-6 * exact) - 1));
    }
    const double mean =
        std::reduce(errors.begin(), errors.end()) / static_cast<double>(errors.size());
    if (mean > 0.03) throw std::runtime_error("The areas are not those of single viewsheds.");
    measured.print(fmt::format("{:.1f}% from R3's areas", 100 * mean));
}

void run_command(const Words& words) { (words.at(0) == "crowd" ? time_crowd : time_total)(words); }

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::run_command);
}
