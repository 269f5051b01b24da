// Times the terrain and sunlight kernels for run.py, checks a sample of cells, and prints JSON.
//
//   solar_bench kernel DEM SIDE CELL_SIZE DEVICE horizon|sky_view|instant|hours COUNT [geodesic]
//   solar_bench compare OURS BAND THEIRS SCALE
//
// DEM is mirrored outward to SIDE cells square, and may be "level". COUNT is of directions, or of
// hours from the start of 2023. With "geodesic" the DEM is in degrees.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "tests/benchmarks/measure.hpp"
#include "tests/support/on_earth.hpp"
#include "tests/support/real_dem.hpp"
#include "tests/support/sunlight_runs.hpp"

namespace terracast::test {
namespace {

constexpr double start_of_2023 = 1'672'531'200;

void require(bool holds, double worst) {
    if (!holds) throw std::runtime_error(fmt::format("The result is off by {}.", worst));
}

std::string near_reference(double worst, std::string_view unit = "") {
    return worst > 0 ? fmt::format("{:.0e}{} from the reference", worst, unit) : "as the reference";
}

void time_horizons(Field& field, Device device, int directions, int stride) {
    const Measured measured = measure(device, [&] {
        kernels::RayCaster caster = field.caster(device);
        kernels::horizons(caster, directions, false, [](int, auto, auto) {});
        return caster.seconds();
    });
    const HorizonAgreement check =
        compare_horizons(field, field.horizons(directions, device), stride, 0.005);
    require(check.holds, check.worst_degrees);
    measured.print(near_reference(check.worst_degrees, "°"));
}

void time_sky_view(Field& field, Device device, int directions, int stride) {
    Grid<float> shares = field.blank();
    const Measured measured = measure(device, [&] {
        kernels::RayCaster caster = field.caster(device);
        kernels::sky_view(caster, {.directions = directions}, shares.view(), {});
        return caster.seconds();
    });
    double worst = 0;
    for (const Cell cell : field.sample(stride)) {
        const reference::Lookout lookout = field.lookout(cell);
        worst = std::max(
            worst, std::abs(shares[cell] - lookout.sky_view(directions, lookout.slope()).tilted));
    }
    require(worst < 1e-4, worst);
    measured.print(near_reference(worst));
}

void time_light(Field& field, Device device, const std::vector<double>& instants, int stride) {
    LightRun run;
    const Measured measured = measure(device, [&] {
        run = light_of(field, {.instants = instants}, device);
        return run.seconds;
    });
    double worst = 0;
    for (const Cell cell : field.sample(stride)) {
        const double expected = reference_light(field, {.instants = instants}, cell).light.global();
        worst = std::max(worst, std::abs(run.global[cell] / expected - 1));
    }
    require(worst < 1e-3, worst);
    measured.print(near_reference(worst));
}

void time_kernel(const Words& words) {
    const int side = std::stoi(words.at(1));
    const double size = std::stod(words.at(2));
    const bool is_bent = words.back() == "geodesic";
    const GeoTransform in_metres{500'000 - size * side / 2,   size, 0,
                                 3'800'000 + size * side / 2, 0,    -size};
    Field field(words.at(0) == "level" ? Grid<float>(side, side, 100)
                                       : mirrored_outward(read_dem(words.at(0)).heights, side),
                is_bent ? grid_in_degrees(side, size).transform : in_metres,
                is_bent ? "EPSG:4326" : "EPSG:32611");
    if (is_bent) field.bend_rays();
    field.setup.curvature = 6.0F / 7;
    const Device device = device_named(words.at(3));
    const std::string& kind = words.at(4);
    const int count = std::stoi(words.at(5));

    std::vector<double> instants;
    instants.reserve(static_cast<std::size_t>(count));
    for (int hour = 0; hour < count; ++hour) {
        instants.push_back(start_of_2023 + 3600 * (hour + 0.5));
    }
    // A winter morning, with long shadows.
    if (kind == "instant") instants = {start_of_2023 + 3600 * 16.3};

    const int stride = side * side / std::max(5, 20'000 / std::max(count, 72)) | 1;
    if (kind == "horizon") {
        time_horizons(field, device, count, stride);
    } else if (kind == "sky_view") {
        time_sky_view(field, device, count, stride);
    } else {
        time_light(field, device, instants, stride);
    }
}

void compare_with_peer(const Words& words) {
    const Grid<float> ours = read_values(words.at(0), std::stoi(words.at(1)));
    const Grid<float> theirs = read_values(words.at(2));
    const double scale = std::stod(words.at(3));
    std::vector<double> apart(theirs.view().size());
    std::ranges::transform(
        ours.view().cells(), theirs.view().cells(), apart.begin(),
        [&](float our, float their) { return std::fmin(std::abs(our - scale * their), 1e9); });
    std::ranges::sort(apart);
    fmt::println(R"({{"median": {}}})", apart[apart.size() / 2]);
}

void run_command(const Words& words) {
    (words.at(0) == "kernel" ? time_kernel : compare_with_peer)({words.begin() + 1, words.end()});
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::run_command);
}
