#include "engine/catalogue/run.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <utility>

#include "engine/catalogue/splitter.hpp"
#include "engine/io/memory.hpp"
#include "kernels/common/stopwatch.hpp"

namespace terracast {

namespace {

/// 185,000 cells square. Even a result that is all nodata takes minutes to write at this size.
constexpr std::int64_t max_result_cells = std::int64_t{1} << 35;

}  // namespace

Grid<float> grid_for(const Destination& output, Window shape) {
    return output ? Grid<float>(shape.cols, shape.rows) : Grid<float>();
}

Run::Run(Declaration tool, const RunOptions& options, Feedback feedback)
    : tool_(std::move(tool)),
      options_(&options),
      device_(options.device, feedback.team != nullptr ? feedback.team->seat() : 0),
      progress_(std::move(feedback.progress)),
      tell_(std::move(feedback.warn)),
      warn_([this](const std::string& message) { tell(message); }),
      team_(feedback.team) {
    for (const Parameter& parameter : tool_.parameters) parameter.validate();
    const int cores = tbb::info::default_concurrency();
    threads_ = std::min(options.threads.value_or(cores), cores);
    arena_.initialize(threads_);
}

Run::~Run() = default;

void Run::tell(const std::string& message) {
    if (std::this_thread::get_id() != own_thread_) {
        const std::scoped_lock lock(waiting_mutex_);
        waiting_.push_back(message);
    } else if (std::ranges::count(summary_.warnings, message) == 0) {
        summary_.warnings.push_back(message);
        if (tell_) tell_(message);
    }
}

void Run::tell_what_waits() {
    std::unique_lock lock(waiting_mutex_);
    const std::vector<std::string> messages = std::exchange(waiting_, {});
    lock.unlock();
    std::ranges::for_each(messages, warn_);
}

bool Run::follows() const { return team_ != nullptr && !team_->leads(); }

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
    tiles_ = {plan.results, plan.results.cols, plan.results.rows};
    Workload work = plan.work;
    if (plan.footprint) {
        splitter_ = std::make_unique<Splitter>(*this, plan);
        work.least_on_card = plan.footprint(least_tile(plan.results)).on_card();
    } else {
        if (follows()) throw ShareDone();
        if (options_->resume) {
            throw InputError("This job cannot be split into parts, so switch `resume` off.");
        }
        check_size(plan);
        if (team_ != nullptr && team_->size() > 1) {
            warn_("This job cannot be split, so one rank runs all of it.");
        }
    }
    if (!follows()) outputs_.emplace(tool_, *options_, plan.input_files, threads_);
    device_.prepare(work, threads_);
}

double Run::timed(double from, double to, const std::function<void()>& step) {
    const Stopwatch stopwatch;
    progress_.enter_stage(from, to);
    arena_.execute(step);
    tell_what_waits();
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
    io::BandStack* const stack =
        follows() ? nullptr
                  : outputs().begin(output, grid, std::move(labels), precision, summary_.caveat);
    if (output) begun_.emplace_back(&output, stack);
    return stack;
}

void Run::prepare(const std::function<void(Progress&)>& step) {
    summary_.seconds.compute += timed(read_by, read_by, [&] { step(progress_); });
}

void Run::on_device(const std::function<void(Device)>& step) {
    if (!settled_) settled_ = device_.settle(warn_);
    try {
        step(*settled_);
    } catch (const CudaError& error) {
        const std::string failure = fmt::format("{} failed: {}", settled_->name(), error.what());
        if (!device_.may_fall_back()) throw CudaError(failure + ".");
        warn_(failure + ". The job runs on the CPU.");
        step(settled_.emplace());
    }
    summary_.device = settled_->name();
}

void Run::compute(const std::function<void(Device, Progress&)>& step) {
    summary_.seconds.compute += timed(
        read_by, computed_by, [&] { on_device([&](Device device) { step(device, progress_); }); });
}

void Run::compute_in_parts(const PartReader& read) {
    if (!splitter_) throw std::logic_error("The tool's plan has no footprint.");
    summary_.seconds.compute += timed(read_by, computed_by, [&] { splitter_->compute(read); });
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
    if (splitter_) splitter_->forget();
    summary_.figures = std::move(figures);
    return std::move(summary_);
}

}  // namespace terracast
