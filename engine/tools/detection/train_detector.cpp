#include "engine/tools/detection/train_detector.hpp"

#include <ranges>

#include "engine/catalogue/bindings.hpp"
#include "engine/execution/executors/executor.hpp"
#include "engine/io/report/numbers.hpp"
#include "engine/tools/detection/adaptation.hpp"
#include "engine/tools/detection/scores.hpp"
#include "engine/tools/detection/trainer.hpp"
#include "kernels/core/cutting.hpp"

namespace terracast {

namespace {

using namespace detection;

/// Stretches the relief of the examples themselves over the bytes, since mounds are low beside
/// hills.
Recipe terrain_recipe(Imagery& imagery, const Examples& examples, Progress& progress) {
    Recipe recipe{.channels = Channels::terrain,
                  .radius = examples.side_at(0.5) * imagery.cell_size()};
    std::vector<Relief> reliefs;
    std::vector<float> tallest;
    const std::vector<Box>& objects = examples.objects();
    for (std::size_t index = 0; index < objects.size(); index += objects.size() / 200 + 1) {
        const Box& box = objects[index];
        const Window cells =
            overlap(Window::of({static_cast<int>(box.x), static_cast<int>(box.y)})
                        .grown(static_cast<int>(std::min(side_of(box) / 2, 500.0))),
                    imagery.grid().window());
        if (cells.empty()) continue;
        float& most = tallest.emplace_back(0);
        for (const float height : reliefs.emplace_back(imagery.relief(cells, recipe, progress))
                                      .above_mean.view()
                                      .cells()) {
            most = std::fmax(most, std::abs(height));
        }
    }
    std::vector<float> ranked = tallest;
    std::ranges::sort(ranked);
    std::vector<float> heights;
    std::vector<float> slopes;
    for (std::size_t index = 0; index < reliefs.size(); ++index) {
        // The few examples beside a cliff, or a collar with no tag, would flatten all others.
        if (tallest[index] > 10 * ranked[ranked.size() / 2]) continue;
        const Relief& relief = reliefs[index];
        for_each_cell(relief.slope.view(), relief.slope.view().window(),
                      [&](Cell cell, float slope) {
                          if (!std::isfinite(slope + relief.above_mean[cell])) return;
                          heights.push_back(std::abs(relief.above_mean[cell]));
                          slopes.push_back(slope);
                      });
    }
    if (heights.empty()) throw InputError("All of `examples` lie on nodata in {}.", imagery.name());
    const auto most_of = [](std::vector<float>& values) {
        const auto at = values.begin() + std::ssize(values) * 95 / 100;
        std::ranges::nth_element(values, at);
        return std::max(1.25 * *at, 1e-3);
    };
    const double height = most_of(heights);
    recipe.stretch = {-height, height};
    recipe.steepest = most_of(slopes);
    return recipe;
}

/// The tiles that hold labelled ground or a counter-example.
std::vector<Window> tiles_for(const Examples& examples, Window all) {
    const Tiling tiling{all, 2560, 2560};
    std::vector<Window> tiles;
    for (int index = 0; index < tiling.size(); ++index) {
        Window wanted =
            examples.touches(tiling[index]) ? overlap(tiling[index], examples.window()) : Window{};
        for (const Box& box : examples.counter_examples()) {
            wanted = united(wanted,
                            overlap(Window::of({static_cast<int>(box.x), static_cast<int>(box.y)}),
                                    tiling[index]));
        }
        if (!wanted.empty()) tiles.push_back(wanted);
    }
    return tiles;
}

/// F1 is flat around its best, and noisy. So the geometric middle of the scores that are nearly as
/// good is taken. They reach down to the first that is not.
Tally threshold_of(const Matching& matching) {
    const std::vector<Tally>& curve = matching.curve;
    const auto is_good = [enough = 0.95 * matching.best().f1()](const Tally& each) {
        return each.f1() >= enough;
    };
    if (curve.empty()) return matching.all;
    const auto after = std::ranges::find_if(std::views::reverse(curve), is_good).base();
    const float highest = std::ranges::find_if(curve, is_good)->score;
    const float middle =
        std::min(highest, std::sqrt(highest * std::max(after != curve.end() ? after->score : 0,
                                                       (after - 1)->score / 10)));
    Tally chosen = *std::ranges::find_if(std::views::reverse(curve),
                                         [&](const Tally& each) { return each.score >= middle; });
    chosen.score = middle;
    return chosen;
}

Page report_of(const Detector& detector, const Examples& examples, std::size_t used,
               std::span<const StageRecord> records, const Matching& matching,
               const std::vector<std::string>& warnings) {
    const Training training = detector.training.value_or(Training{});
    const Tally chosen = threshold_of(matching);
    Page page("A trained detector");
    page.subtitle(fmt::format("{} examples, in {}, {} turns, for objects of {} to {} m", used,
                              channel_names.at(static_cast<std::size_t>(detector.recipe.channels)),
                              training.turns ? "with" : "without", io::rounded(training.min_size),
                              io::rounded(training.max_size)));
    for (const std::string& warning : warnings) page.notice(warning);
    page.heading(examples.holds_back() ? "On ground that was held back"
                                       : "On the ground that it was trained on");
    page.table({{"Objects", "Least score", "Hits", "False alarms", "Misses", "Precision", "Recall",
                 "F1", "Average precision"},
                {std::to_string(chosen.references), io::rounded(chosen.score),
                 std::to_string(chosen.hits), std::to_string(chosen.detections - chosen.hits),
                 std::to_string(chosen.references - chosen.hits),
                 io::rounded(chosen.precision(), 2), io::rounded(chosen.recall(), 2),
                 io::rounded(chosen.f1(), 2), io::rounded(matching.average_precision(), 2)}});
    page.drawing(io::drawn(plot_of(matching), "curve.svg"));
    page.paragraph(
        "The least score was chosen on the same objects, so these figures are a little high. "
        "Expect lower ones on another image, and check the results.");
    page.heading("Stages");
    Page::Rows rows{
        {"Stage", "Stumps", "Windows of background", "Share of all windows that reach it"}};
    for (const auto& [stumps, negatives, passing] : records) {
        rows.push_back({std::to_string(rows.size()), std::to_string(stumps),
                        std::to_string(negatives), io::rounded(100 * passing, 2) + "%"});
    }
    page.table(rows);
    return page;
}

}  // namespace

Declaration declare(TrainDetectorOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    const Parameters own{
        {"examples", "Examples",
         "A box or a point for every object in the area. It takes at least 10, and 50 or more to "
         "do well.",
         bind::layer_input(options.examples, {"polygon", "point"}), Presence::required},
        {"size", "Size", "The width of the objects that are points.",
         bind::distance(options.size, {1e-6, 1e6})},
        {"area", "Area",
         "Polygons within which every object is drawn. The rest of them is taken as background.",
         bind::layer_input(options.area, {"polygon"})},
        {"counter_examples", "Counter-examples",
         "What is no object, anywhere on the image. Of the result of score_detections, only the "
         "false alarms count.",
         bind::layer_input(options.counter_examples, {"polygon", "point"})},
        {"channels", "Channels",
         "auto takes colour for three bands, terrain for one of heights, and otherwise grey. "
         "OpenCV can run a grey detector.",
         bind::choice(options.channels, {channel_names.begin(), channel_names.end()})},
        {"turns", "Turn the examples",
         "Also mirror them, so that the detector holds under another sun. On this image it then "
         "does a little worse.",
         bind::flag(options.turns)},
        {"output", "Detector", "For detect_objects.", bind::model_output(options.output, "xml"),
         Presence::required},
        {"report", "Report", "How well it did on the ground that was held back.",
         bind::page_output(options.report), Presence::suggested},
        {"window", "Window", "Its side. An object takes 1 / 1.4 of it.",
         bind::integer(options.window, "pixels", {8, 48}), advanced},
        {"stages", "Stages", "At most so many. Training ends sooner if no background is left.",
         bind::integer(options.stages, "", {2, 30}), advanced},
        {"validation", "Share held back",
         "Of the examples, in blocks of ground, to choose the least score and test the detector.",
         bind::number(options.validation, "", {0, 0.75}), advanced},
        {"seed", "Seed", "One seed gives one file.",
         bind::integer(options.seed, "", {0, 2'000'000'000}), advanced},
    };
    return {
        .name = "train_detector",
        .label = "Train detector",
        .group = "Detection",
        .summary =
            "Learns in seconds what an object looks like, from boxes drawn on an image or a DEM.",
        .help =
            "It trains a cascade of Haar features by Gentle AdaBoost, against the rest of the "
            "area. Draw every object there: any other teaches it to miss its like. It suits "
            "compact objects of one look.",
        .tags = {"object detection", "training", "machine learning", "adaboost", "haar", "cascade",
                 "opencv", "trees", "imagery"},
        .example = {{"input", "dem.tif"},
                    {"examples", "mounds.csv"},
                    {"area", "surveyed.csv"},
                    {"output", "detector.xml"}},
        .parameters = with_imagery_parameters(options, own),
        .figures = {{"examples_used", "Examples trained on", true},
                    {"examples_held_back", "Examples held back", true},
                    {"stages_trained", "Stages", true},
                    {.key = "channels_used", .label = "Channels", .is_text = true},
                    {"min_score", "Least score"},
                    {"precision", "Precision", false, 3},
                    {"recall", "Recall", false, 3},
                    {"f1", "F1", false, 3},
                    {"average_precision", "Average precision", false, 3}},
    };
}

Summary train_detector(TrainDetectorOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    Imagery imagery(options.input, options.bands, run.inputs());
    const Channels channels =
        options.channels == Channels::automatic ? imagery.likely_channels() : options.channels;
    imagery.use(channels);
    if (channels == Channels::terrain && !options.stretch.empty()) {
        throw InputError("A detector for terrain takes no `stretch`.");
    }
    Dice dice(options.seed);
    const Examples examples(options, imagery, run.inputs(), dice);

    Detector detector{{.window = {options.window, options.window}, .channels = count_of(channels)},
                      {channels}};
    Training& training = detector.training.emplace();
    const double least = options.window / training.margin;
    if (examples.side_at(0.5) < 0.75 * least) {
        throw InputError(
            "Half of `examples` are under {:.3g} pixels wide, and a `window` of {} needs {:.3g}. "
            "Set a smaller one, or take a finer image.",
            examples.side_at(0.5), options.window, least);
    }
    training = {.cell_size = imagery.own_grid().is_placed ? imagery.cell_size() : 0,
                .min_size = std::max(examples.side_at(0.02) / usual_scale_step, least) *
                            imagery.cell_size(),
                .max_size = std::max(examples.side_at(0.99), least) * usual_scale_step *
                            imagery.cell_size(),
                .turns = options.turns,
                .image = imagery.fingerprint(),
                .bands = imagery.bands(),
                .band_count = imagery.band_count(),
                .azimuth = imagery.azimuth()};
    const double pixels = training.margin / imagery.cell_size();
    const Sweep sweep{levels_for(detector.cascade.window, imagery.size(), usual_scale_step,
                                 0.998 * training.min_size * pixels,
                                 1.002 * training.max_size * pixels)};
    if (sweep.levels.empty()) {
        throw InputError("`examples` are too large for {}. Check that each feature is one object.",
                         imagery.name());
    }

    // A turned window reaches further.
    const int halo = 2 * sweep.halo_for(detector.cascade);
    const Window all = imagery.grid().window();
    const std::vector<Window> windows = tiles_for(examples, all);
    std::size_t cells = 0;
    for (const Window each : windows) cells += overlap(each.grown(halo), all).size();
    constexpr std::size_t boosting_bytes = 120'000'000;
    constexpr double seconds_per_cell = 1e-6;
    Executor executor(
        run, {.work = {boosting_bytes + cells * (4 + Imagery::bytes_per_cell(detector.recipe)),
                       seconds_per_cell * static_cast<double>(cells)},
              .to_shrink = "set a smaller `area`"});
    std::vector<Tile> tiles;
    run.read([&](Progress& progress) {
        detector.recipe = channels == Channels::terrain
                              ? terrain_recipe(imagery, examples, progress)
                              : Recipe{channels, imagery.stretch(options.stretch, {})};
        for (const Window each : windows) {
            tiles.emplace_back(
                each, imagery.read(overlap(each.grown(halo), all), detector.recipe, progress),
                sweep.most_scale_for(detector.cascade));
        }
    });

    std::optional<Trained> trained;
    executor.compute([&](Device device, Progress& progress) {
        progress.expect(options.stages + 1);
        trained =
            Trainer(detector, examples, tiles, sweep, dice).train(options.stages, device, progress);
    });
    return run.finish([&](Progress& /*progress*/) -> Results {
        const auto& [records, used, matching] = trained.value();
        const Tally chosen = threshold_of(matching);
        training.min_score = chosen.score;
        training.usual_score = usual_score_of(values_of(matching.curve, &Tally::score));
        if (!examples.holds_back()) {
            run.warn()(
                "No ground is held back, so the detector is tested on its own examples. Its "
                "figures and its least score are too high.");
        }
        if (chosen.f1() < 0.25) {
            run.warn()(
                "The detector finds its objects poorly. Check that all are drawn, and that they "
                "look alike.");
        }
        run.summary().texts["channels_used"] = channel_names.at(static_cast<std::size_t>(channels));
        return {{{options.output, xml_of(detector)},
                 {options.report,
                  report_of(detector, examples, used, records, matching, run.summary().warnings)}},
                {{"examples_used", static_cast<double>(used)},
                 {"examples_held_back", examples.holds_back() ? chosen.references : 0},
                 {"stages_trained", static_cast<double>(records.size())},
                 {"min_score", chosen.score},
                 {"precision", chosen.precision()},
                 {"recall", chosen.recall()},
                 {"f1", chosen.f1()},
                 {"average_precision", matching.average_precision()}}};
    });
}

}  // namespace terracast
