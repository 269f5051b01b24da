// Fits a Mixture to accidents by maximum likelihood, with NLopt's SLSQP.
#pragma once

#include "engine/tools/risk/fit/mixture.hpp"

namespace terracast::risk {

struct Fit {
    Mixture of_all;      ///< With the share among all accidents.
    Mixture model;       ///< The same, with the share among those that the model counts.
    double counted = 0;  ///< The weight of the accidents that the model counts.
    double log_likelihood = 0;
    std::string fault;  ///< Why it did not converge, if it did not.
};

class Fitter {
public:
    /// The arguments must outlive the fitter.
    Fitter(const Accidents& accidents, const FitLocationModelOptions& options, Progress& progress)
        : accidents_(&accidents), options_(&options), progress_(&progress) {}

    /// Fits each stage from several starts. Throws an InputError if one does not converge.
    std::vector<Fit> fit_stages() const;

    /// Fits a stage with each airport's accidents counted `weights` times, from `start`.
    Fit refit(const Stage& stage, std::span<const double> weights, const Mixture& start) const;

private:
    Fit fit(std::span<const AccidentSite> sites, const Mixture& start) const;

    const Accidents* accidents_;
    const FitLocationModelOptions* options_;
    Progress* progress_;
};

}  // namespace terracast::risk
