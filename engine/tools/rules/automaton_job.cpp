#include "engine/tools/rules/automaton_job.hpp"

#include "engine/execution/executors/step_executor.hpp"
#include "engine/execution/executors/tile_executor.hpp"
#include "engine/tools/rules/hexagons.hpp"
#include "kernels/core/cutting.hpp"
#include "kernels/rules/cuda_program.hpp"
#include "kernels/rules/interpreter.hpp"
#include "resources/rule_examples.hpp"

namespace terracast::rules {

namespace {

using kernels::rules::Domain;
using kernels::rules::Ensemble;
using kernels::rules::Plane;
using kernels::rules::Process;
using kernels::rules::Simulation;
using kernels::rules::Wrap;

constexpr int usual_frames = 24;
constexpr std::int64_t most_steps_of_all_members = 1'000'000'000;

CompiledRule compile_rule(const AutomatonOptions& options, const Setting& setting) {
    constexpr std::array texts{rule_examples::life, rule_examples::heat, rule_examples::wildfire,
                               rule_examples::sciddica};
    constexpr std::array<std::string_view, 4> needs{"", "", "a DEM", "a DEM and a thickness"};
    std::optional<std::string_view> example;
    if (options.example) {
        const auto index = static_cast<std::size_t>(*options.example);
        if (options.inputs.size() + 1 < index) {
            throw InputError("This `example` needs {} as `inputs`.", needs.at(index));
        }
        example = texts.at(index);
    }
    return compile_automaton(chosen_text("rule", options.rule, example),
                             example ? "example" : "rule", setting, !!options.totals);
}

bool draws_numbers(const Process& process) {
    return process.program.reads(kernels::rules::Source::Kind::key);
}

}  // namespace

AutomatonJob::AutomatonJob(Run& run, const AutomatonOptions& options)
    : run_(&run),
      options_(&options),
      inputs_(options, run.inputs()),
      setting_(inputs_.setting(options.volume)),
      compiled_(compile_rule(options, setting_)),
      ensemble_{options.members,
                options.steps,
                options.seed,
                !!options.mean,
                !!options.totals,
                options.snapshots
                    ? options.snapshot_every.value_or(divide_up(options.steps, usual_frames))
                    : 0} {
    inputs_.prepare(compiled_.givens);
    if (std::int64_t{options.members} * options.steps > most_steps_of_all_members) {
        throw InputError("`members` times `steps` may be at most {}.", most_steps_of_all_members);
    }
    if (options.volume && options.snapshots) {
        throw InputError("`snapshots` cannot show a `volume`, since their bands are steps.");
    }
    if (options.members > 1 && !options.mean && !options.totals) {
        throw InputError(
            "`output` shows only the first of the `members`. Ask for `mean` or `totals` too.");
    }
    const kernels::rules::Rule& rule = compiled_.rule;
    if (options.members > 1 && !draws_numbers(rule.start) &&
        std::ranges::none_of(rule.processes, draws_numbers)) {
        run.warn()("The rule does not use random(), so all `members` are the same.");
    }
    if (options.totals) {
        io::check_row_count(options.totals.path,
                            (options.steps + std::size_t{1}) * options.members);
    }
}

int AutomatonJob::frames() const {
    return options_->snapshots ? 1 + divide_up(options_->steps, ensemble_.snapshot_every) : 0;
}

Wrap AutomatonJob::wrap() const {
    if (options_->boundary == AutomatonBoundary::wrap) return Wrap::all;
    return inputs_.circles_the_globe() ? Wrap::cols : Wrap::none;
}

std::optional<Cell> AutomatonJob::tile_halo() const {
    const kernels::rules::Rule& rule = compiled_.rule;
    if (!rule.totals.results.empty() || setting_.is_hexagonal || setting_.layers) {
        return std::nullopt;
    }
    GridOffset halo{1.0 * rule.start.program.reach().col, 1.0 * rule.start.program.reach().row};
    for (const Process& process : rule.processes) {
        halo.cols += 1.0 * options_->steps * process.program.reach().col;
        halo.rows += 1.0 * options_->steps * process.program.reach().row;
    }
    if (halo.cols > setting_.cells.cols || halo.rows > setting_.cells.rows) return std::nullopt;
    return Cell{static_cast<int>(halo.cols), static_cast<int>(halo.rows)};
}

std::size_t AutomatonJob::bytes_for(Window cells) const {
    const kernels::rules::Rule& rule = compiled_.rule;
    // The final states, their sums and the next member's are copies, and a checkpoint copies all.
    const std::size_t copies = (options_->mean ? 3 : 1) + (options_->resume ? 3 : 0);
    const std::size_t states = rule.states.size();
    std::size_t registers = 0;
    for (const Process& each : rule.processes) {
        registers += kernels::rules::Interpreter::bytes_for(each.program);
    }
    return Domain{cells, cells, layers()}.shape_for(rule).bytes() *
               (rule.planes + states * (1 + copies)) +
           2 * sizeof(double) * cells.size() + run_->threads() * registers;
}

Plan AutomatonJob::plan() const {
    const AutomatonOptions& options = *options_;
    const Window raster = inputs_.grid().window();
    const std::int64_t returned = (options.output.in_memory ? bands() : 0) +
                                  (options.mean.in_memory ? bands() : 0) +
                                  (options.snapshots.in_memory ? frames() : 0);
    const std::size_t columns = 2 + compiled_.rule.totals.results.size();
    const std::size_t table =
        options.totals
            ? (options.steps + std::size_t{1}) * options.members *
                  (io::bytes_per_row(options.totals, columns) + 3 * sizeof(double) * columns)
            : 0;
    const kernels::rules::Rule& rule = compiled_.rule;
    const std::size_t plane_bytes =
        Domain{raster, setting_.cells, layers()}.shape_for(rule).bytes();
    double operations = 0;
    // As measured, a process takes 5 microseconds to launch, and totals make the host wait.
    const double steps = 1.0 * options.steps * options.members;
    double gpu_seconds = rule.totals.results.empty() ? 0 : 30e-6 * steps;
    for (const Process& each : rule.processes) {
        // Cells sleep outside an `active` line, which is mostly that of a narrow front.
        operations += each.program.most_operations() * (each.has_condition ? 0.1 : 1);
        gpu_seconds += kernels::rules::seconds_to_compile(each.program) + 5e-6 * steps;
    }
    return {.reach = setting_.cells,
            .results = raster,
            .bands = std::max<std::int64_t>(bands(), frames()),
            .returned_bytes = sizeof(double) * returned * raster.size() + table,
            .work = {.kernel_bytes = bytes_for(setting_.cells),
                     .cpu_seconds = kernels::rules::seconds_per_operation * operations * steps *
                                    layers() * static_cast<double>(setting_.cells.size()),
                     .more_on_gpu = rule.totals.results.size() * plane_bytes,
                     .least_on_gpu = (rule.planes + rule.states.size()) * plane_bytes,
                     .gpu_seconds = gpu_seconds,
                     .gpu_obstacle = gpu_obstacle(rule)},
            .to_shrink = std::string(options.snapshots ? "raise `snapshot_every`, or " : "") +
                         "take fewer `steps` or a smaller raster. With few steps, no totals, no "
                         "`volume` and no hexagons, a run can go by tiles"};
}

Summary AutomatonJob::run() {
    const Plan whole = plan();
    const bool fits =
        megabytes(whole.work.kernel_bytes + whole.returned_bytes) <= run_->memory_limit() &&
        whole.reach.size() <= max_grid_cells;
    const std::optional<Cell> halo = tile_halo();
    return halo && !fits ? run_in_tiles(*halo) : run_whole();
}

void AutomatonJob::begin_rasters() {
    std::vector<io::BandLabel> states;
    for (const std::string& name : compiled_.names) {
        for (int layer = 0; layer < layers(); ++layer) {
            states.push_back({setting_.layers ? fmt::format("{}, layer {}", name, layer) : name});
        }
    }
    std::vector<io::BandLabel> steps(frames());
    for (int frame = 0; frame < frames(); ++frame) {
        steps[frame] =
            io::snapshot_label(frame, std::min(frame * ensemble_.snapshot_every, options_->steps));
    }
    const auto begin = [&](const RasterOutput& output, const auto& labels, RuleDataType type) {
        sinks_[&output] = run_->begin(output, inputs_.grid(), labels, format_for(type));
    };
    begin(options_->output, states, options_->data_type);
    begin(options_->snapshots, steps, options_->data_type);
    begin(options_->mean, states, RuleDataType::float64);
}

void AutomatonJob::put(const RasterOutput& output, int band, const Grid<double>& values,
                       Window held, Window tile, Misfits& misfits, const PutBand& to) const {
    Grid<double> cells(tile.cols, tile.rows);
    if (setting_.is_hexagonal) {
        resample_rows(values.view(), cells.view());
    } else {
        paste(values.view(), held, cells.view(), tile);
    }
    misfits.fit(
        format_for(&output == &options_->mean ? RuleDataType::float64 : options_->data_type),
        cells.view());
    to(output, band, cells.view());
}

void AutomatonJob::put_states(Ensemble& ensemble, Window held, Window tile, Misfits& misfits,
                              const PutBand& to) const {
    for (int band = 0; const Grid<double>& values : ensemble.first_member()) {
        put(options_->output, band++, values, held, tile, misfits, to);
    }
    for (int band = 0; const Grid<double>& values : ensemble.take_mean()) {
        put(options_->mean, band++, values, held, tile, misfits, to);
    }
}

Table AutomatonJob::table_of(std::span<const double> history) const {
    const std::size_t width = 2 + compiled_.rule.totals.results.size();
    const auto column = [&]<class T>(std::size_t index, T) {
        std::vector<T> values;
        for (; index < history.size(); index += width) {
            values.push_back(static_cast<T>(history[index]));
        }
        return values;
    };
    Table table{{"member", column(0, int{})}, {"step", column(1, int{})}};
    for (std::size_t index = width - compiled_.names.size();
         const std::string& name : compiled_.names) {
        table.push_back({"total_" + name, column(index++, double{})});
    }
    return table;
}

Results AutomatonJob::results(const Misfits& misfits, int rest_step) {
    misfits.report(run_->warn());
    run_->summary().texts["names"] = inputs_.legend();
    Results made{.figures = figures_of(*sinks_.at(&options_->output), run_->warn())};
    made.figures["rest_step"] = rest_step > 0 ? rest_step : std::nan("");
    return made;
}

Summary AutomatonJob::run_whole() {
    const Window cells = setting_.cells;
    const Window raster = inputs_.grid().window();
    const kernels::rules::Shares shares = shares_of(*run_, cells.rows, compiled_.rule.reach().row);
    const int all_steps = options_->members * options_->steps;
    StepExecutor executor(*run_, plan(), shares.count(), all_steps, all_steps);
    const Domain domain{cells, cells, layers(), wrap()};
    std::vector<Plane> givens;
    run_->read([&](Progress& progress) {
        givens = inputs_.read(compiled_, domain.shape_for(compiled_.rule), cells, {}, progress);
    });
    begin_rasters();

    Misfits misfits;
    Progress uncounted([&](double) { return run_->progress().poll(), true; });
    const PutBand to_sink = [&](const RasterOutput& output, int band,
                                GridView<const double> values) {
        sinks_.at(&output)->put(band, values, uncounted);
    };
    std::optional<Simulation> simulation;
    std::optional<Ensemble> made_ensemble;
    executor.compute_steps([&](Device device, Progress& progress) {
        misfits = {};
        simulation.emplace(compiled_.rule, domain, shares, givens, device, kernels_, progress);
        made_ensemble.emplace(
            compiled_.rule, *simulation, ensemble_, [&](int frame, const Grid<double>& values) {
                put(options_->snapshots, frame, values, cells, raster, misfits, to_sink);
            });
        progress.expect(all_steps);
        executor.advance(*made_ensemble, progress);
    });
    return run_->finish([&](Progress& /*progress*/) {
        Ensemble& ensemble = made_ensemble.value();
        put_states(ensemble, cells, raster, misfits, to_sink);
        Results made = results(misfits, ensemble.first_rest());
        if (options_->totals) {
            made.outputs.emplace_back(options_->totals, table_of(ensemble.history()));
        }
        return made;
    });
}

Summary AutomatonJob::run_in_tiles(Cell halo) {
    const Window raster = inputs_.grid().window();
    const io::Edges edges{wrap() == Wrap::none ? Edge::shrink : Edge::wrap,
                          wrap() == Wrap::all ? Edge::wrap : Edge::shrink};
    const Window existing = raster.grown(
        Cell{edges.cols == Edge::wrap ? halo.col : 0, edges.rows == Edge::wrap ? halo.row : 0});
    TileExecutor executor(*run_, plan(), [&](Window tile) {
        const Window grown = tile.grown(halo);
        const Window held{0, 0, std::min(grown.cols, existing.cols),
                          std::min(grown.rows, existing.rows)};
        return Footprint{held, bytes_for(held)};
    });
    begin_rasters();

    Misfits all_misfits;
    executor.compute_tiles(
        [&](Window tile, Progress& reading) -> PartStep {
            const Window held = overlap(tile.grown(halo), existing);
            const Domain domain{raster, held};
            const std::vector<Plane> givens =
                inputs_.read(compiled_, domain.shape_for(compiled_.rule), held, edges, reading);
            return [this, tile, held, domain, givens](Device device, Progress& progress,
                                                      const TileSink& sink) {
                Simulation simulation(compiled_.rule, domain, {held.rows, 0, nullptr}, givens,
                                      device, kernels_, progress);
                Misfits misfits;
                Ensemble ensemble(compiled_.rule, simulation, ensemble_,
                                  [&](int frame, const Grid<double>& values) {
                                      put(options_->snapshots, frame, values, held, tile, misfits,
                                          sink);
                                  });
                progress.expect(std::int64_t{options_->members} * options_->steps);
                ensemble.advance_to(options_->members * options_->steps, progress);
                put_states(ensemble, held, tile, misfits, sink);
                sink.add_partial(misfits.as_partial());
            };
        },
        [&](const PartialResult& partial) { all_misfits.include(partial); });
    return run_->finish([&](Progress& /*progress*/) { return results(all_misfits, 0); });
}

}  // namespace terracast::rules
