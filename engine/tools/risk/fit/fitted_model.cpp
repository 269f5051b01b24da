#include "engine/tools/risk/fit/fitted_model.hpp"

#include <cmath>
#include <map>
#include <sstream>

#include "engine/tools/risk/model/model.hpp"
#include "engine/tools/risk/model/toml.hpp"

namespace terracast::risk {

namespace {

std::string in_quotes(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string entry_of(const FittedDensity& density) {
    const OffRunway& off = density.mixture->off;
    const AlongRunway& on = density.mixture->on;
    const bool is_off = density.is_off_runway;
    const bool is_backward = is_off && density.stage->falls_short;
    const bool is_landing = phase_of(density.stage->accident) == Phase::landing;
    const char* const on_origin = is_landing ? "threshold" : "start";
    const Weibull along = is_off ? off.along : on.along;
    const std::string across =
        is_off ? fmt::format(
                     "    {{ form = \"gauss\", p = {:.4g}, sigma0 = {:.5g}, sigma1 = {:.4g} }},\n"
                     "    {{ form = \"laplace\", a0 = {:.5g}, a1 = {:.4g}, b = 1 }},\n",
                     off.p, off.sigma0, off.sigma1, off.a0, off.a1)
               : fmt::format(
                     "    {{ form = \"dirac\", p = {:.4g}, w = {} }},\n"
                     "    {{ form = \"laplace\", a0 = {:.4g}, a1 = 0, b = 2 }},\n",
                     on.p, AlongRunway::box_width, on.a);
    return fmt::format(R"(
[[density]]
accident = "{}"
share = {}
frame = "runway"
origin = "{}"
direction = "{}"
along = {{ form = "weibull", beta = {:.4g}, eta = {:.5g} }}
across = [
{}]
source = "Fitted to {}, {} the runway"
)",
                       name_in(accident_names, density.stage->accident), density.share,
                       is_off && !is_backward ? "end" : on_origin,
                       is_backward ? "backward" : "onward", along.beta, along.eta, across,
                       density.stage->label, is_off ? "off" : "along");
}

std::string limits_of(const std::vector<Fit>& fits, const Validation& validation, double window) {
    double widest = 0;
    for (std::size_t stage = 0; stage < fits.size(); ++stage) {
        for (const Coordinates place : reference_places) {
            widest =
                std::fmax(widest, relative_spread(place, fits[stage], validation.resampled[stage]));
        }
    }
    return fmt::format(
        "Fitted to accidents; for screening; not a statutory model. Turns are averaged in, so "
        "routes have no effect. Beyond {:g} km from the runway it is extrapolation.{}",
        window / 1000,
        widest > 0 ? fmt::format(" Sampling alone moves a density by up to {:.0f}%.", 100 * widest)
                   : "");
}

}  // namespace

FittedModel FittedModel::of(const Accidents& accidents, const std::vector<Fit>& fits,
                            const Validation& validation, const FitLocationModelOptions& options) {
    FittedModel model{options.name.empty() ? "fitted" : options.name};
    model.source = fmt::format(
        "{} accidents at {} airports{}. The shares are those of {}.",
        accidents.count([](const AccidentSite&) { return true; }), accidents.airports,
        options.source.empty() ? "" : ", from " + options.source,
        accidents.shares_are_of_severe
            ? fmt::format("the {} severe ones", accidents.count(&AccidentSite::is_severe))
            : "all of them");
    model.limits = limits_of(fits, validation, options.window);

    std::map<Accident, double> totals;
    for (std::size_t index = 0; index < fits.size(); ++index) {
        totals[accidents.stages[index].accident] += fits[index].counted;
    }
    // Rounding the running sum keeps the total at 1.
    constexpr double parts = 10'000;
    std::map<Accident, double> sums;
    for (std::size_t index = 0; index < fits.size(); ++index) {
        const Stage& stage = accidents.stages[index];
        const Mixture& mixture = fits[index].model;
        for (const bool is_off : {true, false}) {
            double& sum = sums[stage.accident];
            const double before = std::round(parts * sum);
            sum += (is_off ? mixture.share : 1 - mixture.share) * fits[index].counted /
                   totals[stage.accident];
            const double share = (std::round(parts * sum) - before) / parts;
            if (share > 0) model.densities.push_back({&stage, &mixture, is_off, share});
        }
    }
    return model;
}

std::string FittedModel::toml() const {
    std::string text = fmt::format(
        "# A crash-location model, written by Terracast's fit_location_model.\n"
        "format_version = {}\nname = {}\nscreening = true\nsource = {}\nlimits = {}\n",
        model_format_version, in_quotes(name), in_quotes(source), in_quotes(limits));
    for (const FittedDensity& density : densities) text += entry_of(density);
    return text;
}

}  // namespace terracast::risk
