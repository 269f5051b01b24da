#include "kernels/risk/law.hpp"

#include <algorithm>
#include <numbers>

namespace terracast::kernels {

namespace {

constexpr double last_exponent = 64;

/// The limit on a law's length, in metres: beyond any grid, yet small enough for coordinates to
/// keep millimetre precision.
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

void set_along(Law& law) {
    const auto [form, shape, scale] = law.along;
    law.log_scale = std::log(scale);
    law.log_power = shape - 1;
    switch (form) {
        case Along::Form::weibull:
            law.constant = std::log(shape) - shape * law.log_scale;
            law.length = scale * std::pow(last_exponent, 1 / shape);
            break;
        case Along::Form::gamma:
            law.constant = -std::log(std::tgamma(shape)) - shape * law.log_scale;
            law.length = scale * 2 * (shape + last_exponent);
            break;
        case Along::Form::lognormal:
            law.constant = -std::log(shape * std::sqrt(2 * std::numbers::pi));
            law.log_power = -1;
            law.length = scale * std::exp(shape * std::sqrt(2 * last_exponent));
            break;
    }
    law.length = std::clamp(law.length, refined_along, longest);
}

}  // namespace

Law Law::of(const Density& density) {
    Law law{.along = density.along};
    set_along(law);
    for (const Across& across : density.across) {
        Term& term = law.terms.at(law.term_count++) = term_of(across);
        term.factor *= density.factor;
        law.reach = std::max(law.reach, term.cut * term.scale);
        law.reach_growth = std::max(law.reach_growth, term.cut * term.growth);
    }
    if (const auto* const sector = std::get_if<Sector>(&density.frame)) {
        law.is_about_pad = true;
        law.pad = sector->pad;
        law.term_count = 1;
        law.terms[0].factor = 1 / sector->width;
        law.reach = law.length;
    }
    return law;
}

}  // namespace terracast::kernels
