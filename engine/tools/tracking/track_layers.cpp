#include "engine/tools/tracking/track_layers.hpp"

#include <ranges>

#include "engine/geodesy/longitude.hpp"

namespace terracast::tracking {

namespace {

/// A line in degrees stays in one piece across the date line.
io::Shape line_through(const Tracks& tracks, std::span<const int> objects, bool is_in_degrees) {
    std::vector<io::Fix> fixes;
    for (const int index : objects) {
        const Object& object = tracks.objects()[index];
        Coordinates at = object.at;
        if (is_in_degrees && !fixes.empty()) at.x += turns_between(at.x, fixes.back().at.x);
        fixes.push_back({at, {}, tracks.scene().time_of(object.frame)});
    }
    return io::Shape::track(fixes);
}

/// Returns the track that each split from, or merged into, or 0. That is the other track with which
/// its first, or its last, object shares most cells.
std::vector<int> relatives_of(const Tracks& tracks, bool by_split) {
    std::vector<int> relatives(tracks.all().size());
    std::vector<int> most_cells(relatives.size());
    for (const Event& event : tracks.events()) {
        const int own = tracks.objects()[event.part].track - 1;
        const int other = tracks.objects()[event.whole].track;
        if (event.is_split != by_split || own < 0 || other == 0 || event.cells <= most_cells[own] ||
            event.part != (by_split ? tracks.all()[own].front() : tracks.all()[own].back())) {
            continue;
        }
        relatives[own] = other;
        most_cells[own] = event.cells;
    }
    return relatives;
}

double sum_of(std::span<const Step> steps, double Step::* part) {
    double sum = 0;
    for (const Step& step : steps) sum += step.*part;
    return sum;
}

int tumbles_in(std::span<const Step> steps) {
    int count = 0;
    for (bool was_tumble = false; const Step& step : steps) {
        count += !std::exchange(was_tumble, step.is_tumble) && step.is_tumble ? 1 : 0;
    }
    return count;
}

}  // namespace

Features track_lines(const Tracks& tracks, std::span<const std::vector<Step>> steps,
                     bool has_tumbles) {
    using Track = std::vector<int>;
    using Steps = std::vector<Step>;
    const Scene& scene = tracks.scene();
    const std::vector<Track>& all = tracks.all();
    const std::vector<Object>& objects = tracks.objects();
    const std::vector<GroundOffset> ways = values_of(all, [&](const Track& each) {
        return scene.space.way_between(objects[each.front()].place, objects[each.back()].place);
    });
    Table table{
        {"track", values_of(all, [&](const Track& each) { return objects[each.front()].track; })},
        time_column("start", values_of(all,
                                       [&](const Track& each) {
                                           return scene.time_of(objects[each.front()].frame);
                                       })),
        time_column("end", values_of(all,
                                     [&](const Track& each) {
                                         return scene.time_of(objects[each.back()].frame);
                                     })),
        {"frames", values_of(all, [](const Track& each) { return static_cast<int>(each.size()); })},
        {"length", values_of(steps, [](const Steps& each) { return sum_of(each, &Step::length); })},
        {"displacement", values_of(ways, &GroundOffset::length)},
        {"mean_speed", values_of(steps,
                                 [](const Steps& each) {
                                     return sum_of(each, &Step::length) /
                                            sum_of(each, &Step::seconds);
                                 })},
        {"median_speed",
         values_of(steps,
                   [](const Steps& each) { return median_of(values_of(each, &Step::speed)); })},
        {"azimuth", values_of(ways, azimuth_of)}};
    if (const std::vector<Blob>& blobs = tracks.blobs(); !blobs.empty()) {
        const auto largest = [&](const Track& each) {
            return std::ranges::max(
                each | std::views::transform([&](int index) { return blobs[index].area; }));
        };
        table.insert(table.end(), {{"max_area", values_of(all, largest)},
                                   {"split_from", relatives_of(tracks, true)},
                                   {"merged_into", relatives_of(tracks, false)}});
    }
    if (has_tumbles) table.push_back({"tumbles", values_of(steps, tumbles_in)});
    const bool is_in_degrees = scene.crs.is_geographic();
    return {std::move(table),
            values_of(all,
                      [&](const Track& each) { return line_through(tracks, each, is_in_degrees); }),
            scene.crs.wkt(), Geometry::line};
}

Features step_lines(const Tracks& tracks, std::span<const std::vector<Step>> steps,
                    bool has_tumbles) {
    const Scene& scene = tracks.scene();
    const std::vector<Object>& objects = tracks.objects();
    std::vector<Step> all;
    std::ranges::copy(std::views::join(steps), std::back_inserter(all));
    Table table{
        {"track", values_of(all, [&](const Step& each) { return objects[each.object].track; })},
        time_column("start", values_of(all,
                                       [&](const Step& each) {
                                           return scene.time_of(
                                               objects[objects[each.object].previous].frame);
                                       })),
        time_column("end", values_of(all,
                                     [&](const Step& each) {
                                         return scene.time_of(objects[each.object].frame);
                                     })),
        {"seconds", values_of(all, &Step::seconds)},
        {"gap", values_of(all, &Step::missed)},
        {"length", values_of(all, &Step::length)},
        {"speed", values_of(all, &Step::speed)},
        {"azimuth", values_of(all, [](const Step& each) { return azimuth_of(each.way); })},
        {"turn_rate", values_of(all, &Step::turn_rate)}};
    if (has_tumbles) {
        table.push_back({"motion", values_of(all, [](const Step& each) {
                             return std::string(each.is_tumble ? "tumble" : "run");
                         })});
    }
    const auto line_of = [&, is_in_degrees = scene.crs.is_geographic()](const Step& each) {
        return line_through(tracks, std::array{objects[each.object].previous, each.object},
                            is_in_degrees);
    };
    return {std::move(table), values_of(all, line_of), scene.crs.wkt(), Geometry::line};
}

Table table_of_objects(const Tracks& tracks) {
    const Scene& scene = tracks.scene();
    const std::vector<Object>& objects = tracks.objects();
    Table table{
        {"track", values_of(objects, &Object::track)},
        {"frame", values_of(objects, [](const Object& each) { return each.frame + 1; })},
        time_column(
            "start",
            values_of(objects, [&](const Object& each) { return scene.time_of(each.frame); })),
        time_column("end", values_of(objects,
                                     [&](const Object& each) { return scene.end_of(each.frame); })),
        {"x", values_of(objects, [](const Object& each) { return each.at.x; })},
        {"y", values_of(objects, [](const Object& each) { return each.at.y; })}};
    if (const std::vector<Blob>& blobs = tracks.blobs(); !blobs.empty()) {
        table.insert(
            table.end(),
            {{"cells", values_of(blobs, &Blob::cells)},
             {"area", values_of(blobs, &Blob::area)},
             {"box_cols", values_of(blobs, [](const Blob& each) { return each.box.cols; })},
             {"box_rows", values_of(blobs, [](const Blob& each) { return each.box.rows; })},
             {"mean",
              values_of(blobs, [](const Blob& each) { return static_cast<float>(each.mean); })},
             {"peak", values_of(blobs, &Blob::peak)},
             {"clipped",
              values_of(blobs, [](const Blob& each) { return each.is_clipped ? 1 : 0; })}});
    }
    return table;
}

Features object_points(const Tracks& tracks) {
    return {
        table_of_objects(tracks),
        values_of(tracks.objects(), [](const Object& each) { return io::Shape::point(each.at); }),
        tracks.scene().crs.wkt(), Geometry::point};
}

Features event_points(const Tracks& tracks) {
    const Scene& scene = tracks.scene();
    const std::vector<Object>& objects = tracks.objects();
    const std::vector<Event>& events = tracks.events();
    const auto frame_before = [&](const Event& each) {
        return std::min(objects[each.whole].frame, objects[each.part].frame);
    };
    return {
        {{"event", values_of(events,
                             [](const Event& each) {
                                 return std::string(each.is_split ? "split" : "merge");
                             })},
         time_column("start", values_of(events,
                                        [&](const Event& each) {
                                            return scene.time_of(frame_before(each));
                                        })),
         time_column(
             "end", values_of(events,
                              [&](const Event& each) { return scene.end_of(frame_before(each)); })),
         {"whole", values_of(events, [&](const Event& each) { return objects[each.whole].track; })},
         {"part", values_of(events, [&](const Event& each) { return objects[each.part].track; })},
         {"cells", values_of(events, &Event::cells)}},
        values_of(events,
                  [&](const Event& each) { return io::Shape::point(objects[each.part].at); }),
        scene.crs.wkt(),
        Geometry::point};
}

}  // namespace terracast::tracking
