// Times the kernel of elastic waves for run.py, and prints JSON.
//
//   waves_bench COLS ROWS STEPS SHOTS point|full|varied DEVICE
//
// The sizes include the absorbing layers. The medium is three level layers, as in
// Devito's example, and a line of receivers lies near its top. With `point`, the waves start at
// one place. With `full`, sources all over the grid leave no tile to skip. `varied` also gives
// every cell its own material.
#include <fmt/format.h>

#include <cmath>

#include "kernels/core/stopwatch.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/support/wave_runs.hpp"

namespace terracast::test {
namespace {

using namespace kernels::waves;

constexpr double cell_size = 10;
constexpr double frequency = 5;

Medium layers_of(int cols, int rows, bool varies) {
    Medium medium = medium_of(cols, rows, cell_size, [&](Cell cell) {
        const int layer = 3 * cell.row / rows;
        const auto speed = static_cast<float>(1500 + 1000 * layer +
                                              (varies ? std::sin(cell.col + 0.37 * cell.row) : 0));
        return Material{speed, layer == 0 ? 0 : speed / 2,
                        layer == 0 ? 1000 : 310 * std::pow(speed, 0.25F)};
    });
    medium.is_free = {};
    return medium;
}

void time_waves(const Words& words) {
    constexpr int border = 2 * Layout::least_absorbing_cells;
    const int cols = std::stoi(words.at(0)) - border;
    const int rows = std::stoi(words.at(1)) - border;
    Survey survey = survey_of(frequency, std::stoi(words.at(2)));
    std::vector<Shot> shots(std::stoi(words.at(3)));
    const Device device = device_named(words.at(5));
    Medium medium = layers_of(cols, rows, words[4] == "varied");
    const Scheme scheme = scheme_for(medium, frequency);
    const Transducers transducers(medium, scheme);
    const int apart = words[4] == "point" ? std::max(cols, rows) : 128;
    const int first_col = words[4] == "point" ? cols / 2 : 64;
    for (Shot& shot : shots) {
        for (int row = 2; row < rows; row += apart) {
            for (int col = first_col; col < cols; col += apart) {
                shot.push_back({transducers.moment({col + 0.5, row + 0.5}, 1, 1, 0)});
            }
        }
    }
    for (int index = 0; index < 64; ++index) {
        survey.recording.traces.push_back(transducers.receiver(
            {first_col + 0.5 + (index % 2 == 0 ? 1 : -1) * divide_up(index + 1, 2), 2.5},
            Quantity::pressure));
    }
    survey.recording.samples = survey.steps + 1 - Recording::reach;
    medium = {};

    Records records;
    const Measured measured = measure(device, [&] {
        Progress unwatched;
        const Stopwatch stopwatch;
        const std::size_t batch = shots_at_once(scheme, device);
        for (std::span rest(shots); !rest.empty();
             rest = rest.subspan(std::min(batch, rest.size()))) {
            records = std::move(fire(scheme, survey, rest.first(std::min(batch, rest.size())), {},
                                     device, unwatched)
                                    .back()
                                    .records);
        }
        return stopwatch.seconds();
    });

    // Until an echo comes, the two sides of a source hear the same.
    double apart_by = 0;
    double loudest = 0;
    for (int sample = 0; sample < std::min(180, survey.recording.samples); ++sample) {
        apart_by = std::max<double>(
            apart_by, std::abs(records.traces[{10, sample}] - records.traces[{11, sample}]));
        loudest = std::max<double>(loudest, std::abs(records.traces[{10, sample}]));
    }
    if (!(apart_by < 0.01 * loudest)) throw std::runtime_error("The traces are not symmetric.");
    const double work = static_cast<double>(scheme.layout.all.size()) * survey.steps *
                        static_cast<double>(shots.size());
    measured.print(fmt::format("{:.3g} billion cell-steps a second; symmetric traces",
                               work / measured.seconds / 1e9));
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::time_waves);
}
