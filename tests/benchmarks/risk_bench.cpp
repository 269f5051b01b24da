// Times the risk kernels and the reference for run.py, checks their results, and prints JSON.
//
//   risk_bench write FOLDER ROUTES SEGMENTS ROWS
//   risk_bench kernel FOLDER CELL_SIZE DEVICE individual|societal|both
//   risk_bench reference|sample FOLDER CELL_SIZE OURS
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <mutex>
#include <numeric>

#include "engine/tools/risk/calculation.hpp"
#include "kernels/core/stopwatch.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/reference/risk.hpp"
#include "tests/support/flow_runs.hpp"
#include "tests/support/large_airport.hpp"
#include "tests/support/risk_runs.hpp"

namespace terracast::test {
namespace {

struct Loaded {
    RiskOptions options;
    Run run{{}, options, {}};
    risk::RiskCalculation calculation{run, options};
    std::shared_ptr<const risk::Tile> whole;

    explicit Loaded(RiskOptions given) : options(std::move(given)) {
        calculation.plan(risk::Split({}, calculation.scenario(), calculation.scenario().crashes),
                         {});
        whole = calculation.tile_of(calculation.job().cells);
    }
};

double require_close(double difference) {
    if (difference < 1e-9) return difference;
    throw std::runtime_error(fmt::format("The result is off by {}.", difference));
}

/// With the rows shared among all cores.
Grid<double> by_reference(const kernels::RiskJob& job, std::span<const kernels::Crashes> rows) {
    Grid<double> sum(job.cells.cols, job.cells.rows, 0);
    std::mutex adding;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, rows.size()), [&](const auto& part) {
        const Grid<double> some =
            reference::individual_risk(job, rows.subspan(part.begin(), part.size()));
        const std::scoped_lock alone(adding);
        std::ranges::transform(sum.view().cells(), some.view().cells(), sum.view().data,
                               std::plus());
    });
    return sum;
}

/// At one cell near the runways.
double difference_in(GridView<const double> risk, const Loaded& loaded) {
    const Cell cell{risk.cols / 2, risk.rows * 2 / 5};
    const Window all = loaded.calculation.job().cells;
    const auto tile =
        loaded.calculation.tile_of(Window::of({all.col + cell.col, all.row + cell.row}));
    return worst_difference(
        std::span(&risk[cell], 1),
        by_reference(tile->job, loaded.calculation.scenario().crashes).view().cells());
}

void time_kernels(const Words& words) {
    RiskOptions options = large_airport_in(words.at(1), std::stod(words.at(2)));
    options.population.path = words.at(1) + "/day.tif";
    options.night_population.path = words.at(1) + "/night.tif";
    const Loaded loaded(options);
    const Device device = device_named(words.at(3));
    const kernels::RiskJob& job = loaded.whole->job;
    const risk::Scenario& scenario = loaded.calculation.scenario();

    Progress quiet;
    const auto& periods = loaded.calculation.zoning().population().periods;
    const std::array people{periods[0]->on(loaded.calculation.grid(), quiet),
                            periods[1]->on(loaded.calculation.grid(), quiet)};
    const std::array populations{people[0].view(), people[1].view()};
    std::vector<kernels::Crashes> crashes = scenario.crashes;
    for (std::size_t item = 0; item < crashes.size(); ++item) {
        crashes[item].population =
            scenario.causes[item].flights->period == risk::Period::night ? 1 : 0;
    }

    Grid<double> risk(job.cells.cols, job.cells.rows);
    double expected = 0;
    const auto find_individual = [&] { individual_risk(job, crashes, risk.view(), device, quiet); };
    const auto find_societal = [&] {
        const std::vector<int> deaths{1, 3, 5, 10, 20, 40, 100, 200, 400, 1000};
        expected =
            societal_risk(job, crashes, {populations, deaths}, device, quiet).expected_deaths;
    };
    const std::string& timed = words.at(4);
    const Measured measured = measure(device, [&] {
        const Stopwatch stopwatch;
        if (timed != "societal") find_individual();
        if (timed != "individual") find_societal();
        return stopwatch.seconds();
    });

    double worst = 0;
    if (timed != "societal") {
        worst = difference_in(std::as_const(risk).view(), loaded);
    }
    if (timed != "individual") {
        double risk_times_people = 0;
        for (int period = 0; period < 2; ++period) {
            std::vector<kernels::Crashes> some = crashes;
            std::erase_if(some,
                          [&](const kernels::Crashes& each) { return each.population != period; });
            individual_risk(job, some, risk.view(), device, quiet);
            risk_times_people += std::inner_product(&risk[{}], &risk[{}] + risk.view().size(),
                                                    populations.at(period).data, 0.0);
        }
        worst = std::max(worst, std::abs(expected / risk_times_people - 1));
    }
    measured.print(fmt::format("{} within {:.0e}",
                               timed == "individual" ? "one cell" : "one cell and the deaths",
                               require_close(worst)));
}

void run_reference(const Words& words) {
    const Loaded loaded(large_airport_in(words.at(1), std::stod(words.at(2))));
    const Stopwatch stopwatch;
    const Grid<double> theirs =
        by_reference(loaded.whole->job, loaded.calculation.scenario().crashes);
    const double seconds = stopwatch.seconds();
    const Grid<double> ours = read_doubles(words.at(3));
    fmt::println(R"({{"seconds": {}, "worst": {}}})", seconds,
                 require_close(worst_difference(ours.view().cells(), theirs.view().cells())));
}

void check_sample(const Words& words) {
    const Loaded loaded(large_airport_in(words.at(1), std::stod(words.at(2))));
    const Grid<double> ours = read_doubles(words.at(3));
    fmt::println(R"({{"worst": {}}})", require_close(difference_in(ours.view(), loaded)));
}

void write_files(const Words& words) {
    write_large_airport(words.at(1),
                        {std::stoi(words.at(2)), std::stoi(words.at(3)), std::stoi(words.at(4))});
    fmt::println("{{}}");
}

void run_command(const Words& words) {
    const std::map<std::string, void (*)(const Words&)> commands{{"write", write_files},
                                                                 {"kernel", time_kernels},
                                                                 {"reference", run_reference},
                                                                 {"sample", check_sample}};
    commands.at(words.at(0))(words);
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::run_command);
}
