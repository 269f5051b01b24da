#include "engine/tools/risk/fit/fit_report.hpp"

#include <cmath>

#include "engine/io/report/numbers.hpp"
#include "engine/text.hpp"
#include "engine/tools/risk/report/sections.hpp"

namespace terracast::risk {

namespace {

using LabelledScores = std::vector<std::pair<std::string, Scores>>;

LabelledScores scores_by_stage(const FitReport& fit) {
    LabelledScores rows{{"all", fit.validation.overall()}};
    for (auto scores = fit.validation.held_out.begin(); const Stage& stage : fit.accidents.stages) {
        rows.emplace_back(stage.label, *scores++);
    }
    return rows;
}

std::string percent(double share) {
    return std::isnan(share) ? "" : fmt::format("{:.0f}%", 100 * share);
}

void add_scores(const FitReport& fit, Page& page) {
    Page::Rows rows{{"Stage", "Accidents", "Mean ln density", "In the 50% region",
                     "In the 90% region", "Within 150 m of the axis: predicted", "Observed"}};
    for (const auto& [label, each] : scores_by_stage(fit)) {
        rows.push_back({label, io::rounded(each.count, 9), io::rounded(each.log_density, 4),
                        percent(each.in_half), percent(each.in_nine_tenths),
                        percent(each.predicted_near_axis), percent(each.observed_near_axis)});
    }
    page.heading("Scores on airports that were held out");
    page.paragraph(fmt::format(
        "Each accident past a runway's end is scored by a fit that had none of its airport's. An "
        "even spread over the window scores {}, and each unit above that is 2.7 times the density. "
        "A true model has 50% and 90% of the accidents in its regions of those sizes.",
        io::rounded(fit.validation.uniform_log_density, 4)));
    page.table(rows);
}

/// Charts the share of the accidents past a runway's end that lie within each distance: of that
/// end, or else of the axis.
Chart chart_of(const Stage& stage, const Fit& fit, const std::vector<Fit>& resampled, double window,
               bool is_along) {
    std::vector<AccidentSite> sites = stage.sites;
    std::erase_if(sites, std::not_fn(&AccidentSite::is_past_an_end));
    const auto count = static_cast<double>(sites.size());
    const auto fitted_within = [&](const Fit& each, double metres) {
        const auto all = each.of_all.past_an_end(sites, window, window);
        const auto near =
            each.of_all.past_an_end(sites, is_along ? metres : window, is_along ? window : metres);
        double sum = 0;
        for (std::size_t index = 0; index < all.size(); ++index) sum += near[index] / all[index];
        return 100 * sum / count;
    };
    Curve observed{"Observed", "#111111"};
    Curve fitted{"Fitted", "#e66101"};
    Curve low{resampled.empty() ? "" : "Bootstrap, 5 to 95%", "#2c7bb6"};
    low.dashed = true;
    Curve high = low;
    high.label.clear();
    constexpr int points = 40;
    constexpr std::size_t most_drawn = 100;
    for (int point = 0; point <= points; ++point) {
        const double metres = 10 * std::pow(window / 10, static_cast<double>(point) / points);
        const auto inside = std::ranges::count_if(sites, [&](const AccidentSite& site) {
            return (is_along ? site.along : site.across) <= metres;
        });
        observed.points.push_back({metres, 100 * static_cast<double>(inside) / count});
        fitted.points.push_back({metres, fitted_within(fit, metres)});
        std::vector<double> others =
            values_of(std::span(resampled).first(std::min(resampled.size(), most_drawn)),
                      [&](const Fit& each) { return fitted_within(each, metres); });
        if (others.empty()) continue;
        std::ranges::sort(others);
        low.points.push_back({metres, others[others.size() / 20]});
        high.points.push_back({metres, others[others.size() - 1 - others.size() / 20]});
    }
    return {fmt::format("{} the axis: {}", is_along ? "Along" : "Across", stage.label),
            Axis::decades(is_along ? "Metres past the runway's end" : "Metres from the axis", 10,
                          window),
            Axis::up_to("Accidents within that distance (%)", 100),
            {low, high, fitted, observed}};
}

void add_bootstrap(const FitReport& fit, Page& page) {
    Page::Rows rows{{"Stage", "Past the runway (m)", "From the axis (m)", "Density (per m²)",
                     "Standard deviation"}};
    for (std::size_t stage = 0; stage < fit.fits.size(); ++stage) {
        for (const Coordinates place : reference_places) {
            rows.push_back({fit.accidents.stages[stage].label, io::rounded(place.x),
                            io::rounded(place.y),
                            io::rounded(density_at(place, fit.fits[stage].model), 2),
                            percent(relative_spread(place, fit.fits[stage],
                                                    fit.validation.resampled[stage]))});
        }
    }
    page.heading("How sure the densities are");
    page.paragraph(
        "The fit was repeated on airports drawn at random, with replacement. Single parameters "
        "vary far more than the densities that they give.");
    page.table(rows);
}

void add_densities(const FittedModel& model, Page& page) {
    const auto number = [](double value) { return io::rounded(value); };
    Page::Rows rows{{"Accident type", "Part", "Share", "Along", "Across"}};
    for (const auto& [stage, mixture, is_off, share] : model.densities) {
        const auto& [off, on] = std::pair(mixture->off, mixture->on);
        const Weibull along = is_off ? off.along : on.along;
        rows.push_back({replaced(name_in(accident_names, stage->accident), "_", " "),
                        fmt::format("{}, {} the runway", stage->label, is_off ? "off" : "along"),
                        number(share),
                        fmt::format("W({}; {})", number(along.beta), number(along.eta)),
                        is_off ? fmt::format("{:.2f} G({} + {} x) + {:.2f} GL({} + {} x; 1)", off.p,
                                             number(off.sigma0), number(off.sigma1), 1 - off.p,
                                             number(off.a0), number(off.a1))
                               : fmt::format("{:.2f} D({}) + {:.2f} GL({}; 2)", on.p,
                                             AlongRunway::box_width, 1 - on.p, number(on.a))});
    }
    page.heading("The model");
    page.paragraph(
        "W is Weibull's density, G Gauss's, GL the generalised Laplace, and D a box. Lengths are "
        "in metres, and x runs along the runway's axis.");
    page.table(rows);
}

}  // namespace

Table FitReport::scores() const {
    const LabelledScores rows = scores_by_stage(*this);
    const auto of = [&](auto member) {
        return values_of(rows, [&](const auto& row) { return row.second.*member; });
    };
    return {{"stage", values_of(rows, [](const auto& row) { return row.first; })},
            {"accidents", of(&Scores::count)},
            {"log_density", of(&Scores::log_density)},
            {"in_50_region", of(&Scores::in_half)},
            {"in_90_region", of(&Scores::in_nine_tenths)},
            {"predicted_near_axis", of(&Scores::predicted_near_axis)},
            {"observed_near_axis", of(&Scores::observed_near_axis)}};
}

Page FitReport::page(Run& run) const {
    Page page = begin_report({.title = "Crash-location model: " + model.name}, {}, run);
    page.notice(model.limits);
    page.paragraph("It rests on " + model.source);
    add_scores(*this, page);
    add_bootstrap(*this, page);
    add_densities(model, page);
    page.heading("The fit, on accidents past a runway's end");
    for (std::size_t stage = 0; stage < fits.size(); ++stage) {
        for (const bool is_along : {true, false}) {
            const Chart chart = chart_of(accidents.stages[stage], fits[stage],
                                         validation.resampled[stage], window, is_along);
            page.drawing(io::drawn({{chart}}, {}));
            run.progress().poll();
        }
    }
    end_report(run, page);
    return page;
}

}  // namespace terracast::risk
