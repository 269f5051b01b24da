#include "kernels/risk/distributions.hpp"

#include <algorithm>
#include <numbers>

namespace terracast::kernels {

namespace {

constexpr double last_exponent = 64;

/// The limit on a distribution's length, in metres: beyond any grid, yet small enough for
/// coordinates to keep millimetre precision.
constexpr double longest = 1e7;

Term term_of(const Across& across) {
    const auto laplace = [&](double stretch, double b) {
        return Term{across.weight / (2 * std::tgamma(1 + b)), stretch * across.scale,
                    stretch * across.growth, b > 0 ? 1 / b : 0, std::pow(last_exponent, b)};
    };
    if (across.form == Across::Form::gauss) return laplace(std::numbers::sqrt2, 0.5);
    if (across.form == Across::Form::box) return laplace(0.5, 0);
    return laplace(1, across.shape);
}

void set_along(Distributions& distributions) {
    const auto [form, shape, scale] = distributions.along;
    distributions.log_scale = std::log(scale);
    distributions.log_power = shape - 1;
    switch (form) {
        case Along::Form::weibull:
            distributions.constant = std::log(shape) - shape * distributions.log_scale;
            distributions.length = scale * std::pow(last_exponent, 1 / shape);
            break;
        case Along::Form::gamma:
            distributions.constant =
                -std::log(std::tgamma(shape)) - shape * distributions.log_scale;
            distributions.length = scale * 2 * (shape + last_exponent);
            break;
        case Along::Form::lognormal:
            distributions.constant = -std::log(shape * std::sqrt(2 * std::numbers::pi));
            distributions.log_power = -1;
            distributions.length = scale * std::exp(shape * std::sqrt(2 * last_exponent));
            break;
    }
    distributions.length = std::clamp(distributions.length, refined_along, longest);
}

}  // namespace

Distributions Distributions::of(const Density& density) {
    Distributions distributions{.along = density.along};
    set_along(distributions);
    for (const Across& across : density.across) {
        Term& term = distributions.terms.at(distributions.term_count++) = term_of(across);
        term.factor *= density.factor;
        distributions.reach = std::max(distributions.reach, term.cut * term.scale);
        distributions.reach_growth = std::max(distributions.reach_growth, term.cut * term.growth);
        if (density.along.form == Along::Form::lognormal || density.along.shape >= 1) continue;
        distributions.origin_reach = std::max(distributions.origin_reach,
                                              std::min(10 * across.scale, term.cut * term.scale));
    }
    if (const auto* const sector = std::get_if<Sector>(&density.frame)) {
        distributions.is_about_pad = true;
        distributions.pad = sector->pad;
        distributions.term_count = 1;
        distributions.terms[0].factor = 1 / sector->width;
        distributions.reach = distributions.length;
    }
    return distributions;
}

}  // namespace terracast::kernels
