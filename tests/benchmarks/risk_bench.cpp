// Times the risk kernels and the reference for run.py, checks their results, and prints JSON.
//
//   risk_bench write FOLDER ROUTES SEGMENTS ROWS
//   risk_bench kernel FOLDER CELL_SIZE DEVICE ROUNDS
//   risk_bench reference FOLDER CELL_SIZE OURS
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <mutex>
#include <numeric>

#include "engine/risk/study.hpp"
#include "kernels/common/stopwatch.hpp"
#include "tests/reference/risk.hpp"
#include "tests/support/large_airport.hpp"
#include "tests/support/risk_runs.hpp"

namespace terracast::test {
namespace {

using Words = std::vector<std::string>;

struct Loaded {
    RiskOptions options;
    Run run{{}, options, {}};
    risk::Study study{run, options};

    explicit Loaded(RiskOptions given) : options(std::move(given)) {
        study.plan(risk::Split({}, study.scenario(), study.scenario().crashes), {});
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

double difference_at(Cell cell, const Loaded& loaded, GridView<const double> risk) {
    const kernels::RiskJob& whole = loaded.study.job();
    kernels::RiskJob job = whole;
    job.cells = Window::of({whole.cells.col + cell.col, whole.cells.row + cell.row});
    const Window hit = whole.crash_cells().local(job.crash_cells());
    Grid<std::uint8_t> terrain(hit.cols, hit.rows);
    for (int row = 0; row < hit.rows; ++row) {
        std::copy_n(&whole.terrain[{hit.col, hit.row + row}], hit.cols, terrain.view().row(row));
    }
    job.terrain = std::as_const(terrain).view();
    return worst_difference(std::span(&risk[cell], 1),
                            by_reference(job, loaded.study.scenario().crashes).view().cells());
}

/// The median, after a round to warm up if there are several.
template <class Work>
double seconds_of(int rounds, Work work) {
    if (rounds > 1) work();
    std::vector<double> times(rounds);
    for (double& time : times) {
        const Stopwatch stopwatch;
        work();
        time = stopwatch.seconds();
    }
    std::ranges::sort(times);
    return times[rounds / 2];
}

void time_kernels(const Words& words) {
    RiskOptions options = large_airport_in(words.at(1), std::stod(words.at(2)));
    options.population.path = words.at(1) + "/day.tif";
    options.night_population.path = words.at(1) + "/night.tif";
    const Loaded loaded(options);
    const Device device = words.at(3) == "cuda" ? Device{0} : Device{};
    const int rounds = std::stoi(words.at(4));
    const kernels::RiskJob& job = loaded.study.job();
    const risk::Scenario& scenario = loaded.study.scenario();

    Progress quiet;
    const auto& periods = loaded.study.zoning().population().periods;
    const std::array people{periods[0]->on(loaded.study.grid(), quiet),
                            periods[1]->on(loaded.study.grid(), quiet)};
    const std::array populations{people[0].view(), people[1].view()};
    std::vector<kernels::Crashes> crashes = scenario.crashes;
    for (std::size_t item = 0; item < crashes.size(); ++item) {
        crashes[item].population =
            scenario.causes[item].flights->period == risk::Period::night ? 1 : 0;
    }

    const std::size_t free_before = device.card ? start_card(0) : 0;
    std::size_t least_free = free_before;
    Progress watching([&](double) {
        if (device.card) least_free = std::min(least_free, start_card(0));
        return true;
    });
    Grid<double> risk(job.cells.cols, job.cells.rows);
    const double individual =
        seconds_of(rounds, [&] { individual_risk(job, crashes, risk.view(), device, watching); });
    const std::vector<int> deaths{1, 3, 5, 10, 20, 40, 100, 200, 400, 1000};
    double expected = 0;
    const double societal = seconds_of(rounds, [&] {
        expected =
            societal_risk(job, crashes, {populations, deaths}, device, watching).expected_deaths;
    });

    double worst = difference_at({job.cells.cols / 2, job.cells.rows * 2 / 5}, loaded,
                                 std::as_const(risk).view());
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
    fmt::println(
        R"({{"individual": {}, "societal": {}, "card_mb": {}, "densities": {}, "worst": {}}})",
        individual, societal, megabytes(free_before - least_free), job.densities.size(),
        require_close(worst));
}

void run_reference(const Words& words) {
    const Loaded loaded(large_airport_in(words.at(1), std::stod(words.at(2))));
    const Stopwatch stopwatch;
    const Grid<double> theirs = by_reference(loaded.study.job(), loaded.study.scenario().crashes);
    const double seconds = stopwatch.seconds();
    Progress quiet;
    const Grid<double> ours =
        io::ValueReader({words.at(3)}, "ours", {}, quiet).read(theirs.view().window(), quiet);
    fmt::println(R"({{"seconds": {}, "worst": {}}})", seconds,
                 require_close(worst_difference(ours.view().cells(), theirs.view().cells())));
}

void write_files(const Words& words) {
    write_large_airport(words.at(1),
                        {std::stoi(words.at(2)), std::stoi(words.at(3)), std::stoi(words.at(4))});
    fmt::println("{{}}");
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) try {
    using namespace terracast::test;
    const Words words(arguments + 1, arguments + count);
    const std::map<std::string, void (*)(const Words&)> commands{
        {"write", write_files}, {"kernel", time_kernels}, {"reference", run_reference}};
    commands.at(words.at(0))(words);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "risk_bench: %s\n", error.what());
    return 1;
}
