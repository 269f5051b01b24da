// How good a fit is: its scores on airports that were held out, and a bootstrap over airports.
// Accidents at one airport share its terrain and its errors, so airports are what is resampled.
#pragma once

#include "engine/tools/risk/fit/fit.hpp"

namespace terracast::risk {

/// Means over accidents past a runway's end, given that they lie there.
struct Scores {
    int count = 0;
    double log_density = 0;  ///< ln of the density per m2, with both ends and both sides folded.
    double in_half = 0;      ///< The share in the densest region that holds 50% of the model.
    double in_nine_tenths = 0;
    double predicted_near_axis = 0;  ///< The shares within `strip_half_width` of the axis.
    double observed_near_axis = 0;

    void include(const Scores& other);
};

struct Validation {
    std::vector<Scores> held_out;             ///< For each stage.
    std::vector<std::vector<Fit>> resampled;  ///< For each stage, those that converged.
    double uniform_log_density = 0;           ///< The score of an even spread over the window.

    static Validation of(const Accidents& accidents, const std::vector<Fit>& fits,
                         const Fitter& fitter, const FitLocationModelOptions& options,
                         const Warn& warn);

    Scores overall() const;
};

/// A place at which the bootstrap's spread is given: metres past the runway, and from its axis.
inline constexpr auto reference_places =
    std::to_array<Coordinates>({{500, 0}, {2000, 0}, {500, 300}});

/// Returns a fit's density per m2 at such a place, on the side where its stage's crashes lie.
double density_at(Coordinates place, const Mixture& model);

/// Returns the standard deviation of that among `resampled`, over its value in `fit`. NaN if there
/// are fewer than two.
double relative_spread(Coordinates place, const Fit& fit, const std::vector<Fit>& resampled);

}  // namespace terracast::risk
