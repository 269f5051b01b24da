#include "engine/tools/flow/flow_setup.hpp"

#include <numbers>

#include "engine/io/named_units.hpp"
#include "engine/io/raster/align/align.hpp"

namespace terracast::slide {

namespace {

/// Time for one step of a flow the size of the Tessina landslide, on one thread.
constexpr double seconds_per_step = 50e-6;
/// Time per step in a batch of runs, which share caches and differ in size.
constexpr double seconds_per_step_among_many = 75e-6;
constexpr int cells_released_at_tessina = 637;

double drop_for(double degrees, double cell_size) {
    return cell_size * std::tan(degrees * std::numbers::pi / 180);
}

}  // namespace

FlowSetup::FlowSetup(Run& run, const SlideOptions& options)
    : run_(&run),
      options_(&options),
      inputs_(options.input, run.inputs()),
      cell_(cell_shape_of(inputs_.dem(), options.spreading)),
      results_(inputs_.window_of(options.extent, run.warn())),
      release_(Release::of(options, inputs_)),
      barriers_(options, inputs_) {
    if (options.spreading == Spreading::minimise) {
        run.warn()(
            "The published rule follows the grid's axes: on an open slope it errs by up to 30 "
            "degrees. `spreading` slope follows the fall line.");
    }
    if (!options.friction_raster) return;
    friction_ = inputs_.open_continuous(options.friction_raster, "friction_raster");
    io::check_unit(friction_->name(), friction_->unit(), "degrees");
}

int FlowSetup::most_steps() const {
    // The steps to rest grow with the square of the cells that a flow spans.
    const double side = std::max(grid().cols, grid().rows);
    return options_->steps.value_or(static_cast<int>(std::clamp(side * side, 1e5, 1e7)));
}

int FlowSetup::most_steps(Setting setting) const {
    return setting.friction_angle == 0 ? likely_steps() : most_steps();
}

Workload FlowSetup::work_for(const Needs& needs, double flows_like_tessina) const {
    const Window held = needs.strip.value_or(grid().window());
    const int runs = needs.runs;
    const auto state_on = [&](Device device) {
        return kernels::Flows::bytes_per_run(held, device) *
               kernels::Flows::batch_size(held, runs, device);
    };
    // The three input grids, and the result grids while they are written.
    const std::size_t grids = (needs.strip ? 8 : 6) * sizeof(double) * grid().window().size();
    // A lone flow like Tessina's goes twice as fast on several threads. A larger one has outgrown
    // their caches.
    const double threads_each = std::max(runs > 1 ? 1.0 : 2.0, flows_like_tessina / 4);
    return {.kernel_bytes = grids + state_on({}),
            .cpu_seconds = (runs > 1 ? seconds_per_step_among_many : seconds_per_step) *
                           flows_like_tessina * likely_steps() * runs,
            .more_on_gpu = state_on({0}) - std::min(state_on({0}), state_on({})),
            .most_threads = threads_each * runs};
}

Plan FlowSetup::plan(const Needs& needs) const {
    // A checkpoint holds the whole state, which passes through RAM.
    const std::size_t kept =
        options_->resume && needs.strip ? kernels::Flows::bytes_per_run(grid().window(), {}) : 0;
    return {.reach = grid().window(),
            .results = results_,
            .bands = needs.bands,
            .returned_bytes = sizeof(double) * results_.size() * needs.returned_bands + kept,
            .work = work_for(needs, 1),
            .to_shrink = needs.to_shrink + (kept > 0 ? "switch `resume` off, or " : "") +
                         "cut the DEM down to the valley"};
}

void FlowSetup::read(const Needs& needs, Executor& executor) {
    run_->read([&](Progress& progress) {
        surface_ = inputs_.dem().read_exactly(progress);
        auto [depths, whole] = release_.read(progress);
        depths.for_each(
            [&](Cell cell, double& depth) { depth = std::isnan(surface_[cell]) ? 0 : depth; });
        source_ = depths.dense(grid().window());
        release_.check_placed(io::Statistics::of(source_.view()).sum, whole);
        release_.check_cover(depths, io::Statistics::of(surface_.view()).count);
        const Window source = depths.window_above(0);
        cell_ = cell_shape_at(source, cell_, inputs_.dem(), options_->spreading, run_->warn());
        barriers_.check(depths, [&](Cell cell) { return surface_[cell]; });
        barriers_.raise(surface_.view(), grid().window());
        if (friction_) read_friction(*friction_, progress);
    });
    const auto released =
        std::ranges::count_if(source_.view().cells(), [](double depth) { return depth > 0; });
    executor.reconsider(work_for(needs, static_cast<double>(released) / cells_released_at_tessina));
}

void FlowSetup::read_friction(io::HeightReader& reader, Progress& progress) {
    const auto plain = static_cast<float>(options_->friction_angle);
    const Grid<float> angles =
        io::read_aligned(reader, grid(), grid().window(), {.value = plain}, progress);
    if (std::ranges::all_of(angles.view().cells(), [](float angle) { return std::isnan(angle); })) {
        throw InputError("`friction_raster` has no value within {}. Check its CRS.",
                         grid().describe());
    }
    bool has_gaps = false;
    for_each_cell(angles.view(), grid().window(), [&](Cell cell, float angle) {
        has_gaps = has_gaps || (std::isnan(angle) && !std::isnan(surface_[cell]));
    });
    if (has_gaps && plain == 0) {
        run_->warn()(
            "`friction_raster` has no value on part of the DEM, which then has no friction. Set "
            "`friction_angle` for that part.");
    }
    least_drop_ = {grid().cols, grid().rows};
    std::ranges::transform(angles.view().cells(), least_drop_.view().data, [&](float angle) {
        if (angle < 0 || angle > steepest_friction) {
            throw InputError(
                "`friction_raster` holds {}, and must hold 0 to {} degrees, or nodata.", angle,
                steepest_friction);
        }
        return drop_for(std::isnan(angle) ? options_->friction_angle : angle, cell_.shorter_side());
    });
}

kernels::FlowRule FlowSetup::rule_for(Setting setting) const {
    return {.adherence = setting.adherence,
            .relaxation = options_->relaxation,
            .least_drop = drop_for(setting.friction_angle, cell_.shorter_side()),
            .volume_factor = setting.volume_factor,
            .threshold = options_->threshold,
            .spreading = options_->spreading,
            .boundary = options_->boundary,
            .surface_includes_source = options_->dem_includes_source,
            .row_weight = std::pow(cell_.shorter_side() / cell_.height, 2),
            .col_weight = std::pow(cell_.shorter_side() / cell_.width, 2)};
}

double FlowSetup::volume() const { return io::Statistics::of(source_.view()).sum * cell_area(); }

bool FlowSetup::touches_boundary(GridView<const double> peak, Window reached,
                                 double adherence) const {
    bool touches = false;
    for_each_cell(peak, reached, [&](Cell cell, double thickness) {
        if (thickness <= adherence) return;
        for (const Cell step : kernels::Sciddica::neighbourhood) {
            const Cell next{cell.col + step.col, cell.row + step.row};
            touches = touches || !grid().window().contains(next) || std::isnan(surface_[next]);
        }
    });
    return touches;
}

void FlowSetup::warn_of(int moving, int touching, int runs) const {
    const auto subject = [&](int count) {
        return runs == 1 ? "The flow" : fmt::format("{} of the {} runs", count, runs);
    };
    if (moving > 0 && runs > 1 && !options_->steps) {
        run_->warn()(fmt::format("{} had too little friction to come to rest, and were cut short.",
                                 subject(moving)));
    } else if (moving > 0) {
        run_->warn()(
            fmt::format("{} still moved at step {}, so `steps` sets the runout. Raise it, or raise "
                        "`friction_angle`.",
                        subject(moving), most_steps()));
    }
    if (touching == 0) return;
    run_->warn()(fmt::format(
        "{} reached the DEM's edge or nodata, {}. Take a DEM that covers the whole track.",
        subject(touching),
        options_->boundary == Boundary::open
            ? "so some was lost, and the thickness near there may be too great"
            : "which held it like a wall"));
}

}  // namespace terracast::slide
