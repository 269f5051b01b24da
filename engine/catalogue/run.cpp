#include "engine/catalogue/run.hpp"

#include <tbb/info.h>

#include <algorithm>

#include "engine/io/memory.hpp"
#include "kernels/common/stopwatch.hpp"

namespace terracast {

namespace {

// Where the steps meet on the progress bar.
constexpr double read_by = 0.2;
constexpr double computed_by = 0.8;

/// 185,000 cells square. Even a result that is all nodata takes minutes to write at this size.
constexpr std::int64_t max_result_cells = std::int64_t{1} << 35;

}  // namespace

Grid<float> grid_for(const Destination& output, Window shape) {
    return output ? Grid<float>(shape.cols, shape.rows) : Grid<float>();
}

Run::Run(Declaration tool, const RunOptions& options, Feedback feedback)
    : tool_(std::move(tool)),
      options_(&options),
      device_(options.device),
      progress_(std::move(feedback.progress)),
      warn_([this, tell = std::move(feedback.warn)](const std::string& message) {
          if (std::ranges::count(summary_.warnings, message) > 0) return;
          summary_.warnings.push_back(message);
          if (tell) tell(message);
      }) {
    for (const Parameter& parameter : tool_.parameters) parameter.validate();
    const int cores = tbb::info::default_concurrency();
    threads_ = std::min(options.threads.value_or(cores), cores);
    arena_.initialize(threads_);
}

void Run::mark(const Caveat& caveat) {
    summary_.caveat = caveat;
    warn_(caveat.text);
}

std::size_t Run::memory_limit() const {
    return options_->memory_limit ? static_cast<std::size_t>(*options_->memory_limit)
                                  : megabytes(io::usable_memory() / 4 * 3);
}

void Run::check_size(const Plan& plan) const {
    const std::size_t limit = memory_limit();
    const std::size_t needed = megabytes(plan.work.kernel_bytes + plan.returned_bytes);
    if (needed > limit) {
        throw InputError(
            "The job needs {} MB of memory, and `memory_limit` is {} MB. Raise it, or {}.", needed,
            limit, plan.to_shrink);
    }
    if (plan.reach.size() > max_grid_cells ||
        std::max(plan.reach.cols, plan.reach.rows) > max_grid_side) {
        throw InputError(
            "The job spans {} x {} cells. The limit is {} in all and {} a side, so {}.",
            plan.reach.cols, plan.reach.rows, max_grid_cells, max_grid_side, plan.to_shrink);
    }
    if (plan.bands > io::max_bands) {
        throw InputError("The result would have {} bands. The limit is {}, so {}.", plan.bands,
                         io::max_bands, plan.to_shrink);
    }
    if (plan.results.size() > max_result_cells / plan.bands) {
        throw InputError("The result would have {} x {} cells{}. The limit is {} in all, so {}.",
                         plan.results.cols, plan.results.rows,
                         plan.bands > 1 ? fmt::format(" in each of {} bands", plan.bands) : "",
                         max_result_cells, plan.to_shrink);
    }
}

void Run::plan(const Plan& plan) {
    check_size(plan);
    outputs_.emplace(tool_, *options_, plan.input_files, threads_);
    device_.prepare(plan.work, threads_);
}

double Run::timed(double from, double to, const std::function<void()>& step) {
    const Stopwatch stopwatch;
    progress_.enter_stage(from, to);
    arena_.execute(step);
    return stopwatch.seconds();
}

void Run::read(const std::function<void(Progress&)>& step) {
    summary_.seconds.read += timed(0, read_by, [&] { step(progress_); });
}

Outputs& Run::outputs() {
    if (!outputs_) throw std::logic_error("The tool made no plan.");
    return *outputs_;
}

io::BandStack* Run::begin(const RasterOutput& output, const Georeference& grid,
                          std::vector<io::BandLabel> labels, io::Precision precision) {
    return outputs().begin(output, grid, std::move(labels), precision, summary_.caveat);
}

void Run::compute(const std::function<void(Device, Progress&)>& step) {
    summary_.seconds.compute = timed(read_by, computed_by, [&] {
        Device device = device_.settle(warn_);
        try {
            step(device, progress_);
        } catch (const CudaError& error) {
            const std::string failure = fmt::format("{} failed: {}", device.name(), error.what());
            if (!device_.may_fall_back()) throw CudaError(failure + ".");
            warn_(failure + ". The job runs on the CPU.");
            device = {};
            step(device, progress_);
        }
        summary_.device = device.name();
    });
}

void Run::compute_on_cpu(const std::function<void(Progress&)>& step) {
    summary_.seconds.compute = timed(read_by, computed_by, [&] { step(progress_); });
    summary_.device = Device{}.name();
}

Summary Run::finish(const std::vector<Result>& results, std::map<std::string, double> figures) {
    summary_.seconds.compute -= outputs().seconds();
    summary_.seconds.write = outputs().seconds() + timed(computed_by, 1, [&] {
                                 outputs().deliver(results, progress_, warn_, summary_);
                             });
    summary_.figures = std::move(figures);
    return std::move(summary_);
}

}  // namespace terracast
