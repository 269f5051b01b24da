#include "kernels/risk/integral.hpp"

#include <algorithm>
#include <span>

#include "kernels/risk/pieces.hpp"

namespace terracast::kernels {

namespace {

/// Integrates by the midpoint rule, with samples denser towards `from`, where a distribution may be
/// steep.
template <class Function>
double integrate(double from, double to, int samples, Function function) {
    double sum = 0;
    for (int sample = 0; sample < samples; ++sample) {
        const double share = (sample + 0.5) / samples;
        sum += 2 * share * function(std::lerp(from, to, share * share));
    }
    return sum * (to - from) / samples;
}

/// The density along the path, per metre.
double along(const Distributions& distributions, double s) {
    if (s <= least_s || s >= distributions.length) return 0;
    const auto [form, shape, scale] = distributions.along;
    const double rise = distributions.constant + distributions.log_power * std::log(s);
    if (form == Along::Form::lognormal) {
        return std::exp(rise - std::pow(std::log(s / scale) / shape, 2) / 2);
    }
    return std::exp(rise - (form == Along::Form::gamma ? s / scale : std::pow(s / scale, shape)));
}

/// The integral of t times the lateral distribution, on one side of the path. It gives the
/// probability per radian of the wedge outside a kink.
double first_moment(const Distributions& distributions, double s) {
    double sum = 0;
    for (const Term& term : std::span(distributions.terms).first(distributions.term_count)) {
        const double moment = term.power == 0 ? 0.5 : std::tgamma(2 / term.power) / term.power;
        sum += term.factor * (term.scale + term.growth * s) * moment;
    }
    return sum;
}

/// The share of the lateral distribution that lies beyond `t` on one side of the path.
double tail(const Distributions& distributions, double s, double t) {
    double sum = 0;
    for (const Term& term : std::span(distributions.terms).first(distributions.term_count)) {
        const double from = t / (term.scale + term.growth * s);
        if (from >= term.cut) continue;
        sum += term.factor * integrate(from, term.cut, 100, [&](double x) {
                   return term.power == 0 ? 1 : std::exp(-std::pow(x, term.power));
               });
    }
    return sum;
}

}  // namespace

double integral_of(const Density& density) {
    if (!std::holds_alternative<Path>(density.frame)) return 1;
    const Distributions distributions = Distributions::of(density);
    std::vector<Piece> pieces;
    add_pieces(density, distributions, 0, pieces);

    double sum = density.factor;
    for (const Piece& piece : pieces) {
        if (piece.kind == Piece::Kind::kink) {
            const double angle = std::abs(angle_between(piece.entry.heading, piece.exit.heading));
            sum += angle * along(distributions, piece.start) *
                   first_moment(distributions, std::max(piece.start, 0.0));
        } else if (piece.kind == Piece::Kind::arc && piece.start + piece.length > 0) {
            sum -= integrate(
                std::max(piece.start, 0.0), piece.start + piece.length, 24, [&](double s) {
                    return along(distributions, s) * tail(distributions, s, std::abs(piece.radius));
                });
        }
    }
    return sum;
}

}  // namespace terracast::kernels
