// Times the flow kernels and the whole-grid baselines for run.py, checks their results against the
// published one, and prints JSON. FOLDER holds Tessina.
//
//   flow_bench FOLDER DEVICE tessina|roomy
//   flow_bench FOLDER DEVICE large ROWS RELEASES
//   flow_bench FOLDER DEVICE runs COUNT
//   flow_bench FOLDER cpu baseline|skipping
//   flow_bench FOLDER check RESULT
//   flow_bench FOLDER write OUTPUT_FOLDER
#include <fmt/format.h>

#include <cmath>

#include "engine/io/raster/write/raster_writer.hpp"
#include "kernels/core/stopwatch.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/support/flow_runs.hpp"

namespace terracast::test {
namespace {

using kernels::Sciddica;

constexpr int steps = 4000;
constexpr Window valid_part{201, 0, 294, 410};

void require(bool holds) {
    if (!holds) throw std::runtime_error("The result is not the published one.");
}

/// Repeats `part` of Tessina over a larger grid, with a release in the first few whole copies.
Slide tiled(const Slide& tessina, Window part, Window size, int releases) {
    Slide large(size.cols, size.rows);
    for_each_cell(large.surface.view(), size, [&](Cell cell, double& height) {
        const Cell original{part.col + cell.col % part.cols, part.row + cell.row % part.rows};
        const int per_row = size.cols / part.cols;
        const Cell copy{cell.col / part.cols, cell.row / part.rows};
        height = tessina.surface[original];
        if (copy.col < per_row && copy.row * per_row + copy.col < releases) {
            large.source[cell] = tessina.source[original];
        }
    });
    return large;
}

/// `part` of the published grid is repeated over this one, wherever there was a release.
void check(const kernels::Flow& flow, const Grid<double>& published, Window part, int releases) {
    for_each_cell(
        flow.values(Sciddica::thickness).view(), flow.reached(), [&](Cell cell, double thickness) {
            require(thickness == 0 ||
                    std::abs(thickness - published[{part.col + cell.col % part.cols,
                                                    part.row + cell.row % part.rows}]) < 1e-9);
        });
    require(std::abs(flow.sum(Sciddica::thickness) / releases - 5557) < 1e-6);
}

void time_one(const Slide& slide, Device device, const Grid<double>& published, Window part,
              int releases) {
    std::optional<kernels::Flows> flows;
    const kernels::FlowRule rule;
    Progress quiet;
    const Measured measured = measure(device, [&] {
        if (!flows) flows.emplace(slide.ground(), 1, device);
        const Stopwatch stopwatch;
        flows->start({&rule, 1}, quiet);
        flows->advance_to(steps, quiet);
        return stopwatch.seconds();
    });
    if (flows) check((*flows)[0], published, part, releases);
    measured.print("the published cells");
}

/// The time is without that of fetching and checking each result.
void time_runs(const Slide& tessina, int count, Device device, const Grid<double>& published) {
    const std::vector<kernels::FlowRule> rules(count);
    Progress quiet;
    measure(device, [&] {
        const Stopwatch stopwatch;
        double checking = 0;
        for_each_flow(tessina.ground(), rules, steps, device, quiet,
                      [&](const kernels::Flow& flow) {
                          const Stopwatch meanwhile;
                          check(flow, published, published.view().window(), 1);
                          checking += meanwhile.seconds();
                      });
        return stopwatch.seconds() - checking;
    }).print("the published cells");
}

/// The published rule and nothing else, on every cell but the outermost. Nodata is ground at 0.
template <bool skips_dry_cells>
void time_baseline(const Slide& tessina) {
    const int cols = tessina.surface.cols();
    const int size = static_cast<int>(tessina.surface.view().size());
    const std::array offsets{-cols, -1, 1, cols};
    Grid<double> result(cols, size / cols);
    double* const h = result.view().data;
    std::ranges::copy(tessina.source.view().cells(), h);
    std::vector<double> z(size);
    for (int i = 0; i < size; ++i) z[i] = std::fmax(tessina.surface.view().data[i], 0) - h[i];
    std::vector<std::array<double, 4>> flows(size);

    const Stopwatch stopwatch;
    for (int step = 0; step < steps; ++step) {
        for (int i = cols; i < size - cols; ++i) {
            flows[i] = {};
            if (skips_dry_cells && h[i] <= 0.001) continue;
            std::array<double, 5> levels{z[i] + 0.001};
            for (int side = 0; side < 4; ++side) {
                levels[1 + side] = z[i + offsets[side]] + h[i + offsets[side]];
            }
            std::array<bool, 5> is_out{};
            double average = 0;
            for (bool again = true; again;) {
                average = h[i] - 0.001;
                int count = 0;
                for (int n = 0; n < 5; ++n) {
                    if (!is_out[n]) average += levels[n], ++count;
                }
                average /= count;
                again = false;
                for (int n = 0; n < 5; ++n) {
                    if (!is_out[n] && levels[n] >= average) is_out[n] = again = true;
                }
            }
            for (int side = 0; side < 4; ++side) {
                if (!is_out[1 + side]) flows[i][side] = (average - levels[1 + side]) / 2;
            }
        }
        for (int i = cols; i < size - cols; ++i) {
            for (int side = 0; side < 4; ++side) {
                h[i] += flows[i + offsets[side]][3 - side] - flows[i][side];
            }
        }
    }
    fmt::println(R"({{"seconds": {}}})", stopwatch.seconds());
    require(printed_md5(result) == tessina_md5);
}

/// The large grid, as dem.tif and source.tif.
void write_large(const Slide& tessina, const std::string& folder) {
    const Window size{0, 0, 3593, 3730};
    const Slide large = tiled(tessina, valid_part, size, 100);
    const Georeference place{
        size.cols, size.rows, {500'000, 10, 0, 5'100'000, 0, -10}, Crs::parse("EPSG:32633", "crs")};
    Progress quiet;
    for (const auto& [name, cells] :
         {std::pair("/dem.tif", &large.surface), {"/source.tif", &large.source}}) {
        io::RasterWriter(folder + name, "output", {"COMPRESS=NONE"}, 1)
            .write(folder + name, io::PartialRaster::of(*cells, nodata, place, size, size), {},
                   quiet, {});
    }
    fmt::println("{{}}");
}

void run_command(const Words& words) {
    const std::string& folder = words.at(0);
    const std::string& where = words.at(1);
    const std::string& what = words.at(2);
    if (where == "check") {
        Grid<double> result = read_doubles(what);
        for (double& thickness : result.view().cells()) thickness = std::fmax(thickness, 0);
        require(printed_md5(result) == tessina_md5);
        fmt::println("{{}}");
        return;
    }
    if (where == "write") {
        write_large(Slide::tessina(folder), what);
        return;
    }
    const Device device = device_named(where);
    const Slide tessina = Slide::tessina(folder);
    const Grid<double> published = read_doubles(folder + "/tessina_ref_h4000.tif");
    const Window all = published.view().window();
    if (what == "tessina") time_one(tessina, device, published, all, 1);
    if (what == "roomy") {
        time_one(tiled(tessina, all, {0, 0, 1569, 1929}, 1), device, published, all, 1);
    }
    if (what == "large") {
        const int releases = std::stoi(words.at(4));
        time_one(tiled(tessina, valid_part, {0, 0, 3593, std::stoi(words.at(3))}, releases), device,
                 published, valid_part, releases);
    }
    if (what == "runs") time_runs(tessina, std::stoi(words.at(3)), device, published);
    if (what == "baseline") time_baseline<false>(tessina);
    if (what == "skipping") time_baseline<true>(tessina);
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::run_command);
}
