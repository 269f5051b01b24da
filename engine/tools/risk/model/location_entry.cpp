#include "engine/tools/risk/model/location_entry.hpp"

#include <cmath>

namespace terracast::risk {

namespace {

using kernels::Across;
using kernels::Along;

// The names are in the order of Along::Form and Across::Form.
constexpr auto along_names = std::to_array<std::string_view>({"weibull", "lognormal", "gamma"});
constexpr auto across_names = std::to_array<std::string_view>({"gauss", "laplace", "dirac"});

constexpr ValueRange lengths{0.1, 1e5};
constexpr ValueRange growth{0, 10};

template <class Form>
std::string formula_of(Names names, Form form, const ModelEntry& entry) {
    entry.finish();
    return fmt::format("{}({})", name_in(names, form), entry.numbers_read());
}

Along along_in(ModelEntry& entry) {
    const auto form = entry.word<Along::Form>("form", along_names);
    if (form == Along::Form::lognormal) {
        const double mu = entry.number("mu", {0, 12});
        return {form, entry.number("sigma", {0.01, 5}), std::exp(mu)};
    }
    if (form == Along::Form::gamma) {
        return {form, entry.number("k", {0.2, 100}), entry.number("theta", lengths)};
    }
    return {form, entry.number("beta", {0.2, 20}), entry.number("eta", lengths)};
}

Across across_in(ModelEntry& entry, double weight) {
    const auto form = entry.word<Across::Form>("form", across_names);
    if (form == Across::Form::box) return {form, weight, entry.number("w", lengths)};
    if (form == Across::Form::gauss) {
        return {form, weight, entry.number("sigma0", lengths), entry.number("sigma1", growth)};
    }
    return {form, weight, entry.number("a0", lengths), entry.number("a1", growth),
            entry.number("b", {0.1, 3})};
}

void read_across(ModelEntry& entry, Location& location) {
    std::vector<ModelEntry> terms = entry.tables("across");
    if (terms.empty() || terms.size() > kernels::max_across) {
        throw entry.error("across", fmt::format("must have 1 to {} terms", kernels::max_across));
    }
    double rest = 1;
    for (ModelEntry& term : terms) {
        const bool takes_rest = &term == &terms.back() && !term.has("p");
        const double weight = takes_rest ? std::max(rest, 0.0) : term.number("p", {0, 1});
        rest -= weight;
        location.across.push_back(across_in(term, weight));
        location.formula += (&term == &terms.front() ? " x [" : " + ") +
                            formula_of(across_names, location.across.back().form, term);
    }
    location.formula += "]";
    if (std::abs(rest) < 1e-6) return;
    throw entry.error("across", fmt::format("has weights p that add up to {:g}, not 1", 1 - rest));
}

void read_origin(ModelEntry& entry, Location& location) {
    constexpr auto directions = std::to_array<std::string_view>({"onward", "backward"});
    location.origin = entry.word<Location::Origin>("origin", origin_names);
    location.backward = entry.word<int>("direction", directions) == 1;
    if (entry.has("offset")) location.offset = entry.number("offset", {-1e4, 1e4});

    const bool is_landing = phase_of(location.accident) == Phase::landing;
    if (location.frame == Location::Frame::route && location.backward != is_landing) {
        throw entry.error("direction",
                          "must be onward on a take-off's route, and backward on a landing's");
    }
}

}  // namespace

Location location_in(ModelEntry& entry) {
    Location location{.accident = entry.word<Accident>("accident", accident_names),
                      .share = entry.number("share", {0, 1}),
                      .frame = entry.word<Location::Frame>("frame", frame_names)};
    const bool is_about_pad = location.frame == Location::Frame::pad;
    if (is_about_pad != (location.accident >= Accident::helicopter_takeoff)) {
        throw entry.error("frame", "must be pad for helicopters, and route or runway for the rest");
    }
    if (!is_about_pad) read_origin(entry, location);

    ModelEntry along = entry.table("along");
    location.along = along_in(along);
    location.formula = formula_of(along_names, location.along.form, along);
    if (!is_about_pad) {
        read_across(entry, location);
    } else if (location.along.form != Along::Form::weibull) {
        throw along.error("form", "must be weibull about a pad");
    }
    return location;
}

}  // namespace terracast::risk
