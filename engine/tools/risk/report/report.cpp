#include "engine/tools/risk/report/report.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <numeric>
#include <ranges>

#include "engine/execution/provenance.hpp"
#include "engine/tools/risk/report/report_map.hpp"
#include "engine/version.hpp"

namespace terracast::risk {

namespace {

void add_zones(const RiskCalculation& calculation, Page& page) {
    const Zoning& zoning = calculation.zoning();
    const std::size_t periods = zoning.population().periods.size();
    Page::Rows rows{{"Individual risk a year", "Area (km2)"}};
    if (zoning.has_buildings()) rows[0].emplace_back("Buildings");
    if (periods == 1) rows[0].emplace_back("People");
    if (periods == 2) rows[0].insert(rows[0].end(), {"People by day", "People by night"});
    for (const Zone& zone : calculation.zones() | std::views::reverse) {
        std::vector<std::string>& row = rows.emplace_back();
        row.push_back(
            "Above " + zone.label() +
            (zone.margin > 0 ? fmt::format(", with {:g}% more traffic", zone.margin) : ""));
        row.push_back(fmt::format("{:.3f}{}", zone.km2,
                                  zone.is_cut_off ? ", cut off by the grid's edge" : ""));
        if (zoning.has_buildings()) row.push_back(fmt::format("{:.0f}", zone.buildings));
        for (const double people : zone.people) row.push_back(fmt::format("{:.0f}", people));
    }
    page.heading("Contours");
    page.paragraph("Each row includes those above it.");
    page.table(rows);
    page.drawing(map_of(calculation));
    page.paragraph("The grid covers " + calculation.grid().describe() + ". Its north is up.");
}

void add_inputs(const RiskCalculation& calculation, const Declaration& tool, Page& page) {
    Page::Rows inputs{{"Parameter", "Value"}};
    for (const Parameter& parameter : tool.parameters) {
        const std::string value = recorded_value(parameter);
        if (value.empty() || parameter.value.output != nullptr || parameter.key == "overwrite") {
            continue;
        }
        inputs.push_back({parameter.label, value + " " + parameter.value.unit});
    }
    page.heading("Inputs");
    page.table(inputs);

    std::map<std::pair<const Runway*, Phase>, double> movements;
    for (const Traffic& traffic : calculation.scenario().traffic) {
        for (const Flights& row : traffic.rows) movements[{row.runway, row.phase}] += row.movements;
    }
    Page::Rows runways{
        {"Runway", "Start", "Length (m)", "Displaced threshold (m)", "Take-offs", "Landings"}};
    for (const Runway& runway : calculation.scenario().airport.runways()) {
        const Coordinates start = calculation.scenario().airport.on_map(runway.start);
        runways.push_back({runway.name, fmt::format("{:.0f}, {:.0f}", start.x, start.y),
                           fmt::format("{:.0f}", runway.length()),
                           fmt::format("{:.0f}", runway.displaced),
                           fmt::format("{:.8g}", movements[{&runway, Phase::takeoff}]),
                           fmt::format("{:.8g}", movements[{&runway, Phase::landing}])});
    }
    page.table(runways);
}

Page::Rows rates_of(const Scenario& scenario) {
    Page::Rows rows{{"Aircraft", "Accidents for each million movements", "Source"}};
    for (const Rates* const rates : scenario.used_rates) {
        std::vector<std::string> values;
        values.reserve(rates->per_million.size());
        for (const auto& [accident, rate] : rates->per_million) {
            values.push_back(fmt::format("{} {}", name_in(accident_names, accident), rate));
        }
        rows.push_back(
            {(rates->category ? name_in(category_names, *rates->category) : "heavy") +
                 (rates->generation ? fmt::format(", generation {}", *rates->generation) : ""),
             fmt::format("{}", fmt::join(values, ", ")), rates->source});
    }
    return rows;
}

Page::Rows consequences_of(const Scenario& scenario) {
    Page::Rows rows{
        {"Aircraft", "Crash area (m2, M in tonnes), by terrain class", "Lethality", "Source"}};
    for (const Consequence* const each : scenario.used_consequences) {
        std::vector<std::string> areas(each->a.size());
        std::ranges::transform(each->a, each->b, areas.begin(), [](double a, double b) {
            return a + b > 0 ? fmt::format("{} M + {}", a, b) : "from the traffic";
        });
        if (std::ranges::count(areas, areas[0]) == std::ssize(areas)) areas.resize(1);
        rows.push_back({name_in(group_names, each->group) +
                            (each->below_kg ? fmt::format(" under {} kg", *each->below_kg) : "") +
                            (each->accident ? ", " + name_in(accident_names, *each->accident) : ""),
                        fmt::format("{}", fmt::join(areas, "; ")),
                        fmt::format("{}", each->lethality), each->source});
    }
    return rows;
}

Page::Rows locations_of(const Scenario& scenario) {
    Page::Rows rows{{"Accident type", "Share", "Frame", "Density", "Source"}};
    for (const Location* const each : scenario.used_locations) {
        std::string frame = name_in(frame_names, each->frame);
        if (each->frame != Location::Frame::pad) {
            frame += fmt::format(", {} from the {}", each->backward ? "backward" : "onward",
                                 name_in(origin_names, each->origin));
        }
        if (each->offset != 0) frame += fmt::format(" {:+} m", each->offset);
        rows.push_back({name_in(accident_names, each->accident), fmt::format("{}", each->share),
                        frame, each->formula, each->source});
    }
    return rows;
}

void add_shares(const RiskCalculation& calculation, Page& page) {
    constexpr std::size_t most = 200;
    std::vector<std::size_t> order(calculation.shares().size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::size_t index) { return calculation.shares()[index]; });
    Page::Rows rows{{"Accident type", "Frame", "Runway", "Route", "Share on the grid"}};
    for (const std::size_t index : order | std::views::take(most)) {
        const Layout& layout = calculation.scenario().layouts[index];
        rows.push_back({name_in(accident_names, layout.location->accident),
                        name_in(frame_names, layout.location->frame), layout.runway->name,
                        layout.way(), fmt::format("{:.4f}", calculation.shares()[index])});
    }
    page.heading("Densities");
    page.paragraph("The share of each density that falls on the grid." +
                   (order.size() > most
                        ? fmt::format(" These are the lowest {} of {}.", most, order.size())
                        : ""));
    page.table(rows);
}

}  // namespace

Page report_of(const RiskCalculation& calculation, Run& run,
               const std::map<std::string, double>& figures,
               const std::function<void(Page&)>& write_results) {
    const Scenario& scenario = calculation.scenario();
    Page page(run.tool().label + (scenario.is_illustrative ? " (illustrative)" : ""));
    for (const std::string& warning : run.summary().warnings) page.notice(warning);

    Page::Rows results{{"Figure", "Value"}};
    for (const Figure& figure : run.tool().figures) {
        if (figure.is_text) continue;  // The models have a section of their own.
        results.push_back({figure.label, fmt::format("{:.6g}", figures.at(figure.key))});
    }
    page.table(results);
    write_results(page);
    add_zones(calculation, page);
    add_inputs(calculation, run.tool(), page);

    page.heading("Model and sources");
    page.paragraph(
        fmt::format("Terracast {} follows the NLR method as Erkamp (2013) describes it. It has not "
                    "been compared with any official program. The crash-location model is: {}.",
                    version(), calculation.model_names()));
    page.table(rates_of(scenario));
    page.table(consequences_of(scenario));
    page.table(locations_of(scenario));
    add_shares(calculation, page);
    return page;
}

}  // namespace terracast::risk
