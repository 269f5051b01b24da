#include "engine/tools/risk/fit/fit.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <nlopt.hpp>

namespace terracast::risk {

namespace {

/// A parameter that is fitted. The optimiser sees its logarithm, or for a share its logit, which
/// gives all of them a like scale. The limits lie within those of a model file.
struct Unknown {
    double* value;
    ValueRange limits;

    bool is_share() const { return limits.high < 1; }
    double encoded(double plain) const {
        return std::log(is_share() ? plain / (1 - plain) : plain);
    }
    void set(double code) const {
        *value = is_share() ? 1 / (1 + std::exp(-code)) : std::exp(code);
    }
};

constexpr ValueRange share_limits{0.001, 0.999};
constexpr ValueRange beta_limits{0.25, 10};
constexpr ValueRange eta_limits{5, 50'000};

/// The share comes first. A density under 10 m wide could fit single accidents on the axis, with a
/// likelihood that has no bound.
std::vector<Unknown> unknowns_of(Mixture& mixture) {
    constexpr ValueRange width{10, 10'000};
    constexpr ValueRange growth{0.001, 9};
    OffRunway& off = mixture.off;
    AlongRunway& on = mixture.on;
    return {{&mixture.share, share_limits},
            {&off.along.beta, beta_limits},
            {&off.along.eta, eta_limits},
            {&off.p, share_limits},
            {&off.sigma0, width},
            {&off.sigma1, growth},
            {&off.a0, width},
            {&off.a1, growth},
            {&on.along.beta, beta_limits},
            {&on.along.eta, eta_limits},
            {&on.p, share_limits},
            {&on.a, {1, 2000}}};
}

struct Problem {
    Mixture mixture;
    std::span<const AccidentSite> sites;
    double window;
    Progress* progress;
    std::vector<Unknown> unknowns;

    double value_at(const std::vector<double>& codes) {
        for (std::size_t index = 0; index < codes.size(); ++index) {
            unknowns[index].set(codes[index]);
        }
        progress->poll();
        return mixture.log_likelihood(sites, window);
    }

    /// NLopt's callback. The gradient is by forward differences.
    static double objective(const std::vector<double>& codes, std::vector<double>& gradient,
                            void* self) {
        constexpr double step = 1e-6;
        Problem& problem = *static_cast<Problem*>(self);
        const double value = problem.value_at(codes);
        for (std::size_t index = 0; index < gradient.size(); ++index) {
            std::vector<double> moved = codes;
            moved[index] += step;
            gradient[index] = (problem.value_at(moved) - value) / step;
        }
        return value;
    }
};

/// Moves the first `count` unknowns of the problem's mixture to the greatest likelihood. Returns
/// why that did not converge, or an empty string.
std::string maximise(Problem& problem, std::size_t count, int most_iterations) {
    problem.unknowns = unknowns_of(problem.mixture);
    problem.unknowns.resize(std::min(count, problem.unknowns.size()));
    const auto codes_of = [&](auto plain) {
        return values_of(problem.unknowns,
                         [&](const Unknown& each) { return each.encoded(plain(each)); });
    };
    std::vector<double> codes = codes_of([](const Unknown& each) {
        return std::clamp(*each.value, each.limits.low, each.limits.high);
    });
    nlopt::opt optimiser(nlopt::LD_SLSQP, static_cast<unsigned>(codes.size()));
    optimiser.set_lower_bounds(codes_of([](const Unknown& each) { return each.limits.low; }));
    optimiser.set_upper_bounds(codes_of([](const Unknown& each) { return each.limits.high; }));
    optimiser.set_max_objective(Problem::objective, &problem);
    optimiser.set_ftol_abs(1e-9);
    optimiser.set_maxeval(most_iterations);
    std::string fault;
    try {
        double best = 0;
        if (optimiser.optimize(codes, best) == nlopt::MAXEVAL_REACHED) {
            fault = fmt::format("it was still moving after {} steps. Raise `max_iterations`",
                                most_iterations);
        }
    } catch (const nlopt::roundoff_limited&) {  // NOLINT(*-empty-catch): No step gains any more.
    } catch (const std::runtime_error&) {
        problem.progress->poll();  // NLopt turns a cancel into an error of its own.
        fault = "the optimiser found no way up. Check the positions for errors";
    }
    problem.value_at(codes);
    return fault;
}

/// Returns why the part off the runway, which decides the risk, is no density that data have
/// shaped.
std::string degeneracy_of(const Weibull& along) {
    const auto is_at = [](double value, ValueRange limits) {
        return value < 1.01 * limits.low || value > 0.99 * limits.high;
    };
    if (!is_at(along.beta, beta_limits) && !is_at(along.eta, eta_limits)) return {};
    return fmt::format(
        "the distances past the runway drive Weibull's beta to {:.3g} and eta to {:.3g} m, at the "
        "limit. They may be all alike, in another unit, or not thinning out within `window`",
        along.beta, along.eta);
}

/// The likelihood has several peaks, chiefly by which lateral term is the narrow one at the runway.
/// The first start is shaped like the NLR model: a narrow Gauss core with a wide Laplace skirt.
std::vector<Mixture> starts_for(const Stage& stage) {
    std::vector<double> distances;
    for (const AccidentSite& site : stage.sites) {
        if (site.is_past_an_end()) distances.push_back(site.along);
    }
    std::ranges::sort(distances);
    const Weibull along{1, 1.5 * distances[distances.size() / 2]};
    std::vector<Mixture> starts;
    for (const OffRunway& off :
         {OffRunway{along, 0.1, 15, 0.02, 150, 0.5}, OffRunway{along, 0.3, 150, 0.15, 100, 1.5},
          OffRunway{along, 0.3, 15, 0.5, 500, 0.8}, OffRunway{along, 0.4, 500, 0.8, 30, 0.3}}) {
        starts.push_back({.falls_short = stage.falls_short, .off = off});
    }
    return starts;
}

/// Keeps the first fit unless the data clearly prefer another. Peaks that they cannot tell apart
/// would otherwise swap places with a few more accidents.
const Fit& best_of(const std::vector<Fit>& fits, double accidents) {
    constexpr double clear_gain =
        5.5;  // Half the 95% point of chi-squared, for 5 lateral unknowns.
    const Fit& highest = *std::ranges::max_element(fits, {}, &Fit::log_likelihood);
    const double gain = accidents * (highest.log_likelihood - fits.front().log_likelihood);
    return gain > clear_gain || !fits.front().fault.empty() ? highest : fits.front();
}

}  // namespace

Fit Fitter::fit(std::span<const AccidentSite> sites, const Mixture& start) const {
    Problem all{start, sites, options_->window, progress_};
    Fit result{.fault = maximise(all, SIZE_MAX, options_->max_iterations)};
    result.of_all = result.model = all.mixture;
    result.log_likelihood = all.mixture.log_likelihood(sites, options_->window);
    if (result.fault.empty()) result.fault = degeneracy_of(all.mixture.off.along);

    std::vector<AccidentSite> counted(sites.begin(), sites.end());
    if (accidents_->shares_are_of_severe) {
        std::erase_if(counted, std::not_fn(&AccidentSite::is_severe));
        Problem severe{all.mixture, counted, options_->window, progress_};
        const std::string fault = counted.empty() ? "it has no severe accidents"
                                                  : maximise(severe, 1, options_->max_iterations);
        if (result.fault.empty()) result.fault = fault;
        result.model = severe.mixture;
    }
    // The rates of heavy aircraft count only accidents off the runway, so their model does too.
    if (options_->aircraft == FittedAircraft::heavy) result.model.share = 1;
    for (const AccidentSite& site : counted) result.counted += site.weight;
    return result;
}

std::vector<Fit> Fitter::fit_stages() const {
    return values_of(accidents_->stages, [&](const Stage& stage) {
        const std::vector<Mixture> starts = starts_for(stage);
        std::vector<Fit> fits(starts.size());
        tbb::parallel_for(std::size_t{0}, starts.size(), [&](std::size_t index) {
            fits[index] = fit(stage.sites, starts[index]);
        });
        const Fit& best = best_of(fits, static_cast<double>(stage.sites.size()));
        progress_->advance();
        if (best.fault.empty()) return best;
        throw InputError("The fit to {} does not converge for {}: {}.", accidents_->name,
                         stage.label, best.fault);
    });
}

Fit Fitter::refit(const Stage& stage, std::span<const double> weights, const Mixture& start) const {
    std::vector<AccidentSite> sites;
    for (AccidentSite site : stage.sites) {
        site.weight = weights[site.airport];
        if (site.weight > 0) sites.push_back(site);
    }
    progress_->advance();
    if (std::ranges::none_of(sites, &AccidentSite::is_past_an_end)) {
        return {.fault = "its airports have no accident past a runway's end"};
    }
    return fit(sites, start);
}

}  // namespace terracast::risk
