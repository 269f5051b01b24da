#include "engine/tools/detection/adaptation.hpp"

#include "engine/tools/detection/search.hpp"

namespace terracast::detection {

namespace {

/// Scores fall on another photograph. On two, F1 was best at about this share of the least score.
constexpr double share_on_another_image = 0.3;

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
    if (!detector.training || detector.recipe.channels == Channels::terrain ||
        detector.training->image == imagery.fingerprint()) {
        return false;
    }
    if (!detector.training->turns) {
        warn(
            "The detector was trained on another image and without `turns`, so it has learnt the "
            "shadows there. Under another sun it will miss many objects.");
    }
    return true;
}

double least_score_for(const Detector& detector, const Imagery& imagery, bool is_another_image,
                       double scale_step, std::size_t rotations, const Warn& warn) {
    const Training training = detector.training.value_or(Training{});
    double least = training.min_score * std::log(usual_scale_step) / std::log(scale_step);
    if (training.turns) least *= static_cast<double>(rotations);
    if (training.cell_size > 0 && imagery.own_grid().is_placed) {
        least *= window_density(detector, training, imagery.cell_size()) /
                 window_density(detector, training, training.cell_size);
    }
    if (!is_another_image || imagery.covers(training.place)) return least;
    warn(fmt::format(
        "Scores fall on a photograph of other ground, so `min_score` is {:.3g}. If this one is of "
        "the same flight, set it to {:.3g}.",
        least * share_on_another_image, least));
    return least * share_on_another_image;
}

}  // namespace terracast::detection
