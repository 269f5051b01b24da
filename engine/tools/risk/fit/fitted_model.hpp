// A fit as a model file.
#pragma once

#include "engine/tools/risk/fit/validation.hpp"

namespace terracast::risk {

/// One [[density]] of the file.
struct FittedDensity {
    const Stage* stage;
    const Mixture* mixture;
    bool is_off_runway;
    double share;  ///< Of its accident type, rounded so that the shares add up to 1.
};

struct FittedModel {
    std::string name;
    std::string source;
    std::string limits;
    std::vector<FittedDensity> densities;

    /// Joins the stages of one accident type by their numbers of accidents. The result points into
    /// `accidents` and `fits`.
    static FittedModel of(const Accidents& accidents, const std::vector<Fit>& fits,
                          const Validation& validation, const FitLocationModelOptions& options);

    std::string toml() const;
};

}  // namespace terracast::risk
