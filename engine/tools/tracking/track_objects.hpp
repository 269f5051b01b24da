// The track_objects tool. docs/tracking.md shows it in use.
#pragma once

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/tool.hpp"

namespace terracast {

enum class Linking : std::uint8_t { optimal, nearest };

struct TrackObjectsOptions : RunOptions {
    std::vector<RasterInput> input;
    RasterInput corrections;  ///< Its `crs` and its `nodata` hold for every frame.
    std::optional<int> band;
    std::string points;
    std::string time_field;
    std::optional<DateOrder> date_order;
    std::optional<Time> start;
    std::optional<double> utc_offset;
    std::optional<double> interval;
    std::optional<double> cell_size;

    std::optional<double> threshold;
    bool dark = false;
    double smoothing = 0;
    double background = 0;
    int min_cells = 2;
    int connectivity = 8;

    std::optional<double> max_distance;
    int max_gap = 0;
    Linking linking = Linking::optimal;
    double shape_weight = 0;
    bool predict = false;
    int min_frames = 2;
    std::optional<double> stop_speed;
    std::optional<double> turn_rate;
    int max_lag = 100;

    Destination output;
    Destination steps;
    Destination objects;
    Destination outlines;
    Destination events;
    RasterOutput labels;
    Destination displacement;
};

Declaration declare(TrackObjectsOptions& options);
TERRACAST_API Summary track_objects(TrackObjectsOptions options, const Feedback& feedback = {});

}  // namespace terracast
