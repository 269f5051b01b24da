#include "engine/tools/flow/momentum/scenario.hpp"

#include "engine/tools/flow/momentum/hydrograph.hpp"

namespace terracast::momentum {

namespace {

constexpr double usual_duration = 600;

/// The avalanche of Wolfsgrube, by which other runs are estimated, on one thread.
constexpr double cells_released_at_wolfsgrube = 5640;
constexpr double seconds_at_wolfsgrube = 2;

double cells_in(const SparseGrid<double>& depths) {
    double count = 0;
    depths.for_each([&](Cell /*cell*/, double /*depth*/) { ++count; });
    return count;
}

}  // namespace

Scenario::Scenario(Run& run, const MomentumOptions& options)
    : run_(&run),
      options_(&options),
      bed_(options, run.inputs()),
      results_(bed_.inputs().window_of(options.extent, run.warn())),
      hydrograph_(read_hydrograph(options.hydrograph, run.inputs())),
      duration_(options.duration.value_or(usual_duration +
                                          (hydrograph_.empty() ? 0 : hydrograph_.back().time))) {
    // With a depth of 1, a release gives the share of each cell that it covers.
    if (options.water_level) {
        source_.emplace(options.source, "source", 1, 1, bed_.inputs());
        if (std::abs(bed_.inputs().dem().metres_per_unit()) != 1) {
            run.warn()("The DEM's heights are not in metres, but `water_level` is taken to be.");
        }
    } else if (options.source) {
        source_ = slide::Release::of(options, bed_.inputs());
    }
    if (options.inflow) inflow_polygons_.emplace(options.inflow, "inflow", 1, 1, bed_.inputs());
    if (const kernels::Momentum model{.hydrograph = hydrograph_}; cuts_hydrograph()) {
        run.warn()(fmt::format(
            "`duration` ends before the hydrograph, and leaves out {:.3g}% of its volume.",
            100 * (1 - model.inflow_by(duration_) / hydrograph_.back().volume)));
    }
    if (!options.path.empty()) track_.emplace(options.path, bed_);
}

std::vector<slide::Release::Part> Scenario::events() const {
    if (!source_ || !source_->has_polygons() || inflow_polygons_) {
        throw InputError("`separate_events` needs polygons as `source`, and no `hydrograph`.");
    }
    std::vector<slide::Release::Part> parts = source_->parts();
    if (parts.empty()) source_->check_placed(0, 0);
    return parts;
}

Workload Scenario::work_for(int runs, double cells) const {
    // The cells that a flow covers grow with those released, and its steps with their root.
    const double size = cells / cells_released_at_wolfsgrube;
    const double length = hydrograph_.empty() ? 1 : std::max(1.0, duration_ / usual_duration);
    constexpr std::size_t least_bytes = 8'000'000;
    return {.kernel_bytes = least_bytes,
            .cpu_seconds = seconds_at_wolfsgrube * std::pow(size, 1.5) * length * runs,
            .most_threads = std::max(1.0, 8 * size) * runs};
}

Plan Scenario::plan(int runs, std::int64_t bands) const {
    return {.reach = {0, 0, std::max(bed_.grid().cols, bed_.grid().rows), 1},
            .results = options_->crop ? Window::of({}) : results_,
            .returned_bytes = options_->crop ? 0 : sizeof(float) * results_.size() * bands,
            .work = work_for(runs, cells_released_at_wolfsgrube / 10),
            .to_shrink = "write the results to files, or set `crop`"};
}

SparseGrid<float> Scenario::vertical(SparseGrid<double>& depths, double& placed) {
    SparseGrid<float> found;
    depths.for_each([&](Cell cell, double& depth) {
        const float ground = bed_.height_with_barriers_at(cell);
        if (std::isnan(ground)) depth = 0;
        placed += depth;
        double own = depth;
        if (const std::optional<double> level = options_->water_level) {
            own *= *level - ground;
        } else if (options_->depth_direction == DepthDirection::normal) {
            own /= bed_.cosine_at(cell);
        }
        if (own > 0) found[cell] = static_cast<float>(own);
    });
    return found;
}

SparseGrid<float> Scenario::depths_of(const slide::Release::Part& event) {
    double placed = 0;
    SparseGrid<double> depths = source_ ? source_->read(event).cells : SparseGrid<double>();
    return vertical(depths, placed);
}

void Scenario::read_inflow(const slide::Release& polygons, Progress& progress) {
    inflow_ = Inflow(polygons, bed_, progress);
    depths_.merge(inflow_.shares(), [](float depth, float /*share*/) { return depth; });
    const kernels::MomentumSetting setting = kernel_setting(depths_, {});
    inflow_area_ = kernels::MomentumFlows(setting, {{}}, {}).volume_of(inflow_.shares());
}

void Scenario::read(int runs, std::span<const slide::Release::Part> events, Executor& executor) {
    double cells = 0;
    run_->read([&](Progress& progress) {
        SparseGrid<double> released;
        if (source_) {
            slide::Release::Depths given = source_->read(progress);
            released = std::move(given.cells);
            double placed = 0;
            depths_ = vertical(released, placed);
            source_->check_placed(placed, given.whole);
            if (!options_->depth && !options_->water_level && !source_->has_polygons()) {
                source_->check_cover(released, bed_.grid().window().size());
            }
            if (depths_.tiles.empty()) {
                throw InputError(
                    "`water_level` is {} m, which is below all the ground in `source`.",
                    options_->water_level.value_or(0));
            }
            cells =
                cells_in(released) / static_cast<double>(std::max<std::size_t>(events.size(), 1));
        }
        bed_.barriers().check(options_->water_level ? SparseGrid<double>() : released,
                              [&](Cell cell) { return bed_.height_at(cell); });
        if (inflow_polygons_) read_inflow(*inflow_polygons_, progress);
        const Window first = SparseGrid<float>::cells_of(depths_.tiles.begin()->first);
        bed_.check_rasters({first.col, first.row}, progress);
        cell_area_ = bed_.shape_at(middle_of(first)).area();
    });
    // An inflow is taken to lie a metre deep.
    if (inflow_polygons_) cells += hydrograph_.back().volume / cell_area_;
    executor.reconsider(
        work_for(runs, std::min(cells, static_cast<double>(bed_.grid().window().size()))));
}

kernels::MomentumSetting Scenario::kernel_setting(const SparseGrid<float>& released,
                                                  Device device) {
    const auto read_bed = [this, &released](Window window) {
        const SparseGrid<float> none;
        kernels::BedCells cells =
            bed_.cells_on(window, options_->dem_includes_source ? released : none);
        if (inflow_polygons_) {
            cells.inflow_share = inflow_.shares().dense(window);
            cells.holds_edge = inflow_.upstream().dense(window);
        }
        return cells;
    };
    return {.cells = bed_.grid().window(),
            .read_bed = read_bed,
            .is_steep = options_->steep_slope == true,
            .hydrograph = hydrograph_,
            .device = device,
            .most_bytes = run_->memory_limit() * 1'000'000,
            .barriers = bed_.barriers().segments()};
}

kernels::Momentum Scenario::model_for(Setting setting) const {
    const Friction law = friction_of(*options_);
    const bool is_manning = law == Friction::manning;
    return {.rule = {.mu = is_manning ? 0 : static_cast<float>(setting.mu),
                     .drag = drag_for(law, is_manning ? setting.manning : setting.xi),
                     .is_manning = is_manning,
                     .is_centrifugal = options_->centrifugal,
                     .has_open_edges = options_->boundary == Boundary::open,
                     .is_granular = options_->material == Material::snow && !is_manning,
                     .entrainment_rate = static_cast<float>(options_->entrainment_rate.value_or(0)),
                     .threshold = static_cast<float>(options_->threshold)},
            .duration = duration_,
            .stop_fraction = options_->stop_fraction,
            .inflow_area = inflow_area_,
            .cell_area = cell_area_};
}

void Scenario::check(const kernels::stencil::Stencil<float>& stencil, int run,
                     const std::string& name) const {
    const std::optional<Cell> cell = stencil.fault_of(run);
    if (!cell) return;
    const Coordinates place = bed_.grid().centre_of(*cell);
    throw InputError(
        "{} went wrong after {:.2f} s at {:.9g}, {:.9g} (row {}, column {}), where its speed "
        "passed {} m/s or its "
        "depth fell below 0. Check the DEM there for a spike, or for voids that are not marked as "
        "nodata.",
        name, stencil.clocks()[run].time, place.x, place.y, cell->row, cell->col,
        kernels::Momentum::greatest_speed);
}

InputError Scenario::out_of_room() const {
    return InputError(
        "The flow covers too many cells for a `memory_limit` of {} MB. Raise it, or resample the "
        "DEM to larger cells.",
        run_->memory_limit());
}

void Scenario::warn_of(std::span<const Ending> endings) const {
    const auto warn_if = [&](auto holds, const std::string& what) {
        const auto count = std::ranges::count_if(endings, holds);
        if (count == 0) return;
        run_->warn()((endings.size() == 1
                          ? "The flow"
                          : fmt::format("{} of the {} runs", count, endings.size())) +
                     what);
    };
    warn_if(std::not_fn(&Ending::has_stopped),
            fmt::format(" still moved after {:g} s, so `duration` sets the runout. Raise it.",
                        duration_));
    warn_if(&Ending::touches_edge,
            fmt::format(
                " reached the DEM's edge or nodata, {}. Take a DEM that covers the whole track.",
                options_->boundary == Boundary::open ? "where it may have left"
                                                     : "which held it like a wall"));
}

Track::Runout Scenario::runout_of(const Outcome& outcome) {
    if (!track_) return {};
    const Track::Runout runout = track_->runout_of(outcome.peak_thickness, options_->threshold);
    if (runout.passes_the_end) {
        run_->warn()(
            "The flow passes the end of `path`, so the runout is longer than is given. Extend the "
            "line.");
    }
    return runout;
}

}  // namespace terracast::momentum
