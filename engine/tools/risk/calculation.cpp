#include "engine/tools/risk/calculation.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "engine/secrets.hpp"
#include "engine/tools/risk/report/report.hpp"
#include "engine/tools/risk/zones/risk_grid.hpp"
#include "kernels/core/cutting.hpp"

namespace terracast::risk {

namespace {

/// The limit on a crash disc's radius, in cells. The rings of a larger disc take too long.
constexpr int most_cells_in_a_radius = 130;

/// Returns the halo's width: how many cells beyond the grid a crash can be and still reach it.
int halo_of(const kernels::RiskJob& job) { return job.cells.col - job.crash_cells().col; }

/// Estimates the seconds that individual risk takes on one AVX-512 core. It has a cost for a
/// density's refined cells near its route, and one for the rest of the grid.
double cpu_seconds(const kernels::RiskJob& job, std::int64_t steps) {
    const double refined =
        20e6 / (job.cell_size * job.cell_size) / static_cast<double>(job.crash_cells().size());
    return static_cast<double>(steps) * (6e-9 + 1e-6 * std::min(refined, 1.0));
}

/// Under a low memory limit, cuts the kernels' working memory to a third of what is to spare.
void fit_working_memory(kernels::RiskJob& job, std::size_t limit, std::size_t needed) {
    const std::size_t share =
        std::max<std::size_t>(1'000'000, (limit - std::min(limit, needed)) / 3);
    if (share < job.working_bytes_on({})) job.working_bytes = share;
}

/// Returns the largest cell size, in metres, that resolves the narrowest density. Sub-cells over
/// 1.5 times a density's lateral scale can step over it.
double largest_fit_cell(const Scenario& scenario) {
    double narrowest = HUGE_VAL;
    for (const Location* const location : scenario.used_locations) {
        for (const kernels::Across& across : location->across) {
            const bool is_box = across.form == kernels::Across::Form::box;
            narrowest = std::min(narrowest, across.scale / (is_box ? 10 : 1));
        }
    }
    return 15 * narrowest;
}

std::string listed(const std::vector<const Model*>& models) {
    const auto name_of = [](const Model* model) { return source_without_secrets(model->name); };
    return fmt::format("{}", fmt::join(values_of(models, name_of), ", "));
}

std::optional<Caveat> caveat_of(const std::vector<const Model*>& models) {
    if (std::ranges::any_of(models, &Model::is_illustrative)) return illustrative_caveat();
    std::vector<std::string> limits;
    for (const Model* const model : models) {
        if (model->is_for_screening) limits.push_back(model->limits);
    }
    if (limits.empty()) return std::nullopt;
    return screening_caveat(fmt::format("{}", fmt::join(limits, " ")));
}

}  // namespace

RiskCalculation::RiskCalculation(Run& run, const RiskOptions& options)
    : run_(&run), options_(&options) {
    run.read([&](Progress& /*progress*/) {
        scenario_ = std::make_unique<Scenario>(options, run.inputs());
        job_ = {options.cell_size, scenario_->airport.cells(), scenario_->densities,
                scenario_->discs};
        study_ = std::make_unique<ZoneStudy>(options, options, io::InputGrid(grid(), run.inputs()));
        if (options.background) backdrop_.emplace(options.background, "background", run.inputs());
        if (!options.terrain) return;
        const Georeference crash_cells = grid().part(job_.cells.local(job_.crash_cells()));
        terrain_reader_.emplace(options.terrain, io::InputGrid(crash_cells, run.inputs()));
    });
    if (const auto caveat = caveat_of(scenario_->used_models())) run.mark(*caveat);
    run.summary().texts["rates"] = listed(scenario_->rate_models);
    run.summary().texts["location_model"] = listed(scenario_->location_models);
    if (!wants_zones() && !(options.districts.empty() && options.addresses.empty())) {
        run.warn()(
            "`districts` and `addresses` show only in `counts`, `address_risk` and `report`.");
    }
    const auto turns = [](const Layout& layout) {
        return layout.route != nullptr &&
               (layout.route->legs.size() > 1 || layout.route->legs.front().turn != 0);
    };
    // Results with turning routes differ from those of release 0.1.0, in which the turns changed a
    // route's total probability.
    if (std::ranges::any_of(scenario_->layouts, turns)) run.note_correction();

    if (halo_of(job_) > most_cells_in_a_radius) {
        throw InputError(
            "A crash area of {:.0f} m2 reaches {} cells from its middle, and the limit is {}. Take "
            "a larger `cell_size`.",
            job_.largest_area(), halo_of(job_), most_cells_in_a_radius);
    }
    if (const double fit = largest_fit_cell(*scenario_); options.cell_size > fit) {
        run.warn()(
            fmt::format("Cells of over {:.0f} m can miss the narrowest density, and give far too "
                        "little or too much risk. Take a smaller `cell_size`.",
                        fit));
    }
    const bool areas_differ = std::ranges::any_of(job_.discs, [](const kernels::Disc& disc) {
        return std::ranges::min(disc.area) < std::ranges::max(disc.area);
    });
    if (options.terrain && !areas_differ) {
        run.warn()(
            "`terrain` has no effect, since the crash areas are the same in every class. Give "
            "`consequences` that differ.");
    }
}

/// Returns the names for the `model` field of results. The published helicopter densities only fill
/// gaps in the user's model, so they are named only if no other was used.
std::string RiskCalculation::model_names() const {
    std::vector<const Model*> models = scenario_->location_models;
    if (models.size() > 1) std::erase(models, &usual_helicopters());
    return listed(models);
}

std::int64_t Tile::steps(const Split& split) const {
    std::int64_t sum = 0;
    for (const Part& part : split.parts) sum += job.steps(part.crashes);
    return sum;
}

void RiskCalculation::plan(const Split& split, const Needs& needs) {
    const auto cells = static_cast<std::size_t>(job_.crash_cells().size());
    const int halo = halo_of(job_);
    const std::size_t grids_returned =
        (needs.returns_bands ? needs.bands : 0) + (wants_zones() ? 1 : 0);
    // The zones need two more grids: a tile's risk in its partial result, and a copy out of that.
    const std::size_t per_cell = sizeof(double) * (needs.grids + (wants_zones() ? 2 : 0)) + 1;
    const std::size_t returned = sizeof(double) * cells * grids_returned;
    const std::size_t fixed = (terrain_reader_ ? cells : 0) + needs.bytes;
    const std::size_t least_tiles = 2 * per_cell * least_tile(job_.cells).grown(halo).size();
    fit_working_memory(job_, run_->memory_limit() * 1'000'000, returned + fixed + least_tiles);
    const std::size_t shared = fixed + job_.working_bytes_on({});
    const Plan plan{
        .reach = job_.crash_cells(),
        .results = job_.cells,
        .bands = needs.bands,
        .returned_bytes = returned,
        .work = {.kernel_bytes = per_cell * cells + shared,
                 .cpu_seconds = needs.cost * cpu_seconds(job_, Tile{.job = job_}.steps(split)),
                 .more_on_gpu = job_.working_bytes_on({0}),
                 .reading_seconds = needs.reading_seconds},
        .to_shrink = std::string(split.keys.empty() ? "" : "use fewer parts in `split_by`, or ") +
                     "take a smaller `extent` or a larger `cell_size`"};
    executor_ = std::make_unique<TileExecutor>(*run_, plan, [=](Window tile) {
        return Footprint{tile.grown(halo), per_cell * tile.grown(halo).size(), shared};
    });
    if (!terrain_reader_) return;
    run_->read([&](Progress& progress) { terrain_ = terrain_reader_->read(progress); });
}

std::shared_ptr<const Tile> RiskCalculation::tile_of(Window cells) const {
    const auto tile = std::make_shared<Tile>(job_.cells.local(cells), Grid<std::uint8_t>(), job_);
    tile->job.cells = cells;
    tile->terrain = cut_out(terrain_.view(), job_.crash_cells(), tile->job.crash_cells());
    tile->job.terrain = tile->terrain.view();
    return tile;
}

PartialResult RiskCalculation::partial_result_of(const Tile& tile, std::span<const double> shares,
                                                 GridView<const double> risk) const {
    PartialResult partial;
    partial.add("shares", shares);
    partial.add("highest", risk ? std::ranges::max(risk.cells()) : 0);
    partial.add("highest_near_edge", risk ? zoning().highest_near_edge(risk, tile.cells) : 0);
    partial.add("window", tile.cells);
    if (wants_zones()) partial.add("risk", risk.cells());
    return partial;
}

void RiskCalculation::merge(const PartialResult& partial) {
    shares_.resize(scenario_->layouts.size());
    std::ranges::transform(shares_, partial.list<double>("shares", shares_.size()), shares_.begin(),
                           std::plus());
    highest_ = {std::max(highest_.anywhere, partial.value<double>("highest")),
                std::max(highest_.near_edge, partial.value<double>("highest_near_edge"))};
    if (!wants_zones()) return;
    if (!risk_.view()) risk_ = {grid().cols, grid().rows};
    const Window cells = partial.window("window");
    paste(partial.grid<double>("risk", cells), cells, risk_.view(), grid().window());
}

void RiskCalculation::conclude(Progress& progress) {
    check_shares();
    zoning().check_edge(highest_.near_edge);
    if (wants_zones()) study_->evaluate(risk_.view(), progress);
}

void RiskCalculation::check_shares() const {
    const auto largest = std::ranges::max_element(shares_);
    if (*largest < 1.05) return;
    const Layout& layout = scenario_->layouts[largest - shares_.begin()];
    run_->warn()(fmt::format(
        "The density of {} on runway {} adds up to {:.2f}, not 1, which overstates the risk. It is "
        "too narrow for this `cell_size`.",
        name_in(accident_names, layout.location->accident), layout.runway->name, *largest));
}

std::vector<Figure> RiskCalculation::with_shared_figures(std::vector<Figure> own) {
    own.insert(own.end(),
               {{"total_risk_weight_t", "Total risk weight (t a year)"},
                {"density_count", "Crash-location densities", true},
                {"least_share_on_grid", "Least share of a density on the grid"},
                {.key = "rates", .label = "Accident rates", .is_text = true},
                {.key = "location_model", .label = "Crash-location model", .is_text = true}});
    return own;
}

Results RiskCalculation::with_shared_results(Results own,
                                             const std::function<void(Page&)>& write_results) {
    auto& [results, figures] = own;
    figures["total_risk_weight_t"] = scenario_->total_risk_weight;
    figures["density_count"] = static_cast<double>(shares_.size());
    figures["least_share_on_grid"] = std::ranges::min(shares_);
    results.emplace_back(options_->contours, zoning().polygons_of(study_->zones, model_names()));
    study_->add_results(results);
    results.emplace_back(options_->densities, densities_table());
    if (options_->report) {
        results.emplace_back(options_->report, report_of(*this, *run_, figures, write_results));
    }
    return own;
}

Table RiskCalculation::densities_table() const {
    using Each = const Layout&;
    const auto of = [&](auto value) { return values_of(scenario_->layouts, value); };
    return {{"accident_type",
             of([](Each each) { return name_in(accident_names, each.location->accident); })},
            {"frame", of([](Each each) { return name_in(frame_names, each.location->frame); })},
            {"runway", of([](Each each) { return each.runway->name; })},
            {"route", of(&Layout::way)},
            {"share_on_grid", shares_},
            {"model", std::vector(scenario_->layouts.size(), model_names())}};
}

}  // namespace terracast::risk
