// A cascade and how to use it, and its file. docs/details/detection.md has the format.
#pragma once

#include <optional>

#include "engine/io/input_context.hpp"
#include "engine/tools/detection/options.hpp"
#include "kernels/detection/cascade.hpp"
#include "kernels/detection/channels.hpp"

namespace terracast::detection {

using namespace kernels::detection;

inline constexpr std::array channel_names{"auto", "grey", "colour", "terrain"};

constexpr int count_of(Channels channels) {
    if (channels == Channels::terrain) return 2;
    return channels == Channels::colour ? 4 : 1;
}

/// How a raster's values become a cascade's bytes.
struct Recipe {
    Channels channels = Channels::grey;
    Stretch stretch;      ///< Of the bands, or of the height above the mean
    double radius = 0;    ///< Of that mean, in metres
    double steepest = 1;  ///< The tangent of the slope that becomes 255
};

/// What train_detector knows, and OpenCV's files do not.
struct Training {
    static constexpr int version = 1;

    double margin = 1.4;   ///< The window's side over the object's
    double cell_size = 0;  ///< In metres, or 0 for an image with no place. Its sizes are in pixels.
    double min_size = 0;
    double max_size = 0;
    double min_score = 0;
    bool turns = false;
    std::string image;       ///< Imagery::fingerprint()
    double usual_score = 0;  ///< The usual_score_of() the detections that gave `min_score`
    std::vector<double> bands;
    int band_count = 0;             ///< Of the image
    std::optional<double> azimuth;  ///< Imagery::azimuth()
};

struct Detector {
    Cascade cascade;
    Recipe recipe;
    std::optional<Training> training;

    double margin() const { return training ? training->margin : 1; }
};

/// Takes the name of a file, or its XML. Refuses anything that a scan could not run safely.
Detector read_detector(const std::string& source, const io::InputContext& context);
Detector parse_detector(const std::string& xml, const std::string& name);

/// Takes a trained detector. OpenCV loads it if it is grey, and refuses it otherwise.
std::string xml_of(const Detector& detector);

}  // namespace terracast::detection
