#include "engine/tools/detection/detect_objects.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/execution/executors/tile_executor.hpp"
#include "engine/tools/detection/adaptation.hpp"
#include "engine/tools/detection/object_outputs.hpp"
#include "engine/tools/detection/search.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace {

using namespace detection;

/// Without `max_size`, in pixels. A tile needs half of it as its halo.
constexpr double longest_usual_window = 2048;

/// What merging takes for each window that passes.
constexpr std::size_t bytes_per_window = 120;

std::vector<double> angles_of(const std::vector<double>& rotations, double turn) {
    std::vector<double> angles;
    if (rotations.size() == 1 && rotations[0] >= 1 && rotations[0] <= 36 &&
        rotations[0] == std::floor(rotations[0])) {
        while (static_cast<double>(angles.size()) < rotations[0]) {
            angles.push_back(360 * static_cast<double>(angles.size()) / rotations[0]);
        }
    } else {
        for (const double each : rotations.empty() ? std::vector{0.0} : rotations) {
            if (const double angle = std::fmod(each + 360, 360);
                std::ranges::count(angles, angle) == 0) {
                angles.push_back(angle);
            }
        }
    }
    if (angles.size() > 360) {
        throw InputError("`rotations` has {} angles, and the limit is 360.", angles.size());
    }
    for (double& angle : angles) angle = std::fmod(angle + turn + 360, 360);
    return angles;
}

std::vector<Level> levels_of(const DetectObjectsOptions& options, const Detector& detector,
                             const Imagery& imagery, const Warn& warn) {
    const Cell window = detector.cascade.window;
    const double metres = imagery.cell_size() / detector.margin();
    const double least_metres = std::max(window.col, window.row) * metres;
    // A detector's metres say nothing of an image with no place, nor its pixels of a map.
    const bool has_sizes =
        detector.training && (detector.training->cell_size > 0) == imagery.own_grid().is_placed;
    double least = options.min_size.value_or(has_sizes ? detector.training->min_size : 0);
    double most = options.max_size.value_or(has_sizes ? detector.training->max_size
                                                      : longest_usual_window * metres);
    if (least > most && !options.min_size) least = 0;
    if (least > most && !options.max_size) most = std::max(least, longest_usual_window * metres);
    if (least > most) {
        throw InputError("`min_size` is {} m, which is above `max_size`, {} m.", least, most);
    }
    if (least > 0 && least < 0.9 * least_metres) {
        warn(
            fmt::format("`min_size` is {:.3g} m, but on this image the detector's window shows "
                        "nothing under {:.3g} m. Smaller objects need finer pixels.",
                        least, least_metres));
    }
    if (!options.max_size && !has_sizes &&
        std::min(imagery.size().col, imagery.size().row) >
            longest_usual_window * options.scale_step) {
        warn(fmt::format(
            "No object over {:.4g} m is looked for. Set `max_size`; a smaller one is faster too.",
            most));
    }
    // The slack allows for a map's scale.
    std::vector<Level> levels = levels_for(window, imagery.size(), options.scale_step,
                                           0.998 * least / metres, 1.002 * most / metres);
    if (levels.empty()) {
        throw InputError(
            "No window has a size from `min_size` to `max_size`, {:.4g} to {:.4g} m. On {}, of {} "
            "x {} pixels, they start at {:.4g} m and grow by `scale_step`.",
            least, most, imagery.name(), imagery.size().col, imagery.size().row, least_metres);
    }
    return levels;
}

/// The cells that a tile's windows need.
Window reach_of(Window tile, const Sweep& sweep, const Cascade& cascade, Window all) {
    const Window reach = overlap(tile.grown(sweep.halo_for(cascade) + 4), all);
    // Whether OpenCV skips a window depends on all those to its left.
    return sweep.skips ? Window{0, reach.row, reach.end_col(), reach.rows} : reach;
}

TileExecutor executor_for(Run& run, const DetectObjectsOptions& options, const Detector& detector,
                          const Imagery& imagery, const Sweep& sweep) {
    const Window all = imagery.grid().window();
    const int halo = sweep.halo_for(detector.cascade) + 4 + imagery.reach_of(detector.recipe);
    double windows_per_cell = 0;
    for (const Level level : sweep.levels) {
        windows_per_cell += std::pow(level.scale * static_cast<double>(level.step), -2);
    }
    // Beside the pixels: their halves, the sums of the voids, and OpenCV's marks.
    const double bytes = static_cast<double>(Imagery::bytes_per_cell(detector.recipe)) + 5 +
                         (sweep.skips ? windows_per_cell : 0);
    const auto footprint_of = [=, channels = detector.cascade.channels, turns = sweep.turns(),
                               skips = sweep.skips](Window tile) {
        const Window reach{0, 0, skips ? all.cols : std::min(tile.cols + 2 * halo, all.cols),
                           std::min(tile.rows + 2 * halo, all.rows)};
        const double turned = turns ? 0.7 * channels * std::pow(reach.cols + reach.rows, 2) : 0;
        // A quarter of the memory is kept for the windows that pass.
        return Footprint{
            reach,
            static_cast<std::size_t>(bytes * static_cast<double>(reach.size()) + turned) / 3 * 4};
    };
    const std::size_t in_memory =
        (options.score_map.in_memory ? 1 : 0) + (options.density.in_memory ? 1 : 0);
    constexpr double seconds_per_window = 0.1e-6;
    return {run,
            {.reach = all,
             .results = all,
             .returned_bytes = sizeof(float) * in_memory * imagery.own_grid().window().size(),
             .work = {footprint_of(all).bytes, seconds_per_window * windows_per_cell *
                                                   static_cast<double>(all.size()) *
                                                   static_cast<double>(sweep.rotations.size())},
             .to_shrink = "set a smaller `max_size`"},
            footprint_of};
}

PartialResult packed(const Found& found) {
    std::vector<double> numbers;
    for (const auto& [box, score, rotation, count] : found.windows) {
        numbers.insert(numbers.end(), {box.x, box.y, box.width, box.height, score, rotation});
    }
    PartialResult partial;
    partial.add("windows", std::move(numbers));
    partial.add("scanned", found.scanned);
    partial.add("dull", found.dull);
    return partial;
}

void unpack(const PartialResult& partial, Found& all) {
    for (std::span each = partial.list<double>("windows"); each.size() >= 6;
         each = each.subspan(6)) {
        all.windows.push_back({{each[0], each[1], each[2], each[3]},
                               static_cast<float>(each[4]),
                               static_cast<float>(each[5])});
    }
    all.scanned += partial.value<std::int64_t>("scanned");
    all.dull += partial.value<std::int64_t>("dull");
}

void check_count(const Found& found, const Sweep& sweep) {
    if (found.windows.size() <= sweep.most_windows) return;
    throw InputError(
        "Over {} windows pass the detector, which is more than `memory_limit` holds. Raise that or "
        "`min_size`, or set a smaller `area`.",
        sweep.most_windows);
}

void keep_chosen(std::vector<Object>& objects, double least_score, int least_windows,
                 const Area& area) {
    std::erase_if(objects, [&](const Object& each) {
        return each.score < least_score || each.windows < least_windows ||
               !area.covers(each.box.x, each.box.y);
    });
}

}  // namespace

Declaration declare(DetectObjectsOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    const Parameters own{
        {"detector", "Detector", "From train_detector, or one of OpenCV's Haar or LBP cascades.",
         bind::file_input(options.detector, "xml"), Presence::required},
        {"area", "Area", "Polygons. Only the objects whose centres lie in them are kept.",
         bind::layer_input(options.area, {"polygon"})},
        {"min_size", "Smallest object",
         "Its longer side. By default the detector's, or its window.",
         bind::distance(options.min_size, {0, 1e7})},
        {"max_size", "Largest object", "By default the detector's, or 2,048 pixels.",
         bind::distance(options.max_size, {1e-6, 1e7})},
        {"min_score", "Least score",
         "A higher one gives fewer false alarms, and more misses. By default, merged objects need "
         "the one that did best in training, adjusted to this image and this scan.",
         bind::number(options.min_score, "", {-1e9, 1e9})},
        {"output", "Objects", "A box for each, the best first.",
         bind::layer_output(options.output, Geometry::polygon, styles::objects),
         Presence::required},
        {"centres", "Centres", "A point for each object.",
         bind::layer_output(options.centres, Geometry::point, styles::object_centres)},
        {"score_map", "Score map", "The best score of the objects over each cell, or 0.",
         bind::raster_output(options.score_map, "", styles::values)},
        {"density", "Density", "The objects per hectare, in blocks.",
         bind::raster_output(options.density, "1/ha", styles::values)},
        {"rotations", "Rotations",
         "For a detector that knows its objects one way up: how many to try, from 1 to 36, or a "
         "list of angles, clockwise.",
         bind::numbers(options.rotations, {-360, 360}), advanced},
        {"scale_step", "Scale step", "From one size of the window to the next.",
         bind::number(options.scale_step, "", {1.01, 4}), advanced},
        {"merge", "Merge",
         "Make one object of the windows around it. Otherwise each window is given whole, with the "
         "sum of the last stage as its score.",
         bind::flag(options.merge), advanced},
        {"overlap", "Overlap",
         "Of two boxes whose intersection over union is greater, only the better is kept.",
         bind::number(options.overlap, "", {0, 1}), advanced},
        {"min_windows", "Least windows", "How many a merged object must have.",
         bind::integer(options.min_windows, "", {1, 1'000'000}), advanced},
        {"density_size", "Blocks of the density",
         "Their side. By default, that of ten usual objects.",
         bind::distance(options.density_size, {1e-3, 1e7}), advanced},
        {"opencv_scan", "Scan as OpenCV does",
         "Skip the window after one that the first stage rejects. It finds fewer, and is no "
         "faster.",
         bind::flag(options.opencv_scan), advanced},
        resume_parameter(options),
    };
    return {
        .name = "detect_objects",
        .label = "Detect objects",
        .group = "Detection",
        .summary =
            "Finds objects such as tree crowns or mounds in an image or a DEM, with a trained "
            "cascade.",
        .help =
            "A window slides over the image at every size, and a cascade of simple tests rejects "
            "all but the likely ones. It suits compact objects of one look; a neural network does "
            "better on others. Check its results.",
        .tags = {"object detection", "viola", "jones", "haar", "lbp", "cascade", "opencv", "trees",
                 "count", "orthophoto", "imagery"},
        .example = {{"input", "dem.tif"}, {"detector", "mounds.xml"}, {"output", "objects.gpkg"}},
        .parameters = with_imagery_parameters(options, own),
        .figures = {{"objects", "Objects", true},
                    {"windows_passed", "Windows that passed", true},
                    {"least_score", "Least score", false, 3}},
    };
}

Summary detect_objects(DetectObjectsOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    if (!options.merge && options.min_windows > 1) throw InputError("`min_windows` needs `merge`.");
    Detector detector = read_detector(options.detector, run.inputs());
    Imagery imagery(options.input, options.bands, run.inputs(), detector.training);
    Recipe& recipe = detector.recipe;
    imagery.use(recipe.channels);
    if (recipe.channels == Channels::terrain && !options.stretch.empty()) {
        throw InputError("A detector for terrain takes no `stretch`.");
    }
    // Gradients and slopes depend on the size of the pixels.
    if (detector.training && detector.cascade.averages()) {
        imagery.coarsen_to(detector.training->cell_size);
    }
    const Area area(options.area, {imagery.grid(), run.inputs()});
    const Sweep sweep{levels_of(options, detector, imagery, run.warn()),
                      angles_of(options.rotations, turn_of(detector, imagery)), options.opencv_scan,
                      std::clamp<std::size_t>(run.memory_limit() * 250'000 / bytes_per_window,
                                              100'000, Search{}.most_hits)};
    if (sweep.skips && sweep.turns()) throw InputError("`opencv_scan` takes no `rotations`.");
    const bool is_another_image = check_image(detector, imagery, run.warn());
    if (options.opencv_scan && turn_of(detector, imagery) != 0) {
        throw InputError(
            "North lies otherwise here than in the training, and `opencv_scan` cannot turn the "
            "image. Switch it off.");
    }
    TileExecutor executor = executor_for(run, options, detector, imagery, sweep);
    run.read([&](Progress& /*progress*/) {
        if (recipe.channels != Channels::terrain) {
            recipe.stretch = imagery.stretch(options.stretch, recipe.stretch);
        }
    });

    const Window all = imagery.grid().window();
    // Windows beyond the area still decide what is merged within it.
    const int margin = 2 * sweep.halo_for(detector.cascade);
    Found found;
    executor.compute_tiles(
        [&](Window whole, Progress& reading) -> PartStep {
            const Window cells = overlap(whole, area.window_in(imagery.grid()).grown(margin));
            if (cells.empty() || !area.touches(cells.grown(margin))) {
                return
                    [](Device, Progress&, const TileSink& sink) { sink.add_partial(packed({})); };
            }
            const auto tile = std::make_shared<const Tile>(
                cells, imagery.read(reach_of(cells, sweep, detector.cascade, all), recipe, reading),
                sweep.most_scale_for(detector.cascade));
            return [&, tile](Device device, Progress& progress, const TileSink& sink) {
                progress.expect(tile->cells().size() * std::ssize(sweep.rotations));
                const Found own = search(detector.cascade, sweep, *tile, device, progress);
                check_count(own, sweep);
                sink.add_partial(packed(own));
            };
        },
        [&](const PartialResult& partial) {
            unpack(partial, found);
            check_count(found, sweep);
        });

    return run.finish([&](Progress& progress) {
        if (found.dull > found.scanned / 2) {
            run.warn()(fmt::format(
                "{:.0f}% of the windows have too little contrast, and were skipped. If objects lie "
                "there, set `nodata`, or a narrower `stretch`.",
                100.0 * static_cast<double>(found.dull) / static_cast<double>(found.scanned)));
        }
        const auto passed = static_cast<double>(found.windows.size());
        std::vector<Object> objects = options.merge ? objects_of(std::move(found.windows), detector,
                                                                 options.overlap, progress)
                                                    : std::move(found.windows);
        sort_best_first(objects);
        double least = options.min_score.value_or(nodata);
        if (!options.min_score && options.merge && detector.training) {
            least = least_score_for(detector, imagery, is_another_image, options.scale_step,
                                    sweep.rotations.size(), values_of(objects, &Object::score));
        }
        keep_chosen(objects, least, options.min_windows, area);
        if (objects.empty()) {
            run.warn()("No object was found. Check the sizes, or lower `min_score`.");
        }
        Results results{{},
                        {{"objects", static_cast<double>(objects.size())},
                         {"windows_passed", passed},
                         {"least_score", least}}};
        results.outputs.push_back(
            {options.output, features_of(objects, imagery, Geometry::polygon)});
        if (options.centres) {
            results.outputs.push_back(
                {options.centres, features_of(objects, imagery, Geometry::point)});
        }
        ObjectMaps maps(objects, imagery, area);
        if (io::RasterSink* const sink = run.begin(options.score_map, imagery.own_grid())) {
            maps.write_scores(*sink, progress);
        }
        if (io::RasterSink* const sink = run.begin(options.density, imagery.own_grid())) {
            std::vector<double> sides = values_of(
                objects, [&](const Object& each) { return each.box.width * imagery.cell_size(); });
            std::ranges::sort(sides);
            maps.write_density(
                *sink,
                options.density_size.value_or(sides.empty() ? 1e7 : 10 * sides[sides.size() / 2]),
                progress);
        }
        return results;
    });
}

}  // namespace terracast
