#include "engine/tools/risk/societal_risk.hpp"

#include <algorithm>
#include <set>

#include "engine/catalogue/bindings.hpp"
#include "engine/tools/risk/population_grids.hpp"
#include "engine/tools/risk/report/fn_curves.hpp"
#include "resources/styles.hpp"

namespace terracast {

namespace {

constexpr double largest_group = 100'000;

std::vector<int> group_sizes_of(const SocietalRiskOptions& options) {
    const int least = options.counting == Counting::at_least ? 1 : 0;
    std::set<int> sizes;
    for (const double size : options.group_sizes) {
        if (size < least || size != std::floor(size)) {
            throw InputError("`group_sizes` must be whole numbers from {}, not {}.", least, size);
        }
        sizes.insert(static_cast<int>(size));
    }
    if (sizes.empty()) throw InputError("`group_sizes` is empty.");
    return {sizes.begin(), sizes.end()};
}

std::optional<int> mapped_group(const SocietalRiskOptions& options, const std::vector<int>& sizes) {
    if (!options.contribution_size) return std::nullopt;
    const auto found = std::ranges::find(sizes, *options.contribution_size);
    if (found != sizes.end()) return static_cast<int>(found - sizes.begin());
    throw InputError("`contribution_size` {} must be among `group_sizes`.",
                     *options.contribution_size);
}

/// Returns the scenario's crashes, each assigned to the population of its period (day or night).
std::vector<kernels::Crashes> crashes_by_period(const risk::RiskCalculation& calculation) {
    const risk::Scenario& scenario = calculation.scenario();
    std::vector<kernels::Crashes> crashes = scenario.crashes;
    if (calculation.zoning().population().periods.size() == 1) return crashes;
    risk::FaultList faults;
    for (auto item = crashes.begin(); const risk::Cause& cause : scenario.causes) {
        const std::optional<risk::Period> period = cause.flights->period;
        if (!period) {
            faults.add(scenario.traffic[cause.table].name, cause.flights->row,
                       "it needs a period, day or night, since the population has both");
        }
        item++->population = static_cast<int>(period.value_or(risk::Period::day));
    }
    faults.throw_if_any();
    return crashes;
}

/// Adds a tile's expected deaths and F(N), for one part of the traffic, to `sum`.
void add_to(kernels::SocietalRisk& sum, const PartialResult& partial, int part) {
    sum.expected_deaths += partial.value<double>(fmt::format("expected_deaths_{}", part));
    const auto frequencies = partial.list<double>(fmt::format("frequencies_{}", part));
    sum.frequencies.resize(frequencies.size());
    std::ranges::transform(sum.frequencies, frequencies, sum.frequencies.begin(), std::plus());
}

/// Warns if 5% or more of a density falls outside the grid. Unlike individual risk, societal risk
/// depends on the extent.
void check_extent(const std::vector<double>& shares, const Warn& warn) {
    const double least = std::ranges::min(shares);
    if (least > 0.95) return;
    warn(
        fmt::format("Up to {:.0f}% of a density falls outside the grid, and the people there are "
                    "left out. Take a larger `extent`.",
                    100 * (1 - least)));
}

}  // namespace

Declaration declare(SocietalRiskOptions& options) {
    const Parameters own{
        {"group_sizes", "Group sizes", "The numbers of deaths N, separated by commas.",
         bind::numbers(options.group_sizes, {0, largest_group})},
        {"counting", "Count crashes that kill", "at_least N people, or more_than N.",
         bind::choice(options.counting, {"at_least", "more_than"}), Presence::advanced},
        {"contribution_size", "Group size of the map",
         "Makes the map share out the frequency of this group size, in place of the expected "
         "deaths.",
         bind::integer(options.contribution_size, "", {0, largest_group}), Presence::advanced},
        {"output", "FN table", "For each group_size, the frequency of such crashes a year.",
         bind::table_output(options.output), Presence::required},
        {"contribution", "Where the risk arises",
         "The expected deaths a year from crashes in each cell.",
         bind::raster_output(options.contribution, "per year", styles::contribution)},
    };
    return {
        .name = "societal_risk",
        .label = "Societal risk",
        .group = std::string(risk::tool_group),
        .summary =
            "Gives the FN curve: how often an aircraft crash kills N or more people on the ground.",
        .help =
            "It takes the same inputs as individual risk, and the people who live or work around "
            "the airport. Heavy aircraft need a crash-location model of your own, since the "
            "official parameters are not included.",
        .tags = {"third-party risk", "airport", "fn curve", "group risk", "groepsrisico",
                 "expected deaths"},
        .example = {{"runways", "runways.geojson"},
                    {"traffic", "made_up_light_traffic.csv"},
                    {"population", "made_up_population.geojson"},
                    {"output", "fn.csv"},
                    {"report", "report.html"}},
        .parameters = risk::with_risk_parameters(
            options, risk::concatenated({own, risk::criterion_parameters(options)}),
            Presence::required, options.report),
        .figures = risk::RiskCalculation::with_shared_figures(
            {{"expected_deaths", "Expected deaths a year"},
             {"people", "People on the grid (by day)"},
             {"criterion_ratio", "Highest ratio of the FN curve to the criterion"}}),
    };
}

Summary societal_risk(SocietalRiskOptions options, const Feedback& feedback) {
    Run run(declare(options), options, feedback);
    const bool is_more_than = options.counting == Counting::more_than;
    risk::FnCurves curves{group_sizes_of(options), is_more_than ? "more than N" : "N or more"};
    const std::optional<int> mapped = mapped_group(options, curves.group_sizes);
    std::vector<int> deaths = curves.group_sizes;
    for (int& least : deaths) least += is_more_than ? 1 : 0;

    risk::RiskCalculation calculation(run, options);
    const risk::Split split(options.split_by, calculation.scenario(),
                            crashes_by_period(calculation));
    curves.split = &split;
    const risk::Population& population = calculation.zoning().population();
    calculation.plan(split, {.grids = static_cast<int>(population.periods.size()) + 1,
                             .bytes = kernels::societal_table_bytes(calculation.job(), deaths),
                             .returns_bands = options.contribution.in_memory,
                             .cost = 5,
                             .reading_seconds = population.reading_seconds});

    const risk::PopulationGrids population_grids(calculation, run);

    const std::string mapped_label =
        mapped ? fmt::format("Crashes that kill {} or more", deaths[*mapped]) : "Expected deaths";
    run.begin(options.contribution, calculation.grid(), {{mapped_label}},
              io::CellFormat::float64());

    const auto compute = [&](const risk::Tile& tile, const risk::PopulationGrids::People& people,
                             Device device, Progress& progress, const TileSink& sink) {
        const std::vector<kernels::Crashes>& whole = split.parts.front().crashes;
        progress.expect(tile.steps(split) +
                        (calculation.wants_zones() ? tile.job.steps(whole) : 0));
        const auto populations =
            values_of(people.periods, [](const Grid<double>& grid) { return grid.view(); });
        Grid<double> cells(tile.cells.cols, tile.cells.rows);
        std::vector<kernels::SocietalRisk> results;
        for (const risk::Part& part : split.parts) {
            const bool is_mapped = options.contribution && results.empty();
            const kernels::SocietalJob society{populations, deaths,
                                               is_mapped ? cells.view() : GridView<double>{},
                                               mapped, people.cells};
            results.push_back(
                kernels::societal_risk(tile.job, part.crashes, society, device, progress));
            if (is_mapped) sink(options.contribution, 0, cells.view());
        }
        if (calculation.wants_zones()) {
            kernels::individual_risk(tile.job, whole, cells.view(), device, progress);
        }
        PartialResult partial = calculation.partial_result_of(
            tile, results.front().shares,
            calculation.wants_zones() ? cells.view() : GridView<double>{});
        for (int part = 0; const kernels::SocietalRisk& result : results) {
            partial.add(fmt::format("expected_deaths_{}", part), result.expected_deaths);
            partial.add(fmt::format("frequencies_{}", part++), result.frequencies);
        }
        sink.add_partial(partial);
    };
    curves.results.resize(split.parts.size());
    calculation.executor().compute_tiles(
        [&](Window cells, Progress& reading) -> PartStep {
            const auto tile = calculation.tile_of(cells);
            return [&, tile, people = population_grids.around(*tile, reading)](auto&&... rest) {
                compute(*tile, *people, rest...);
            };
        },
        [&](const PartialResult& partial) {
            calculation.merge(partial);
            for (int part = 0; kernels::SocietalRisk& sum : curves.results) {
                add_to(sum, partial, part++);
            }
        });

    return run.finish([&](Progress& progress) {
        check_extent(calculation.shares(), run.warn());
        calculation.conclude(progress);
        return calculation.with_shared_results(
            {{{options.output, curves.table(calculation.model_names())}},
             {{"expected_deaths", curves.results.front().expected_deaths},
              {"people", population_grids.total_by_day()},
              {"criterion_ratio", risk::worst_against(options, curves.curve_of(0)).y}}},
            [&](Page& page) { curves.add_to(page, options); });
    });
}

}  // namespace terracast
