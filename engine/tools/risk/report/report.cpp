#include "engine/tools/risk/report/report.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "engine/io/report/numbers.hpp"
#include "engine/text.hpp"
#include "engine/tools/risk/report/model_tables.hpp"
#include "engine/tools/risk/report/report_map.hpp"
#include "engine/tools/risk/report/sections.hpp"

namespace terracast::risk {

namespace {

std::vector<std::string> followed_by(std::vector<std::string> first,
                                     const std::vector<std::string>& rest) {
    first.insert(first.end(), rest.begin(), rest.end());
    return first;
}

void add_zones(const RiskCalculation& calculation, Page& page) {
    const Zoning& zoning = calculation.zoning();
    Page::Rows rows{followed_by({"Individual risk a year"}, count_headers(zoning))};
    for (const Zone& zone : calculation.study().zones | std::views::reverse) {
        rows.push_back(followed_by({heading_of(zone)}, count_cells(zone, zoning)));
    }
    page.heading("Risk contours");
    page.paragraph(
        "Individual risk is the yearly chance that a crash kills a person who stays in one place "
        "all year. Each row includes those above it.");
    page.table(rows);
    page.drawing(airport_map(calculation));
    page.paragraph("The grid covers " + calculation.grid().describe() + ". Its north is up.");
}

void add_breakdown(const RiskCalculation& calculation, Page& page) {
    const Zoning& zoning = calculation.zoning();
    Page::Rows districts{
        followed_by({"Individual risk a year", "District"}, count_headers(zoning))};
    Page::Rows types{{"Individual risk a year", "Type", "Buildings"}};
    double level = 0;
    for (const auto& [district, zone, buildings_by_type] : calculation.study().parts) {
        const std::string heading = "Above " + io::rounded(zone.level, 6);
        if (std::exchange(level, zone.level) == zone.level) {
            districts.push_back(followed_by({heading, district}, count_cells(zone, zoning)));
            continue;
        }
        for (const auto& [type, count] : buildings_by_type) {
            types.push_back({heading, type, io::rounded(count, 9)});
        }
    }
    for (const auto& [heading, rows] :
         {std::pair("By district", &districts), {"By type of building", &types}}) {
        if (rows->size() == 1) continue;
        page.subheading(heading);
        page.table(*rows);
    }
}

void add_addresses(std::vector<AddressRisk> addresses, Page& page) {
    constexpr std::size_t most = 50;
    if (addresses.empty()) return;
    std::ranges::stable_sort(addresses, std::greater(),
                             [](const AddressRisk& each) { return std::fmax(-1, each.risk); });
    Page::Rows rows{{"Address", "Individual risk a year"}};
    for (const AddressRisk& address : addresses | std::views::take(most)) {
        rows.push_back(
            {address.name, std::isnan(address.risk) ? "off the grid" : yearly(address.risk)});
    }
    page.subheading(addresses.size() > most
                        ? fmt::format("The {} of {} addresses at most risk", most, addresses.size())
                        : "At the listed addresses");
    page.table(rows);
}

void add_traffic(const Scenario& scenario, Page& page) {
    std::map<std::pair<const Runway*, Phase>, double> movements;
    for (const Traffic& traffic : scenario.traffic) {
        for (const Flights& row : traffic.rows) movements[{row.runway, row.phase}] += row.movements;
    }
    const auto whole = [](double value) { return io::rounded(std::round(value), 9); };
    Page::Rows rows{{"Runway", "Length (m)", "Displaced threshold (m)", "Take-offs", "Landings"}};
    std::array<double, 2> totals{};
    for (const Runway& runway : scenario.airport.runways()) {
        const double takeoffs = movements[{&runway, Phase::takeoff}];
        const double landings = movements[{&runway, Phase::landing}];
        totals = {totals[0] + takeoffs, totals[1] + landings};
        rows.push_back({runway.name, whole(runway.length()), whole(runway.displaced),
                        whole(takeoffs), whole(landings)});
    }
    rows.push_back({"All", "", "", whole(totals[0]), whole(totals[1])});
    page.heading("A year's traffic");
    page.table(rows);
}

void add_shares(const RiskCalculation& calculation, Page& page) {
    constexpr std::size_t most = 10;
    const std::vector<double>& shares = calculation.shares();
    std::vector<std::size_t> order(shares.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return shares[index]; });
    Page::Rows rows{{"Accident type", "Runway", "Route", "On the grid"}};
    for (const std::size_t index : order | std::views::take(most)) {
        if (shares[index] > 0.99) break;
        const Layout& layout = calculation.scenario().layouts[index];
        rows.push_back({replaced(name_in(accident_names, layout.location->accident), "_", " "),
                        layout.runway->name, layout.way(),
                        fmt::format("{:.0f}%", 100 * shares[index])});
    }
    if (rows.size() == 1) return;
    page.subheading("The crash locations that reach furthest beyond the grid");
    page.table(rows);
}

}  // namespace

Page report_of(const RiskCalculation& calculation, Run& run,
               const std::map<std::string, double>& figures,
               const std::function<void(Page&)>& write_results) {
    const RiskOptions& options = calculation.options();
    Page page = begin_report(options, {upper_case(options.airport), options.scenario}, run);

    Page::Rows results{{"Figure", "Value"}};
    for (const Figure& figure : run.tool().figures) {
        const bool is_about_the_grid = figure.is_count || figure.key == "least_share_on_grid";
        if (figure.is_text || is_about_the_grid || std::isnan(figures.at(figure.key))) continue;
        results.push_back(
            {replaced(figure.label, "m2", "m²"), io::rounded(figures.at(figure.key))});
    }
    page.table(results);
    add_zones(calculation, page);
    add_breakdown(calculation, page);
    add_addresses(calculation.study().addresses, page);
    write_results(page);
    add_traffic(calculation.scenario(), page);
    add_models(calculation.scenario(), page);
    add_shares(calculation, page);
    end_report(run, page);
    return page;
}

}  // namespace terracast::risk
