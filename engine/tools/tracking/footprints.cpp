#include "engine/tools/tracking/footprints.hpp"

#include "engine/io/vector/contour.hpp"
#include "engine/tools/tracking/track_layers.hpp"

namespace terracast::tracking {

namespace {

std::span<const LabelledRun> runs_within(std::span<const LabelledRun> runs, Window window) {
    return {std::ranges::lower_bound(runs, window.row, {}, &LabelledRun::row),
            std::ranges::lower_bound(runs, window.end_row(), {}, &LabelledRun::row)};
}

}  // namespace

Features outlines_of(const Tracks& tracks, const GeoTransform& grid, Progress& progress) {
    constexpr std::int64_t usual_cells = 1 << 22;
    Features outlines{table_of_objects(tracks), {}, tracks.scene().crs.wkt()};
    for (int frame = 0; frame < std::ssize(tracks.scene().moments); ++frame) {
        const Span objects = tracks.objects_in(frame);
        const std::span blobs = std::span(tracks.blobs()).subspan(objects.first, objects.size());
        // Objects come from the top down, so some of them at a time fit a small window.
        for (Span some{0, 0}; some.end < objects.size(); some.first = some.end) {
            Window window = blobs[some.end++].box;
            while (some.end < objects.size() && enclosing(window, blobs[some.end].box).size() <=
                                                    std::max(usual_cells, window.size())) {
                window = enclosing(window, blobs[some.end++].box);
            }
            Grid<int> numbers(window.cols, window.rows, 0);
            for (const auto& [row, cols, object] : runs_within(tracks.runs_in(frame), window)) {
                if (!some.contains(object)) continue;
                const int col =
                    cols.first + (cols.first < blobs[object].box.col ? tracks.scene().period : 0);
                std::fill_n(&numbers[window.local(Cell{col, row})], cols.size(),
                            object - some.first + 1);
            }
            std::ranges::move(
                io::outlines_of(numbers.view(), some.size(), grid.starting_at(window), progress),
                std::back_inserter(outlines.shapes));
        }
    }
    return outlines;
}

std::vector<io::BandLabel> band_labels_of(const Scene& scene) {
    std::vector<io::BandLabel> labels;
    labels.reserve(scene.moments.size());
    for (int frame = 0; frame < std::ssize(scene.moments); ++frame) {
        labels.push_back({Zone{}.text_at(scene.time_of(frame)),
                          BandTime{scene.time_of(frame), scene.end_of(frame)}});
    }
    return labels;
}

void write_labels(const Tracks& tracks, Frames& frames, io::RasterSink& sink, Progress& progress) {
    constexpr int usual_cells = 1 << 22;
    const Window all = frames.own_grid().window();
    const Tiling strips{all, all.cols, 256 * std::max(1, usual_cells / 256 / all.cols)};
    for (int index = 0; index < strips.size(); ++index) {
        const Window strip = strips[index];
        const auto together = static_cast<int>(
            std::clamp<std::int64_t>(4 * usual_cells / strip.size(), 1, frames.count()));
        Grid<float> values(strip.cols, together * strip.rows);
        Grid<double> labels(strip.cols, strip.rows);
        for (int frame = 0; frame < frames.count(); ++frame) {
            if (frame % together == 0) {
                frames.read({frame, std::min(frame + together, frames.count())}, strip,
                            values.view().data, progress);
            }
            std::ranges::transform(
                std::span(values.view().row(frame % together * strip.rows), strip.size()),
                labels.view().data, [](float value) { return std::isnan(value) ? value : 0; });
            for (const auto& [row, cols, object] : runs_within(tracks.runs_in(frame), strip)) {
                const int track = tracks.objects()[tracks.objects_in(frame).first + object].track;
                std::fill_n(&labels[strip.local(Cell{cols.first, row})], cols.size(), track);
                if (cols.first == 0 && frames.grid().cols < all.cols) {
                    labels[strip.local(Cell{all.cols - 1, row})] = track;
                }
            }
            sink.put(frame, strip, std::as_const(labels).view(), progress);
        }
    }
}

}  // namespace terracast::tracking
