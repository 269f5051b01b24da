#include "engine/tools/risk/fit/mixture.hpp"

#include <cmath>
#include <numbers>

namespace terracast::risk {

double Weibull::density(double x) const {
    if (x <= 0) return 0;
    const double power = std::pow(x / eta, beta);
    return beta / x * power * std::exp(-power);
}

double Weibull::below(double x) const { return -std::expm1(-std::pow(x / eta, beta)); }

double OffRunway::density(double x, double y) const {
    if (x <= 0) return 0;
    const double sigma = sigma0 + sigma1 * x;
    const double a = a0 + a1 * x;
    const double gauss = std::exp(-y * y / (2 * sigma * sigma)) * std::numbers::inv_sqrtpi /
                         (std::numbers::sqrt2 * sigma);
    return along.density(x) * (p * gauss + (1 - p) * std::exp(-y / a) / (2 * a));
}

double OffRunway::within(double x, double y) const {
    // The midpoint rule over equal steps of probability, in which the integrand is smooth.
    constexpr int steps = 64;
    const double total = along.below(x);
    double sum = 0;
    for (int step = 0; step < steps; ++step) {
        const double at =
            along.eta * std::pow(-std::log1p(-total * (step + 0.5) / steps), 1 / along.beta);
        sum += p * std::erf(y / (std::numbers::sqrt2 * (sigma0 + sigma1 * at))) -
               (1 - p) * std::expm1(-y / (a0 + a1 * at));
    }
    return total * sum / steps;
}

double AlongRunway::density(double x, double y) const {
    if (x <= 0) return 0;
    const double box = y < box_width / 2 ? 1 / box_width : 0;
    return along.density(x) * (p * box + (1 - p) * std::exp(-std::sqrt(y / a)) / (4 * a));
}

double AlongRunway::within_of_axis(double y) const {
    const double root = std::sqrt(y / a);
    return p * std::min(1.0, 2 * y / box_width) + (1 - p) * (1 - (1 + root) * std::exp(-root));
}

double Mixture::density(double length, double x, double y) const {
    return share * off.density(falls_short ? -x : x - length, y) + (1 - share) * on.density(x, y);
}

std::vector<double> Mixture::past_an_end(std::span<const AccidentSite> sites, double along,
                                         double across) const {
    const double of_off = share * off.within(along, across);
    const double of_on = (1 - share) * on.within_of_axis(across);
    return values_of(sites, [&](const AccidentSite& site) {
        return of_off + of_on * (on.along.below(site.length + along) - on.along.below(site.length));
    });
}

double Mixture::log_likelihood(std::span<const AccidentSite> sites, double window) const {
    const double off_in_window = share * off.within(window, window);
    const double on_in_window = (1 - share) * on.within_of_axis(window);
    const double on_in_strip = (1 - share) * on.within_of_axis(strip_half_width);
    double sum = 0;
    double weights = 0;
    for (const AccidentSite& site : sites) {
        double likelihood = 0;
        if (site.is_on_strip()) {
            likelihood = on_in_strip * on.along.below(site.length);
        } else if (site.from_start) {
            likelihood = density(site.length, *site.from_start, site.across);
        } else {
            likelihood = folded_density(site.length, site.along, site.across);
        }
        const double in_window =
            off_in_window + on_in_window * on.along.below(site.length + window);
        // The floor keeps a trial far from the data finite, so that the optimiser can step back.
        sum += site.weight * std::log(std::max(likelihood, 1e-300) / std::max(in_window, 1e-100));
        weights += site.weight;
    }
    return sum / weights;
}

}  // namespace terracast::risk
