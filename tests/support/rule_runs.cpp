#include "tests/support/rule_runs.hpp"

#include <bit>
#include <cmath>

#include "engine/tools/rules/neighbourhood.hpp"
#include "kernels/rules/algebra.hpp"
#include "tests/support/terrains.hpp"

namespace terracast::test {

namespace {

terracast::rules::Setting setting_for(const RuleTrial& trial) {
    RuleOptions options;
    options.neighbourhood = trial.neighbourhood;
    return {.bands = {trial.layers.value_or(1), 1},
            .neighbours = terracast::rules::neighbours_for(options, trial.layers.has_value()),
            .is_hexagonal = terracast::rules::is_hexagonal(options),
            .layers = trial.layers,
            .cells = {0, 0, trial.cols, trial.rows}};
}

/// Quarters from -8 to 8, of which one in 30 is nodata.
std::vector<kernels::rules::Plane> inputs_for(const terracast::rules::CompiledRule& compiled,
                                              const kernels::rules::PlaneShape& shape) {
    std::vector<kernels::rules::Plane> planes(compiled.rule.planes);
    for (const auto& [index, input, band] : compiled.givens.bands) {
        const kernels::rules::Plane& plane = planes[index] = kernels::rules::Plane(shape);
        plane.fill_with_nodata();
        Dice dice(input);
        for (int layer = 0; layer < shape.layers; ++layer) {
            for (int row = 0; row < shape.cells.rows; ++row) {
                for (double& cell : std::span(plane.at({0, row}, layer), shape.cells.cols)) {
                    cell = dice.below(30) == 0 ? nodata : (dice.below(65) - 32) / 4.0;
                }
            }
        }
    }
    return planes;
}

void append_bits(std::vector<std::uint64_t>& bits, std::span<const double> values) {
    for (const double value : values) {
        bits.push_back(std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value));
    }
}

}  // namespace

terracast::rules::CompiledRule RuleTrial::compile(std::string_view text) const {
    return terracast::rules::compile_automaton(text, "rule", setting_for(*this),
                                               settings.with_history);
}

terracast::rules::CompiledRule RuleTrial::compile_algebra(std::string_view text) const {
    return terracast::rules::compile_algebra(text, "expression", setting_for(*this));
}

RuleTrial::Outcome RuleTrial::algebra(const terracast::rules::CompiledRule& compiled) const {
    const kernels::rules::PlaneShape shape{{0, 0, cols, rows}, 1, compiled.rule.reach()};
    const std::vector<kernels::rules::Plane> planes = inputs_for(compiled, shape);
    std::vector<double> values(compiled.names.size() * shape.cells.size());
    std::vector<GridView<double>> bands(compiled.names.size());
    for (std::size_t band = 0; band < bands.size(); ++band) {
        bands[band] = {&values[band * shape.cells.size()], cols, rows};
    }
    Progress progress(report);
    kernels::rules::KernelCache cache;
    kernels::rules::map_algebra(compiled.rule.start.program, {shape, shape.cells, planes}, bands,
                                device, cache, progress);
    Outcome outcome;
    append_bits(outcome.bits, values);
    return outcome;
}

RuleTrial::Outcome RuleTrial::run(
    const terracast::rules::CompiledRule& compiled, Communicator* communicator,
    const std::function<void(kernels::rules::Ensemble&)>& drive) const {
    Progress progress(report);
    kernels::rules::KernelCache cache;
    const Window cells{0, 0, cols, rows};
    const kernels::rules::Shares shares(rows, compiled.rule.reach().row, communicator);
    if (communicator != nullptr && !communicator->narrow_to(shares.count(), progress)) return {};
    const kernels::rules::Domain domain{cells, cells, layers.value_or(1), wrap};
    kernels::rules::Simulation simulation(compiled.rule, domain, shares,
                                          inputs_for(compiled, domain.shape_for(compiled.rule)),
                                          device, cache, progress);
    const kernels::rules::Lattice& lattice = simulation.lattice();
    kernels::rules::Ensemble ensemble(compiled.rule, simulation, settings);
    if (drive) drive(ensemble);
    ensemble.advance_to(settings.members * settings.steps, progress);

    Outcome outcome{.rest = ensemble.first_rest(),
                    .patches = simulation.patches_computed(),
                    .last_share = lattice.shares().rows_of(shares.rank())};
    for (const Grid<double>& grid : ensemble.first_member()) {
        append_bits(outcome.bits, grid.view().cells());
    }
    for (const Grid<double>& grid : ensemble.take_mean()) {
        append_bits(outcome.bits, grid.view().cells());
    }
    append_bits(outcome.bits, ensemble.history());
    return outcome;
}

}  // namespace terracast::test
