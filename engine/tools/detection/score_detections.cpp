#include "engine/tools/detection/score_detections.hpp"

#include "engine/catalogue/bindings.hpp"
#include "engine/execution/executors/executor.hpp"
#include "engine/io/table/number_columns.hpp"
#include "engine/tools/detection/layers.hpp"
#include "engine/tools/detection/scores.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace {

using kernels::detection::Matching;
using kernels::detection::Object;
using kernels::detection::Tally;

/// The features of a layer that count, the best first.
struct Boxes {
    Boxes(const io::InputTable& table, std::optional<std::size_t> scores,
          const detection::Area& area, const GeoTransform& plane, const Warn& warn) {
        const io::NumberColumns numbers(table,
                                        scores ? std::vector{*scores} : std::vector<std::size_t>());
        std::vector<std::pair<Object, const io::Row*>> all;
        for (const io::Row& row : table.rows) {
            if (!row.shape) {
                warn(fmt::format("{} has features with no place, which are left out.", table.name));
                continue;
            }
            const Object object{detection::box_of(table, row, plane),
                                scores ? static_cast<float>(numbers.at(row, *scores)) : 1};
            if (!std::isfinite(object.score)) {
                throw table.bad_cell(row, scores.value_or(0), "must be a number");
            }
            if (area.covers(object.box.x, object.box.y)) all.emplace_back(object, &row);
        }
        std::ranges::stable_sort(all, std::greater(),
                                 [](const auto& each) { return each.first.score; });
        for (const auto& [object, row] : all) {
            objects.push_back(object);
            rows.push_back(row);
        }
    }

    std::vector<Object> objects;
    std::vector<const io::Row*> rows;
};

Features outcomes_of(const Boxes& found, const Boxes& references, const Matching& matching,
                     const Georeference& plane) {
    std::vector<std::string> outcomes;
    std::vector<float> scores;
    std::vector<float> overlaps;
    std::vector<io::Shape> shapes;
    const auto add = [&](const char* outcome, const Boxes& boxes, std::size_t index, float score,
                         double overlap, double side) {
        const io::Shape& shape = boxes.rows[index]->shape;
        const detection::Box& box = boxes.objects[index].box;
        const Coordinates corner = plane.transform.to_map(box.x - side / 2, box.y - side / 2);
        outcomes.emplace_back(outcome);
        scores.push_back(score);
        overlaps.push_back(static_cast<float>(overlap));
        const io::Shape polygons = shape.dimension() == 2 ? shape.as_valid_polygons() : io::Shape();
        shapes.push_back(
            polygons ? polygons
                     : io::Shape::outline({corner.x, side, 0, corner.y, 0, -side}, {0, 0, 1, 1}));
    };
    // A point is drawn as a usual box.
    std::vector<double> sides;
    for (const Boxes* const boxes : {&found, &references}) {
        for (const Object& each : boxes->objects) {
            if (each.box.width > 0) sides.push_back(each.box.width);
        }
    }
    if (sides.empty() && found.objects.empty()) sides = {plane.crs.is_geographic() ? 1e-5 : 1};
    if (sides.empty()) {
        throw InputError("`input` and `reference` are both points. One of them must be boxes.");
    }
    std::ranges::sort(sides);
    const double side = sides[sides.size() / 2];
    std::vector<bool> is_found(references.objects.size());
    for (std::size_t index = 0; const int match : matching.matches) {
        const Object& own = found.objects[index];
        if (match >= 0) is_found[match] = true;
        add(match >= 0 ? "hit" : "false alarm", found, index++, own.score,
            match >= 0 ? overlap_of(own.box, references.objects[match].box) : nodata, side);
    }
    for (std::size_t index = 0; index < is_found.size(); ++index) {
        if (!is_found[index]) add("miss", references, index, nodata, nodata, side);
    }
    return {
        {{"outcome", outcomes}, {"score", scores}, {"overlap", overlaps}}, shapes, plane.crs.wkt()};
}

io::InputTable read_boxes(const std::string& source, std::string_view key,
                          const io::InputContext& context) {
    io::InputTable table = io::read_table(
        source, key,
        {[&](const io::Row& row) { return io::has_place_columns(row, context.options); },
         "WKT, x and y, or lon and lat", nullptr, /*has_dates=*/false,
         /*may_be_empty=*/key == "input"},
        context);
    io::place_rows(table, nullptr, context);
    for (const io::Row& row : table.rows) {
        if (row.shape && !row.shape.has_sound_vertices()) {
            throw table.bad_row(row, "it has a vertex that is NaN or lies on no map");
        }
    }
    std::vector<io::Row> rows;
    for (const io::Row& row : table.rows) {
        for (const io::Shape& part :
             row.shape&& row.shape.dimension() == 0 ? row.shape.parts() : std::vector{row.shape}) {
            rows.push_back({row.number, row.cells, part});
        }
    }
    table.rows = std::move(rows);
    return table;
}

}  // namespace

Declaration declare(ScoreDetectionsOptions& options) {
    const Parameters own{
        {"input", "Detections", "Boxes, with a field score if some are surer than others.",
         bind::layer_input(options.input, {"polygon", "point"}), Presence::required},
        {"reference", "Reference", "Every true object, as a polygon or a point.",
         bind::layer_input(options.reference, {"polygon", "point"}), Presence::required},
        {"area", "Area",
         "Polygons within which the reference is complete. Only the objects whose centres lie in "
         "them count.",
         bind::layer_input(options.area, {"polygon"})},
        {"min_overlap", "Least overlap",
         "The intersection over union that the upright boxes of a hit need. A point need only lie "
         "in the box.",
         bind::number(options.min_overlap, "", {0.01, 1})},
        {"output", "Outcomes", "The hits, the false alarms and the misses.",
         bind::layer_output(options.output, Geometry::polygon, styles::outcomes),
         Presence::required},
        {"curve", "Curve", "The precision, the recall and F1 down to each score.",
         bind::table_output(options.curve)},
        {"plot", "Plot", "The precision over the recall.", bind::plot_output(options.plot)},
    };
    return {
        .name = "score_detections",
        .label = "Score detections",
        .group = "Detection",
        .summary =
            "Counts the hits, the misses and the false alarms of detections against true objects.",
        .help =
            "It goes down the scores, and matches each detection to the free reference that it "
            "overlaps most. Give its result to train_detector as counter-examples, and that takes "
            "the false alarms.",
        .tags = {"object detection", "accuracy", "precision", "recall", "f1", "average precision",
                 "validation", "iou"},
        .example = {{"input", "found.csv"},
                    {"reference", "mounds.csv"},
                    {"output", "outcomes.gpkg"}},
        .parameters = with_run_parameters(options, own),
        .figures = {{"hits", "Hits", true},
                    {"false_alarms", "False alarms", true},
                    {"misses", "Misses", true},
                    {"precision", "Precision", false, 3},
                    {"recall", "Recall", false, 3},
                    {"f1", "F1", false, 3},
                    {"average_precision", "Average precision", false, 3},
                    {"best_f1", "Best F1", false, 3},
                    {"best_score", "Its least score"}},
    };
}

Summary score_detections(ScoreDetectionsOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    io::InputTable detections;
    io::InputTable truths;
    std::optional<detection::Area> area;
    Georeference plane{1, 1, {0, 1, 0, 0, 0, -1}};
    run.read([&](Progress& progress) {
        detections = read_boxes(options.input, "input", run.inputs());
        truths = read_boxes(options.reference, "reference", run.inputs());
        plane.crs = Crs::parse(detections.crs.empty() ? truths.crs : detections.crs, "input");
        const auto first = std::ranges::find_if(
            detections.rows, [](const io::Row& row) { return static_cast<bool>(row.shape); });
        if (first != detections.rows.end()) {
            plane.transform = {first->shape.bounds().x_min, 1, 0,
                               first->shape.bounds().y_max, 0, -1};
        }
        io::move_to(plane, truths, run.warn(), progress);
        const io::InputGrid inputs(plane, run.inputs());
        area = options.area.empty()
                   ? detection::Area("", inputs)
                   : detection::Area(inputs.read_features(options.area, "area"), plane.transform);
    });
    Executor executor(run, {});
    executor.compute_on_cpu([](Progress& /*progress*/) {});
    return run.finish([&](Progress& /*progress*/) -> Results {
        const std::optional<std::size_t> scores =
            detections.column("score|conf(idence)?|prob(ability)?");
        if (!scores && !detections.rows.empty()) {
            run.warn()(
                fmt::format("{} has no field score, so all count as equally sure, and the average "
                            "precision says little.",
                            detections.name));
        }
        const Boxes found(detections, scores, *area, plane.transform, run.warn());
        const Boxes references(truths, {}, *area, plane.transform, run.warn());
        if (references.objects.empty()) {
            throw InputError("{} has no object{}.", truths.name,
                             *area ? " in `area`. Check the CRS of both" : "");
        }
        const Matching matching(found.objects, values_of(references.objects, &Object::box),
                                options.min_overlap);
        const Tally all = matching.all;
        if (all.hits == 0 && all.detections > 0) {
            run.warn()("No detection meets any of `reference`. Check the CRS of both.");
        }
        const std::vector<Tally>& curve = matching.curve;
        return {{{options.output, outcomes_of(found, references, matching, plane)},
                 {options.curve, Table{{"score", values_of(curve, &Tally::score)},
                                       {"precision", values_of(curve, &Tally::precision)},
                                       {"recall", values_of(curve, &Tally::recall)},
                                       {"f1", values_of(curve, &Tally::f1)}}},
                 {options.plot, detection::plot_of(matching)}},
                {{"hits", all.hits},
                 {"false_alarms", all.detections - all.hits},
                 {"misses", all.references - all.hits},
                 {"precision", all.precision()},
                 {"recall", all.recall()},
                 {"f1", all.f1()},
                 {"average_precision", matching.average_precision()},
                 {"best_f1", matching.best().f1()},
                 {"best_score", matching.best().score}}};
    });
}

}  // namespace terracast
