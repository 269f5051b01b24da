#include "engine/catalogue/bindings.hpp"
#include "engine/tools/tracking/track_objects.hpp"
#include "resources/styles.hpp"

namespace terracast {

Declaration declare(TrackObjectsOptions& options) {
    constexpr Presence advanced = Presence::advanced;
    constexpr Range any_length{1e-9, 1e7};
    const Parameters own{
        {"input", "Frames", "A raster with a band for each time, or several rasters on one grid.",
         bind::rasters_input(options.input), Presence::usual, Purpose::main_input},
        {"threshold", "Threshold",
         "Objects are the cells at or above it, after the band's scale and any filter. Frames need "
         "it.",
         bind::number(options.threshold, "", {-1e12, 1e12})},
        {"dark", "Dark objects", "Take the cells at or below the threshold.",
         bind::flag(options.dark)},
        {"min_cells", "Least cells", "Smaller objects are left out.",
         bind::integer(options.min_cells, "", {1, 1e9})},
        {"max_distance", "Greatest step",
         "How far an object may move from one sighting to the next. It does not grow over a gap.",
         bind::distance(options.max_distance, any_length), Presence::required},
        {"max_gap", "Greatest gap", "How many frames in a row a track may miss.",
         bind::integer(options.max_gap, "frames", {0, 10'000})},
        {"min_frames", "Least frames", "Tracks of fewer objects are left out.",
         bind::integer(options.min_frames, "", {1, 1e6})},
        {"predict", "Predict",
         "Count distances from where a track's last velocity puts it. For objects that move "
         "steadily, "
         "and further than they lie apart.",
         bind::flag(options.predict)},
        {"interval", "Interval",
         "From one frame to the next, if the bands carry no times. For points, the length of 1 in "
         "a "
         "time field of plain numbers.",
         bind::number(options.interval, "s", {1e-9, 1e9})},
        {"start", "Start", "The first time, with an interval. By default, the start of 2000.",
         bind::time(options.start)},
        utc_offset_parameter(options.utc_offset),
        {"points", "Points",
         "Sightings to link, in place of frames. Those of one time are a frame.",
         bind::layer_input(options.points, {"point"})},
        {"time_field", "Time field", "By default the points' date and time, or their field frame.",
         bind::field(options.time_field, "points")},
        {"output", "Tracks", "A line for each, with the time as M.",
         bind::layer_output(options.output, Geometry::line, styles::tracks), Presence::required},
        {"steps", "Steps", "A line for each link, with its times and its speed. It plays in time.",
         bind::layer_output(options.steps, Geometry::line, styles::steps), Presence::suggested},
        {"objects", "Objects", "Their centroids, with their tracks, sizes and values.",
         bind::layer_output(options.objects, Geometry::point, styles::sightings)},
        {"outlines", "Outlines", "The same as polygons.",
         bind::layer_output(options.outlines, Geometry::polygon, styles::outlines)},
        {"events", "Splits and merges", "A point for each part, with the tracks concerned.",
         bind::layer_output(options.events, Geometry::point, styles::events)},
        {"labels", "Labels", "The track of each cell, or 0, in a band for each frame.",
         bind::raster_output(options.labels, "", styles::labels)},
        {"displacement", "Displacement",
         "The mean squared displacement by lag, less the common drift.",
         bind::table_output(options.displacement)},
        {"smoothing", "Smoothing", "The sigma of a Gaussian against noise.",
         bind::distance(options.smoothing, {0, 1e7}), advanced},
        {"background", "Background",
         "The sigma of a wider Gaussian of the frame, which is subtracted. The threshold is then a "
         "difference, and negative for dark objects.",
         bind::distance(options.background, {0, 1e7}), advanced},
        {"connectivity", "Connectivity",
         "8 joins cells by sides and corners, and 4 by sides alone.",
         bind::integer(options.connectivity, "", {4, 8}), advanced},
        {"linking", "Linking",
         "optimal makes the sum of the squared steps least. nearest takes the shortest first.",
         bind::choice(options.linking, {"optimal", "nearest"}), advanced},
        {"shape_weight", "Weight of overlap",
         "At 1, boxes that do not overlap cost as much as the greatest step.",
         bind::number(options.shape_weight, "", {0, 100}), advanced},
        {"stop_speed", "Speed of tumbles",
         "A step that is slower, and turns faster than the next parameter, is a tumble.",
         bind::number(options.stop_speed, "m/s", {1e-12, 1e6}), advanced},
        {"turn_rate", "Turn of tumbles", "From the step before.",
         bind::number(options.turn_rate, "degrees/s", {0, 1e9}), advanced},
        {"max_lag", "Greatest lag", "Of the displacement.",
         bind::integer(options.max_lag, "frames", {1, 100'000}), advanced},
        {"cell_size", "Cell size",
         "For frames with no CRS. For points with none, the length of 1 in x and y.",
         bind::distance(options.cell_size, any_length), advanced},
        {"band", "Band", "Take only this one of each raster, as of frames in colour.",
         bind::integer(options.band, "", {1, 65'535}), advanced},
        {"date_order", "Order of dates",
         "Needed only if the points' dates, such as 01/02/2024, can be read in two ways.",
         bind::choice(options.date_order, {"year_first", "day_first", "month_first"}), advanced},
        crs_parameter(options.corrections, "input"),
        nodata_parameter(options.corrections, "frames"),
    };
    return {
        .name = "track_objects",
        .label = "Track objects",
        .group = "Movement",
        .summary =
            "Follows objects, such as storm cells or particles, through a series of rasters or "
            "points.",
        .help =
            "The connected cells of a frame that pass a threshold are an object. Objects are "
            "linked to "
            "the tracks of the frames before, by their distances on the ground. Splits and merges "
            "are "
            "recorded, and do not alter the links.",
        .tags = {"tracking", "storm cells", "radar", "particles", "trajectories", "time series",
                 "trackpy", "tracca", "connected components", "diffusion", "drift"},
        .example = {{"input", "rain.tif"},
                    {"threshold", "10"},
                    {"max_distance", "900"},
                    {"output", "tracks.gpkg"}},
        .parameters = with_run_parameters(options, own),
        .figures = {{"frames", "Frames", true},
                    {"objects_found", "Objects", true},
                    {"tracks", "Tracks", true},
                    {"links", "Their links", true},
                    {"gaps", "Links over a gap", true},
                    {"splits", "Splits", true},
                    {"merges", "Merges", true},
                    {"length", "Length of all tracks (m)"},
                    {"median_speed", "Median speed (m/s)", false, 3},
                    {"run_speed", "Mean speed of runs (m/s)", false, 3},
                    {"run_seconds", "Mean time of runs (s)", false, 3},
                    {"tumble_seconds", "Mean time of tumbles (s)", false, 3}},
    };
}

}  // namespace terracast
