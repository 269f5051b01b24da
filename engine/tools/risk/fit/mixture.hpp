// The crash-location density of one stage of flight, in the forms that a model file has.
//
// It is a mixture of two parts. With x in metres from each part's origin, and y from the axis:
//
//   off the runway    W(x; beta, eta) [p G(y; sigma0 + sigma1 x) + (1 - p) GL(y; a0 + a1 x, 1)]
//                     onward from the far end, or backward from the threshold
//   along the runway  W(x; beta, eta) [p D(y; 100) + (1 - p) GL(y; a, 2)], onward from the start
//
// W is Weibull's density, G Gauss's, GL the generalised Laplace, and D a box.
#pragma once

#include <span>

#include "engine/tools/risk/fit/accidents.hpp"

namespace terracast::risk {

struct Weibull {
    double beta = 1;
    double eta = 1000;

    double density(double x) const;
    double below(double x) const;
};

struct OffRunway {
    Weibull along;
    double p = 0.3;
    double sigma0 = 50;
    double sigma1 = 0.1;
    double a0 = 200;
    double a1 = 0.7;

    double density(double x, double y) const;

    /// Returns the probability of x below `x`, within `y` of the axis.
    double within(double x, double y) const;
};

struct AlongRunway {
    static constexpr double box_width = 100;

    Weibull along{1.5, 600};
    double p = 0.6;
    double a = 60;

    double density(double x, double y) const;
    double within_of_axis(double y) const;
};

struct Mixture {
    bool falls_short = false;  ///< As Stage::falls_short.
    double share = 0.3;        ///< Of the part off the runway.
    OffRunway off;
    AlongRunway on;

    /// Returns the density per m2, `x` metres from the start of a runway.
    double density(double length, double x, double y) const;

    /// Returns the density at `along` past either end, on either side.
    double folded_density(double length, double along, double across) const {
        return 2 * (density(length, length + along, across) + density(length, -along, across));
    }

    /// Returns, for each site's runway, the probability past an end but within those distances.
    std::vector<double> past_an_end(std::span<const AccidentSite> sites, double along,
                                    double across) const;

    /// Returns the weighted mean of ln L, given that each accident lies within the window.
    double log_likelihood(std::span<const AccidentSite> sites, double window) const;
};

}  // namespace terracast::risk
