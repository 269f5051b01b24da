#include "engine/tools/risk/report/sections.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <regex>

#include "engine/calendar.hpp"
#include "engine/execution/provenance.hpp"
#include "engine/io/report/numbers.hpp"
#include "engine/text.hpp"
#include "engine/version.hpp"

namespace terracast::risk {

namespace {

/// Removes the folders from the paths in a text, since they mean nothing to a report's reader.
std::string without_folders(const std::string& text) {
    static const std::regex folders(R"((^|[',])([A-Za-z]:|\.{0,2})[/\\][^',|]*[/\\])");
    return text.size() < 2000 ? std::regex_replace(text, folders, "$1") : text;
}

/// Replaces the keys of parameters in a message with their labels.
std::string with_labels(std::string message, const Declaration& tool) {
    for (const Parameter& parameter : tool.parameters) {
        message =
            replaced(std::move(message), "`" + parameter.key + "`", "“" + parameter.label + "”");
    }
    return message;
}

io::MapLayer layer_of(const Zone& zone) {
    // The colours of the risk raster's style, one for each decade from 1e-8.
    constexpr auto colours = std::to_array({"#ffffb2", "#fecc5c", "#fd8d3c", "#e31a1c", "#800026"});
    const int decade = static_cast<int>(std::floor(std::log10(zone.level) + 1e-3));
    return {.label = "Above " + io::rounded(zone.level, 6) + " a year",
            .colour = colours.at(std::clamp(decade + 8, 0, 4)),
            .width = 0.5,
            .filled = true,
            .lines = rings_of(zone.shape)};
}

}  // namespace

Page begin_report(const ReportOptions& options, std::vector<std::string> subtitle, Run& run) {
    const std::optional<Caveat>& caveat = run.summary().caveat;
    Page page((options.title.empty() ? run.tool().label : options.title) +
              (caveat && caveat->is_warning ? " (" + caveat->word + ")" : ""));
    const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
    subtitle.push_back(options.date.empty() ? to_text(std::chrono::year_month_day(today))
                                            : options.date);
    std::erase(subtitle, "");
    page.subtitle(fmt::format("{}", fmt::join(subtitle, " · ")));
    if (caveat) page.notice(caveat->text);
    return page;
}

void end_report(Run& run, Page& page) {
    const Summary& summary = run.summary();
    std::vector<std::string> warnings = summary.warnings;
    if (summary.caveat) std::erase(warnings, summary.caveat->text);
    if (!warnings.empty()) page.heading("Warnings");
    for (const std::string& warning : warnings) {
        page.notice(with_labels(without_folders(warning), run.tool()));
    }

    Page::Rows inputs{{"Parameter", "Value"}};
    for (const Parameter& parameter : run.tool().parameters) {
        std::string value = without_folders(recorded_value(parameter));
        if (parameter.value.kind == Kind::list || parameter.value.kind == Kind::number) {
            value = replaced(replaced(std::move(value), ",", ", "), "e-0", "e-");
        }
        if (value.empty() || parameter.value.output != nullptr ||
            parameter.value.kind == Kind::flag || parameter.value.kind == Kind::text) {
            continue;
        }
        inputs.push_back({parameter.label, value + " " + parameter.value.unit});
    }
    page.heading("Inputs");
    page.table(inputs);
    page.paragraph(fmt::format("Made with Terracast {}.", version()));
}

std::string yearly(double frequency) {
    constexpr double least = 1e-12;
    return frequency < least ? "under " + io::rounded(least) : io::rounded(frequency, 2);
}

std::string heading_of(const Zone& zone) {
    return "Above " + io::rounded(zone.level, 6) +
           (zone.margin > 0 ? fmt::format(", with {:g}% more traffic", zone.margin) : "") +
           (zone.is_cut_off ? " (cut off by the grid's edge)" : "");
}

std::vector<std::string> count_headers(const Zoning& zoning) {
    const std::size_t periods = zoning.population().periods.size();
    std::vector<std::string> headers{"Area (km²)"};
    if (zoning.has_buildings()) headers.emplace_back("Buildings");
    if (periods == 1) headers.emplace_back("People");
    if (periods == 2) headers.insert(headers.end(), {"People by day", "People by night"});
    return headers;
}

std::vector<std::string> count_cells(const Zone& zone, const Zoning& zoning) {
    std::vector<std::string> cells{io::rounded(std::round(1000 * zone.km2) / 1000)};
    if (zoning.has_buildings()) cells.push_back(io::rounded(zone.buildings, 9));
    for (const double people : zone.people) cells.push_back(io::rounded_count(people));
    return cells;
}

std::vector<std::vector<Coordinates>> rings_of(const io::Shape& polygons) {
    return values_of(polygons.lines(),
                     [](const io::Line& ring) { return values_of(ring, &io::Vertex::at); });
}

io::Map map_of(const std::vector<Zone>& zones, const Zoning& zoning,
               std::optional<Bounds> least_view, const io::Backdrop* backdrop) {
    const Georeference& grid = zoning.grid();
    io::Map map{.crs = grid.crs, .backdrop = backdrop};
    // Fit the view to the zones of 1e-6 and above, if any. The wider zones would leave these, which
    // planners use, too small to read.
    const bool has_inner = std::ranges::any_of(
        zones, [](const Zone& zone) { return zone.shape && zone.level >= 1e-6; });
    std::optional<Bounds> view = least_view;
    for (const Zone& zone : zones) {
        if (!zone.shape) continue;
        map.layers.push_back(layer_of(zone));
        if (has_inner && zone.level < 1e-6) continue;
        view = enclosing(view.value_or(zone.shape.bounds()), zone.shape.bounds());
    }
    map.view = view.value_or(grid.bounds(grid.window()));
    return map;
}

}  // namespace terracast::risk
