#include "engine/tools/risk/comparison/comparison_report.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "engine/io/report/numbers.hpp"
#include "engine/io/table/number_columns.hpp"
#include "engine/text.hpp"
#include "engine/tools/risk/report/sections.hpp"

namespace terracast::risk {

namespace {

/// Returns the scenario's zone less the baseline's, as far as it is counted.
Zone change_in(const ZonePair& pair) {
    Zone change = pair.scenario;
    change.km2 -= pair.baseline.km2;
    change.buildings -= pair.baseline.buildings;
    std::ranges::transform(change.people, pair.baseline.people, change.people.begin(),
                           std::minus());
    return change;
}

}  // namespace

ComparisonReport::ComparisonReport(const CompareRiskOptions& options,
                                   const io::InputContext& context)
    : options_(&options),
      scenario_(options.scenario.empty() ? "Scenario" : options.scenario),
      baseline_(options.baseline_name.empty() ? "Baseline" : options.baseline_name) {
    read_curve(options.fn, "fn", scenario_, context);
    read_curve(options.baseline_fn, "baseline_fn", baseline_, context);
    if (options.background) backdrop_.emplace(options.background, "background", context);
    if (!curves_.empty() && !options.report) context.warn("The FN tables show only in `report`.");
}

void ComparisonReport::read_curve(const std::string& source, std::string_view parameter,
                                  const std::string& label, const io::InputContext& context) {
    if (source.empty()) return;
    const io::InputTable table =
        io::read_table(source, parameter,
                       {[](const io::Row& row) {
                            return io::columns_named(row, "group_size|frequency").size() > 1;
                        },
                        "group_size and frequency"},
                       context);
    const std::size_t size = table.required("group_size", "a column group_size");
    const std::size_t frequency = table.required("frequency", "a column frequency");
    const std::optional<std::size_t> deaths = table.column("deaths");
    const io::NumberColumns numbers(table, {size, frequency});
    if (table.rows.empty()) throw InputError("{} has no rows below its header.", table.name);

    // The whole traffic comes first in a table with parts, and is the highest.
    std::map<double, double> points;
    for (const io::Row& row : table.rows) {
        for (const std::size_t column : {size, frequency}) {
            const double value = numbers.at(row, column);
            if (value >= 0 && value < 1e9) continue;
            throw table.bad_cell(row, column, "must be 0 or more");
        }
        double& kept = points[numbers.at(row, size)];
        kept = std::max(kept, numbers.at(row, frequency));
        if (!deaths || row.cells[*deaths].empty()) continue;
        if (counted_.empty()) counted_ = row.cells[*deaths];
        if (lower_case(counted_) != lower_case(row.cells[*deaths])) {
            throw table.bad_cell(row, *deaths,
                                 "is counted otherwise than the other curve. Give both runs the "
                                 "same `counting`");
        }
    }
    curves_.push_back({label, values_of(points, [](const auto& point) {
                           return Coordinates{point.first, point.second};
                       })});
}

std::string ComparisonReport::map(const Comparison& comparison) const {
    const Zone& before = comparison.tested().baseline;
    io::Map map = map_of(values_of(comparison.pairs(), &ZonePair::scenario), comparison.zoning(),
                         before.shape ? std::optional(before.shape.bounds()) : std::nullopt,
                         backdrop_ ? &*backdrop_ : nullptr);
    if (before.shape) {
        map.layers.push_back({fmt::format("{:.18}, {}", baseline_, io::rounded(before.level, 6)),
                              "#053061", 1.5, false, true, rings_of(before.shape)});
    }
    io::MapLayer permitted{"Permitted", "#1b7837", 1.5};
    io::MapLayer outside{"Outside the permitted", "#7b3294", 0.5, true};
    for (const Permit& permit : comparison.permits()) {
        if (!options_->permitted.empty()) {
            std::ranges::move(rings_of(permit.permitted), std::back_inserter(permitted.lines));
        }
        if (permit.outside.shape && outside.lines.empty()) {
            outside.lines = rings_of(permit.outside.shape);
            outside.label = "Outside, at " + io::rounded(permit.outside.level, 6);
        }
    }
    for (const io::MapLayer& layer : {outside, permitted}) {
        if (!layer.lines.empty()) map.layers.push_back(layer);
    }
    return io::drawn(map);
}

void ComparisonReport::add_permits(const Comparison& comparison, Page& page) const {
    const std::string limit =
        options_->permitted.empty() ? "the contour of " + baseline_ : "the permitted contour";
    const std::string verdict = comparison.verdict();
    page.heading("Against " + limit);
    if (verdict == "unknown") {
        page.paragraph(fmt::format(
            "{} is inside {} as far as the grid goes, but the grid cuts its contour off.",
            scenario_, limit));
        return;
    }
    page.paragraph(fmt::format("{} {} inside {}.", scenario_,
                               verdict == "yes" ? "stays" : "does not stay", limit));
    Page::Rows rows{count_headers(comparison.zoning())};
    rows[0].insert(rows[0].begin(), "Outside it, by risk a year");
    for (const Permit& permit : comparison.permits() | std::views::reverse) {
        auto& row = rows.emplace_back(count_cells(permit.outside, comparison.zoning()));
        row.insert(row.begin(), heading_of(permit.outside));
    }
    page.table(rows);
}

void ComparisonReport::add_changes(const Comparison& comparison, Page& page) const {
    const Zoning& zoning = comparison.zoning();
    page.heading("Changes inside the contours");
    for (std::size_t column = 0; const std::string& header : count_headers(zoning)) {
        Page::Rows rows{{header + ", by risk a year", baseline_, scenario_, "Change"}};
        for (const ZonePair& pair : comparison.pairs() | std::views::reverse) {
            if (!pair.scenario.shape && !pair.baseline.shape) continue;
            Zone named = pair.scenario;
            named.is_cut_off = named.is_cut_off || pair.baseline.is_cut_off;
            rows.push_back({heading_of(named), count_cells(pair.baseline, zoning)[column],
                            count_cells(pair.scenario, zoning)[column],
                            io::with_sign(count_cells(change_in(pair), zoning)[column])});
        }
        page.table(rows);
        ++column;
    }
}

void ComparisonReport::add_curves(Page& page) const {
    if (curves_.empty()) return;
    const std::string counted = counted_.empty() ? "N or more" : counted_;
    page.heading("Societal risk");
    Page::Rows rows{{"N"}};
    std::map<double, std::vector<std::string>> by_size;
    for (std::size_t index = 0; const FnCurve& curve : curves_) {
        if (options_->criterion_frequency) {
            page.paragraph(verdict_on(curve.label, curve, *options_));
        }
        rows[0].push_back(curve.label);
        for (const auto [deaths, frequency] : curve.points) {
            by_size.try_emplace(deaths, curves_.size()).first->second[index] = yearly(frequency);
        }
        ++index;
    }
    for (const auto& [deaths, cells] : by_size) {
        auto& row = rows.emplace_back(cells);
        row.insert(row.begin(), io::rounded(deaths, 9));
    }
    page.drawing(fn_chart(curves_, counted, *options_));
    page.table(rows);
}

Page ComparisonReport::of(const Comparison& comparison, Run& run) const {
    Page page = begin_report(*options_, {scenario_ + " against " + baseline_}, run);
    add_permits(comparison, page);
    page.drawing(map(comparison));
    page.paragraph(fmt::format("The colours are the contours of {}. The grid covers {}.", scenario_,
                               comparison.zoning().grid().describe()));
    add_changes(comparison, page);
    add_curves(page);
    end_report(run, page);
    return page;
}

}  // namespace terracast::risk
