#include "engine/tools/tracking/point_frames.hpp"

#include <numeric>

#include "engine/io/table/number_columns.hpp"
#include "engine/io/table/time_columns.hpp"
#include "engine/io/vector/features.hpp"
#include "engine/io/vector/points.hpp"
#include "kernels/core/parallel.hpp"

namespace terracast::tracking {

namespace {

constexpr const char* frame_names = "frame(_(no|nr|number|id|index))?|slice";

/// Returns the step of whole frame numbers, as when only every fifth is kept, or else 0.
std::int64_t step_of(std::span<const double> numbers) {
    std::int64_t step = 0;
    for (const double each : numbers) {
        if (each != std::floor(each)) return 0;
        step = std::gcd(step, std::llround(each - numbers.front()));
    }
    return step;
}

/// Each row's time, in intervals.
std::vector<double> counts_in(const io::InputTable& table, std::optional<std::size_t> named) {
    const std::size_t column = named ? *named : table.required("t|time|seconds", "a `time_field`");
    const io::NumberColumns numbers(table, {column});
    return values_of(table.rows, [&](const io::Row& row) {
        const double count = numbers.at(row, column);
        if (!(std::abs(count) < 1e15)) {
            throw table.bad_cell(row, column, "must be a number, since `interval` is set");
        }
        return count;
    });
}

/// Each row's time, in seconds from 1970 in UTC. It keeps only the `named` column of the table.
std::vector<double> instants_in(io::InputTable& table, std::optional<std::size_t> named,
                                const TrackObjectsOptions& options, Progress& progress) {
    constexpr std::string_view for_numbers =
        "For numbers, such as those of frames, set `interval` to the seconds in 1.";
    if (named) {
        table.header.cells = {fmt::format("time ({})", table.header.cells[*named])};
        for (io::Row& row : table.rows) row.cells = {row.cells[*named]};
    } else if (!io::has_time_columns(table.header)) {
        throw InputError("{} {}", table.lacks("a date and time, or a `time_field`").what(),
                         for_numbers);
    }
    try {
        return values_of(io::read_times(table, options.date_order, progress).times,
                         [&](const Time& time) { return instant_in_data(time, options); });
    } catch (const InputError& error) {
        throw InputError("{} {}", error.what(), for_numbers);
    }
}

}  // namespace

PointFrames::PointFrames(const TrackObjectsOptions& options, const io::InputContext& context) {
    io::InputTable table = io::read_table(
        options.points, "points",
        {[&](const io::Row& row) { return io::has_place_columns(row, context.options); },
         "x and y, lon and lat, or WKT", nullptr, /*has_dates=*/true},
        context);
    if (table.rows.empty()) throw InputError("{} is empty.", table.name);
    io::place_rows(table, nullptr, context);
    const std::string& assigned = options.corrections.crs;
    scene.crs = Crs::parse(assigned.empty() ? table.crs : assigned, "crs");
    scene.space = Cartesian(scene.crs, scale_of(options, scene.crs, 1));
    if (!scene.crs && !options.cell_size) {
        context.warn(fmt::format(
            "{} has no CRS, so x and y count as metres. If they are not, set `crs` or `cell_size`.",
            table.name));
    }
    io::NameList placeless;
    std::erase_if(table.rows, [&](const io::Row& row) {
        if (!row.shape) placeless.add(fmt::format("row {}", row.number));
        return !row.shape;
    });
    placeless.report(table.rows.size(), "points", "nowhere", context.warn);

    std::optional<std::size_t> named;
    if (!options.time_field.empty()) named = table.named_by(options.time_field, "time_field");
    if (!named && options.interval) named = table.column(frame_names);
    const bool are_frames =
        options.interval && named &&
        std::ranges::count(io::columns_named(table.header, frame_names), *named) > 0;
    const std::vector<double> times = options.interval
                                          ? counts_in(table, named)
                                          : instants_in(table, named, options, context.progress);
    const double first = std::ranges::min(times);
    scene.start = options.interval ? start_of_series(options.start, options.utc_offset) : first;
    // A frame's number also counts the frames in which nothing was seen.
    const std::int64_t step = are_frames ? step_of(times) : 0;
    double latest = -HUGE_VAL;
    for (const std::size_t index :
         parallel::sorted_indices(times.size(), [&](std::size_t each) { return times[each]; })) {
        if (std::exchange(latest, times[index]) != times[index]) {
            scene.moments.push_back(
                {step > 0 ? std::llround(latest - first) / step : std::ssize(frames),
                 (latest - first) * options.interval.value_or(1)});
            frames.emplace_back();
        }
        const io::Row& row = table.rows[index];
        if (row.shape.dimension() > 0) {
            throw table.bad_row(row, "it must be a point. Take its centroid");
        }
        for (const io::Line& part : row.shape.lines()) {
            const std::optional<Vector3<double>> place = row.shape.has_sound_vertices()
                                                             ? scene.space.place_of(part.front().at)
                                                             : std::nullopt;
            if (!place) throw table.bad_row(row, "it lies on no map. Check the `crs`");
            frames.back().push_back({part.front().at, *place, row.number});
        }
        context.progress.poll();
    }
    scene.check(table.name);
}

}  // namespace terracast::tracking
