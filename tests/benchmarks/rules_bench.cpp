// Times rules for run.py, checks them, and prints JSON.
//
//   rules_bench julia DEVICE SIDE
//   rules_bench typed|built-in DEVICE soup|pentomino SIDE STEPS
//   rules_bench start DEVICE life|sciddica
#include <fmt/format.h>

#include <cstdlib>
#include <numeric>

#include "kernels/automaton/automaton.hpp"
#include "kernels/core/stopwatch.hpp"
#include "kernels/rules/algebra.hpp"
#include "resources/rule_examples.hpp"
#include "tests/automata/examples.hpp"
#include "tests/benchmarks/measure.hpp"
#include "tests/support/rule_runs.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {
namespace {

using kernels::rules::Plane;
using kernels::rules::Simulation;

void time_julia(Device device, int side) {
    const rules::CompiledRule compiled =
        RuleTrial{side, side}.compile_algebra(rule_examples::julia);
    Grid<double> counts(side, side);
    kernels::rules::KernelCache cache;
    const Window cells = counts.view().window();
    const Measured measured = measure(device, [&] {
        Progress unwatched;
        return kernels::rules::map_algebra(compiled.rule.start.program, {{cells}, cells},
                                           std::array{counts.view()}, device, cache, unwatched);
    });
    for (int step = 0; step < side; ++step) {
        double x = 3 * (step - side / 2.0) / side;
        double y = 2 * (step - side / 2.0) / side;
        int count = 1;
        for (; count <= 1000 && x * x + y * y <= 100; ++count) {
            std::tie(x, y) = std::pair(x * x - y * y - 0.391, 2 * x * y - 0.587);
        }
        if (counts[{step, step}] != count) throw std::runtime_error("The Julia set is wrong.");
    }
    measured.print("the diagonal as a plain loop");
}

Grid<double> first_life(const std::string& kind, int side) {
    Grid<double> cells(side, side, 0);
    if (kind == "soup") {
        for (Dice dice(1); double& cell : cells.view().cells()) cell = dice.below(10) < 3 ? 1 : 0;
        return cells;
    }
    for (const Cell cell : {Cell{1, 0}, Cell{2, 0}, Cell{0, 1}, Cell{1, 1}, Cell{1, 2}}) {
        cells[{side / 2 + cell.col, side / 2 + cell.row}] = 1;
    }
    return cells;
}

/// Both return the seconds of the steps, and how many cells are alive after them.
std::pair<double, double> built_in_life(const Grid<double>& first, int steps, Device device) {
    Progress unwatched;
    const kernels::Mirror<const double> on_device(device, first.view());
    const std::array runs{kernels::Life{on_device.view()}};
    kernels::Automaton<kernels::Life> automaton(first.cols(), first.rows(), 1, device);
    automaton.start(runs, unwatched);
    const Stopwatch stopwatch;
    automaton.advance_to(steps, unwatched);
    const double seconds = stopwatch.seconds();
    return {seconds, automaton.reduce(0, kernels::Life::alive, automaton.woken_cells(0))};
}

std::pair<double, double> typed_life(const Grid<double>& first, int steps, Device device) {
    Progress unwatched;
    const RuleTrial trial{.cols = first.cols(), .rows = first.rows(), .settings = {}};
    const rules::CompiledRule compiled = trial.compile(rule_examples::life);
    const kernels::rules::Domain domain{first.view().window(), first.view().window()};
    kernels::rules::KernelCache cache;
    Simulation simulation(compiled.rule, domain, {first.rows(), 1, nullptr},
                          std::vector<Plane>(compiled.rule.planes), device, cache, unwatched);
    const int alive = compiled.rule.states.front();
    simulation.start(0, unwatched);
    simulation.lattice().scatter(alive, 0, first.view(), unwatched);
    simulation.resume_at(0, false, unwatched);
    const Stopwatch stopwatch;
    while (simulation.step() < steps) simulation.take_steps(steps - simulation.step(), unwatched);
    const double seconds = stopwatch.seconds();
    const Grid<double> last = simulation.lattice().gather(alive, 0, unwatched);
    return {seconds, std::reduce(last.view().cells().begin(), last.view().cells().end())};
}

void time_life(bool is_typed, Device device, const Grid<double>& first, int steps) {
    double alive = 0;
    const Measured measured = measure(device, [&] {
        const auto found = (is_typed ? typed_life : built_in_life)(first, steps, device);
        alive = found.second;
        return found.first;
    });
    if (is_typed && alive != built_in_life(first, steps, device).second) {
        throw std::runtime_error("The two kinds of Life differ.");
    }
    measured.print(fmt::format("{} alive in both", alive));
}

/// From the text to the end of the first step, once the GPU has started.
void time_start(Device device, const std::string& name) {
    const RuleTrial trial{.settings = {}, .device = device};
    const Measured measured = measure(device, [&] {
        const Stopwatch stopwatch;
        trial.run(trial.compile(name == "life" ? rule_examples::life : rule_examples::sciddica));
        return stopwatch.seconds();
    });
    measured.print("");
}

void run_command(const Words& words) {
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    const Device device = device_named(words.at(1));
    if (words.at(0) == "julia") return time_julia(device, std::stoi(words.at(2)));
    if (words.at(0) == "start") return time_start(device, words.at(2));
    time_life(words.at(0) == "typed", device, first_life(words.at(2), std::stoi(words.at(3))),
              std::stoi(words.at(4)));
}

}  // namespace
}  // namespace terracast::test

int main(int count, char** arguments) {
    return terracast::test::run_benchmark(count, arguments, terracast::test::run_command);
}
