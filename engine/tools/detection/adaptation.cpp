#include "engine/tools/detection/adaptation.hpp"

#include "engine/tools/detection/search.hpp"

namespace terracast::detection {

namespace {

/// Returns the share of pixels at which windows start, as a mean over the trained sizes.
double window_density(const Detector& detector, const Training& training, double cell_size) {
    const double pixels = training.margin / cell_size;
    const std::vector<Level> levels =
        levels_for(detector.cascade.window, {max_grid_side, max_grid_side}, 1.02,
                   training.min_size * pixels, training.max_size * pixels);
    double sum = 0;
    for (const Level level : levels) sum += std::pow(level.step, -2);
    return levels.empty() ? 0.25 : sum / static_cast<double>(levels.size());
}

}  // namespace

double turn_of(const Detector& detector, const Imagery& imagery) {
    const std::optional<double> own = imagery.azimuth();
    if (!detector.training || !detector.training->azimuth || !own) return 0;
    const double turn = std::round(std::remainder(*detector.training->azimuth - *own, 360));
    return std::abs(turn) > 6 ? turn : 0;
}

bool check_image(const Detector& detector, Imagery& imagery, const Warn& warn) {
    if (!detector.training || detector.training->image == imagery.fingerprint()) return false;
    if (detector.recipe.channels == Channels::terrain) {
        if (imagery.likely_channels() != Channels::terrain) {
            warn(
                fmt::format("The detector is for a DEM, and {} looks like a picture. Its values "
                            "are taken as heights.",
                            imagery.name()));
        }
    } else if (!detector.training->turns) {
        warn(
            "The detector was trained on other pixels and without `turns`, so it has learnt the "
            "shadows there. If this image has another sun, it will miss many objects.");
    }
    return true;
}

double usual_score_of(std::span<const float> scores) {
    double sum = 0;
    double squares = 0;
    for (const double score : scores) {
        sum += score;
        squares += score * score;
    }
    return sum > 0 ? squares / sum : 0;
}

double least_score_for(const Detector& detector, const Imagery& imagery, bool is_another_image,
                       double scale_step, std::size_t rotations, std::span<const float> scores) {
    const Training training = detector.training.value_or(Training{});
    // A score is a sum over windows, and so follows their number.
    double windows = std::log(usual_scale_step) / std::log(scale_step);
    const bool has_metres = training.cell_size > 0 && imagery.own_grid().is_placed;
    if (has_metres) {
        windows *= window_density(detector, training, imagery.cell_size()) /
                   window_density(detector, training, training.cell_size);
    }
    // Scores fall under another sun and on coarser pixels, and rise with rotations. On aerial
    // photographs and DEMs, the best least score went about as the power 1.5 of the usual one. Its
    // floor keeps ground with no objects from filling with false alarms.
    const bool may_fall =
        is_another_image && (detector.recipe.channels != Channels::terrain ||
                             (has_metres && imagery.cell_size() > 1.1 * training.cell_size));
    const double ratio =
        training.usual_score > 0 ? usual_score_of(scores) / (windows * training.usual_score) : 1;
    return training.min_score * windows *
           std::clamp(std::pow(ratio, 1.5), may_fall ? 0.2 : 1, static_cast<double>(rotations));
}

}  // namespace terracast::detection
