#include "engine/tools/risk/report/model_tables.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "engine/secrets.hpp"
#include "engine/text.hpp"

namespace terracast::risk {

namespace {

/// Returns a keyword as words: "landing_overrun" gives "landing overrun".
template <class Enum>
std::string words_for(Names names, Enum value) {
    return replaced(name_in(names, value), "_", " ");
}

Page::Rows rates_of(const Scenario& scenario) {
    Page::Rows rows{{"Aircraft", "Accidents for each million movements", "Source"}};
    for (const Rates* const rates : scenario.used_rates) {
        std::vector<std::string> values;
        values.reserve(rates->per_million.size());
        for (const auto& [accident, rate] : rates->per_million) {
            values.push_back(fmt::format("{} {}", words_for(accident_names, accident), rate));
        }
        rows.push_back(
            {(rates->category ? words_for(category_names, *rates->category) : "heavy") +
                 (rates->generation ? fmt::format(", generation {}", *rates->generation) : ""),
             fmt::format("{}", fmt::join(values, ", ")), rates->source});
    }
    return rows;
}

Page::Rows consequences_of(const Scenario& scenario) {
    Page::Rows rows{
        {"Aircraft", "Crash area (m², M in tonnes), by terrain class", "Lethality", "Source"}};
    for (const Consequence* const each : scenario.used_consequences) {
        std::vector<std::string> areas(each->a.size());
        std::ranges::transform(each->a, each->b, areas.begin(), [](double a, double b) {
            return a + b > 0 ? fmt::format("{} M + {}", a, b) : "from the traffic";
        });
        if (std::ranges::count(areas, areas[0]) == std::ssize(areas)) areas.resize(1);
        rows.push_back(
            {words_for(group_names, each->group) +
                 (each->below_kg ? fmt::format(" under {} kg", *each->below_kg) : "") +
                 (each->accident ? ", " + words_for(accident_names, *each->accident) : ""),
             fmt::format("{}", fmt::join(areas, "; ")), fmt::format("{}", each->lethality),
             each->source});
    }
    return rows;
}

Page::Rows locations_of(const Scenario& scenario) {
    Page::Rows rows{{"Accident type", "Share", "Frame", "Density", "Source"}};
    for (const Location* const each : scenario.used_locations) {
        std::string frame = words_for(frame_names, each->frame);
        if (each->frame != Location::Frame::pad) {
            frame += fmt::format(", {} from the {}", each->backward ? "backward" : "onward",
                                 words_for(origin_names, each->origin));
        }
        if (each->offset != 0) frame += fmt::format(" {:+} m", each->offset);
        rows.push_back({words_for(accident_names, each->accident), fmt::format("{}", each->share),
                        frame, each->formula, each->source});
    }
    return rows;
}

Page::Rows models_of(const Scenario& scenario) {
    Page::Rows rows{{"Model", "Gives", "Source", "Limits"}};
    for (const Model* const model : scenario.used_models()) {
        std::vector<const char*> parts;
        for (const auto& [models, part] : {std::pair(&scenario.location_models, "crash locations"),
                                           {&scenario.rate_models, "accident rates"},
                                           {&scenario.consequence_models, "consequences"}}) {
            if (std::ranges::count(*models, model) > 0) parts.push_back(part);
        }
        rows.push_back({source_without_secrets(model->name),
                        fmt::format("{}", fmt::join(parts, ", ")),
                        model->source.empty() ? "See its entries below." : model->source,
                        model->limits.empty() ? "Its file states none." : model->limits});
    }
    return rows;
}

}  // namespace

void add_models(const Scenario& scenario, Page& page) {
    page.heading("Models, sources and limits");
    page.paragraph(
        "The calculation follows the NLR method as Erkamp (2013) describes it. It has not been "
        "compared with any official program.");
    page.table(models_of(scenario));
    page.subheading("Accident rates");
    page.table(rates_of(scenario));
    page.subheading("Consequences");
    page.table(consequences_of(scenario));
    page.subheading("Crash locations");
    page.table(locations_of(scenario));
}

}  // namespace terracast::risk
