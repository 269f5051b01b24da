#include "engine/tools/risk/fit_location_model.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/execution/executors/executor.hpp"
#include "engine/tools/risk/fit/fit_report.hpp"

namespace terracast {

Declaration declare(FitLocationModelOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    Parameters parameters{
        {"accidents", "Accidents",
         "A table with the columns airport, length_m (of the runway), phase (takeoff, climb, "
         "approach, go_around or landing), along_m (past the nearer end) and across_m. Optional "
         "are aircraft (light or heavy), severe (1 or 0) and from_start_m.",
         bind::table_input(options.accidents), Presence::required},
        {"aircraft", "Aircraft", "The class that the model is for: under 5,700 kg, or heavier.",
         bind::choice(options.aircraft, {"light", "heavy"})},
        {"name", "Model's name", "As results and reports will give it.",
         bind::text(options.name, {})},
        {"source", "Source of the accidents", "For the model file, and so for reports.",
         bind::text(options.source, {})},
        {"output", "Crash-location model", "A TOML file, which the risk tools take.",
         bind::model_output(options.output, "toml"), Presence::required},
        {"report", "Report", "One HTML file with the scores, the bootstrap and plots of the fit.",
         bind::page_output(options.report), Presence::suggested},
        {"scores", "Scores", "The scores on airports that were held out, for each stage of flight.",
         bind::table_output(options.scores), advanced},
        {"shares", "Accidents that give the shares",
         "How many crashes of light aircraft lie off the runway is taken from the severe ones, or "
         "from all. By default the severe, if the table tells them.",
         bind::choice(options.shares, {"severe", "all"}), advanced},
        {"window", "Window",
         "Accidents further than this past a runway's end, or from its axis, are left out.",
         bind::distance(options.window, {500, 50'000}), advanced},
        {"folds", "Folds", "The groups of airports that are held out in turn, for the scores.",
         bind::integer(options.folds, "", {2, 100}), advanced},
        {"bootstrap", "Bootstrap samples", "How often the fit is repeated on resampled airports.",
         bind::integer(options.bootstrap, "", {0, 10'000}), advanced},
        {"seed", "Seed", "For the folds and the bootstrap. The model does not depend on it.",
         bind::integer(options.seed, "", {0, 2e9}), advanced},
        {"max_iterations", "Most steps of the optimiser", "A fit that needs more is refused.",
         bind::integer(options.max_iterations, "", {1, 1e6}), advanced},
    };
    return {
        .name = "fit_location_model",
        .label = "Fit a crash-location model",
        .group = std::string(risk::tool_group),
        .summary = "Fits a crash-location model to the positions of accidents, and scores it.",
        .help =
            "The fit is by maximum likelihood. The direction in which a runway was used need not "
            "be known, and an accident with no position counts as on the runway's strip. It always "
            "runs on the CPU.",
        .tags = {"third-party risk", "airport", "maximum likelihood", "calibration",
                 "accident data"},
        .example = {{"accidents", "made_up_accidents.csv"},
                    {"output", "model.toml"},
                    {"report", "fit.html"}},
        .parameters = with_run_parameters(options, std::move(parameters)),
        .figures = {{"accident_count", "Accidents", true},
                    {"past_runway_count", "Accidents past a runway's end", true},
                    {"held_out_score", "Mean ln density, held out"},
                    {"uniform_score", "The same for an even spread"}},
    };
}

Summary fit_location_model(FitLocationModelOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    risk::Accidents accidents;
    run.read(
        [&](Progress& /*progress*/) { accidents = risk::Accidents::read(options, run.inputs()); });
    Executor executor(run, {});

    std::vector<risk::Fit> fits;
    risk::Validation validation;
    executor.compute_on_cpu([&](Progress& progress) {
        progress.expect(std::ssize(accidents.stages) * (1 + options.folds + options.bootstrap));
        const risk::Fitter fitter(accidents, options, progress);
        fits = fitter.fit_stages();
        validation = risk::Validation::of(accidents, fits, fitter, options, run.warn());
    });

    return run.finish([&](Progress& /*progress*/) {
        const risk::Scores held_out = validation.overall();
        if (held_out.count == 0) {
            throw InputError("The fit to {} does not converge once any airports are held out.",
                             accidents.name);
        }
        if (held_out.log_density < validation.uniform_log_density) {
            run.warn()(
                "On airports that were held out, the model is no better than an even spread.");
        }
        const auto model = risk::FittedModel::of(accidents, fits, validation, options);
        const risk::FitReport report{accidents, fits, validation, model, options.window};
        Results results{
            {{options.output, model.toml()}, {options.scores, report.scores()}},
            {{"accident_count", accidents.count([](const auto&) { return true; })},
             {"past_runway_count", accidents.count(&risk::AccidentSite::is_past_an_end)},
             {"held_out_score", held_out.log_density},
             {"uniform_score", validation.uniform_log_density}}};
        if (options.report) results.outputs.emplace_back(options.report, report.page(run));
        return results;
    });
}

}  // namespace terracast
