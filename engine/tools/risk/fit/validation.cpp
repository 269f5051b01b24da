#include "engine/tools/risk/fit/validation.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <numeric>
#include <random>

namespace terracast::risk {

namespace {

using Weights = std::vector<double>;

/// Returns the probability, past a runway's end, of the ground that is denser than at the site.
double mass_denser_than(const AccidentSite& site, const Mixture& mixture, double window) {
    // The cells are finest at the runway's end and on its axis, where the density is steepest.
    constexpr int cells = 48;
    const auto edge = [&](double index) { return window * std::pow(index / cells, 2.5); };
    std::array<Coordinates, cells> middles_and_widths{};
    for (int index = 0; index < cells; ++index) {
        middles_and_widths.at(index) = {edge(index + 0.5), edge(index + 1) - edge(index)};
    }
    const double own = mixture.folded_density(site.length, site.along, site.across);
    double denser = 0;
    double all = 0;
    for (const auto [along, length] : middles_and_widths) {
        for (const auto [across, width] : middles_and_widths) {
            const double density = mixture.folded_density(site.length, along, across);
            all += density * length * width;
            if (density > own) denser += density * length * width;
        }
    }
    return denser / all;
}

Scores scores_of(const AccidentSite& site, const Mixture& mixture, double window) {
    const double past = mixture.past_an_end({&site, 1}, window, window).front();
    const double density = mixture.folded_density(site.length, site.along, site.across);
    const double denser = mass_denser_than(site, mixture, window);
    return {1,
            std::log(std::max(density / past, 1e-300)),
            denser < 0.5 ? 1.0 : 0.0,
            denser < 0.9 ? 1.0 : 0.0,
            mixture.past_an_end({&site, 1}, window, strip_half_width).front() / past,
            site.across < strip_half_width ? 1.0 : 0.0};
}

/// The standard's distributions and shuffle differ between libraries, so this takes remainders.
std::vector<Weights> folds_of(int airports, int folds, std::mt19937_64& dice) {
    std::vector<int> order(airports);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t last = order.size(); last > 1; --last) {
        std::swap(order[last - 1], order[dice() % last]);
    }
    std::vector<Weights> weights(folds, Weights(airports, 1));
    for (int place = 0; place < airports; ++place) weights[place % folds][order[place]] = 0;
    return weights;
}

Weights resample_of(int airports, std::mt19937_64& dice) {
    Weights weights(airports);
    for (int draw = 0; draw < airports; ++draw) ++weights[dice() % airports];
    return weights;
}

}  // namespace

void Scores::include(const Scores& other) {
    count += other.count;
    if (other.count == 0) return;
    for (double Scores::* const mean :
         {&Scores::log_density, &Scores::in_half, &Scores::in_nine_tenths,
          &Scores::predicted_near_axis, &Scores::observed_near_axis}) {
        this->*mean += (other.*mean - this->*mean) * other.count / count;
    }
}

Scores Validation::overall() const {
    Scores all;
    for (const Scores& stage : held_out) all.include(stage);
    return all;
}

Validation Validation::of(const Accidents& accidents, const std::vector<Fit>& fits,
                          const Fitter& fitter, const FitLocationModelOptions& options,
                          const Warn& warn) {
    std::mt19937_64 dice(options.seed);
    std::vector<Weights> samples = folds_of(accidents.airports, options.folds, dice);
    for (int draw = 0; draw < options.bootstrap; ++draw) {
        samples.push_back(resample_of(accidents.airports, dice));
    }

    Validation validation{.uniform_log_density = -2 * std::log(options.window)};
    for (auto whole = fits.begin(); const Stage& stage : accidents.stages) {
        const Mixture& start = whole++->of_all;
        std::vector<Fit> refits(samples.size());
        std::vector<Scores> scores(options.folds);
        tbb::parallel_for(0, static_cast<int>(samples.size()), [&](int sample) {
            const Fit& fit = refits[sample] = fitter.refit(stage, samples[sample], start);
            if (sample >= options.folds || !fit.fault.empty()) return;
            for (const AccidentSite& site : stage.sites) {
                if (samples[sample][site.airport] > 0 || !site.is_past_an_end()) continue;
                scores[sample].include(scores_of(site, fit.of_all, options.window));
            }
        });
        Scores& held_out = validation.held_out.emplace_back();
        for (const Scores& fold : scores) held_out.include(fold);

        const auto has_failed = [](const Fit& fit) { return !fit.fault.empty(); };
        if (const auto failed = std::ranges::count_if(refits, has_failed); failed > 0) {
            warn(
                fmt::format("For {}, {} of {} fits to parts of the airports did not converge. They "
                            "are left out, so the model is less sure than its scores show.",
                            stage.label, failed, refits.size()));
        }
        refits.erase(refits.begin(), refits.begin() + options.folds);
        std::erase_if(refits, has_failed);
        validation.resampled.push_back(std::move(refits));
    }
    return validation;
}

double density_at(Coordinates place, const Mixture& model) {
    return model.share * model.off.density(place.x, place.y);
}

double relative_spread(Coordinates place, const Fit& fit, const std::vector<Fit>& resampled) {
    if (resampled.size() < 2) return std::nan("");
    const auto count = static_cast<double>(resampled.size());
    double sum = 0;
    double squares = 0;
    for (const Fit& each : resampled) {
        const double ratio = density_at(place, each.model) / density_at(place, fit.model);
        sum += ratio;
        squares += ratio * ratio;
    }
    return std::sqrt(std::max(0.0, squares - sum * sum / count) / (count - 1));
}

}  // namespace terracast::risk
