#include "engine/execution/run.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <utility>

#include "engine/execution/splitter.hpp"
#include "engine/io/memory.hpp"
#include "engine/secrets.hpp"
#include "kernels/core/stopwatch.hpp"

namespace terracast {

namespace {

/// The largest result: 185,000 cells square. Even if all nodata, that takes minutes to write.
constexpr std::int64_t max_result_cells = std::int64_t{1} << 35;

}  // namespace

Grid<float> grid_for(const Destination& output, Window shape) {
    return output ? Grid<float>(shape.cols, shape.rows) : Grid<float>();
}

Run::Run(Declaration tool, const RunOptions& options, Feedback feedback, Fingerprint (*defaults)())
    : tool_(std::move(tool)),
      options_(&options),
      defaults_(defaults),
      device_(options.device,
              feedback.scheduler != nullptr ? feedback.scheduler->node_share() : NodeShare{}),
      progress_(std::move(feedback.progress)),
      tell_(std::move(feedback.warn)),
      warn_([this](const std::string& message) { tell(without_secrets(message)); }),
      scheduler_(feedback.scheduler) {
    for (const Parameter& parameter : tool_.parameters) parameter.validate();
    const int cores = tbb::info::default_concurrency();
    threads_ = std::min(options.threads.value_or(cores), cores);
    arena_.initialize(threads_);
    const int sharing = scheduler_ != nullptr ? scheduler_->node_share().among : 1;
    memory_limit_ = options.memory_limit ? static_cast<std::size_t>(*options.memory_limit)
                                         : megabytes(io::free_memory() / 4 * 3 / sharing);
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

bool Run::is_root() const { return scheduler_ == nullptr || scheduler_->is_root(); }

void Run::mark(const Caveat& caveat) {
    summary_.caveat = caveat;
    warn_(caveat.text);
}

void Run::check_size(const Plan& plan) const {
    const std::size_t limit = memory_limit();
    const std::size_t needed = megabytes(plan.work.kernel_bytes + plan.returned_bytes);
    if (needed > limit) {
        const bool lacks_the_work = plan.work.kernel_bytes == 0;
        throw InputError(
            "The job needs {}{} MB of memory, and `memory_limit` is {} MB. Raise it, or {}.",
            lacks_the_work ? "at least " : "", needed, limit, plan.to_shrink);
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

RunCheckpoint& Run::open_checkpoint(const Plan& plan, Window whole) {
    // Use enough parts that no rank waits long for the last one, and that a killed run loses about
    // a minute of one thread's work.
    const int ranks = scheduler_ != nullptr ? scheduler_->size() : 1;
    const double minutes = std::min(plan.work.cpu_seconds / 60, 4096.0);
    parts_wanted_ = std::max({32, plan.steps > 0 ? 0 : 16 * ranks, static_cast<int>(minutes)});
    return checkpoint_.emplace(RunIdentity{tool_, plan.input_files, defaults_(), is_corrected_},
                               whole, options_->resume, is_root(), warn_, progress_);
}

void Run::plan(const Plan& plan) {
    tiles_ = {plan.results, plan.results.cols, plan.results.rows};
    Workload work = plan.work;
    if (plan.footprint || plan.items > 0) {
        splitter_ = std::make_unique<Splitter>(*this, plan);
        if (plan.footprint) {
            work.least_on_gpu =
                std::min(work.kernel_bytes, plan.footprint(least_tile(plan.results)).on_gpu());
        }
    } else if (plan.steps > 0) {
        check_size(plan);
        if (options_->resume) open_checkpoint(plan, batches_of(plan.steps, 1).whole);
    } else {
        if (!is_root()) throw RankFinished();
        if (options_->resume) {
            throw InputError("This job cannot be split into parts, so switch `resume` off.");
        }
        check_size(plan);
        if (scheduler_ != nullptr && scheduler_->size() > 1) {
            warn_("This job cannot be split, so one rank runs all of it.");
        }
    }
    if (is_root()) outputs_.emplace(tool_, *options_, plan.input_files, threads_);
    if (splitter_ && is_root()) splitter_->check_disk();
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

io::RasterSink* Run::begin(const RasterOutput& output, const Georeference& grid,
                           std::vector<io::BandLabel> labels, io::Precision precision) {
    io::RasterSink* const stack =
        !is_root() ? nullptr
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

Splitter& Run::splitter() {
    if (!splitter_) throw std::logic_error("The tool's plan has no parts.");
    return *splitter_;
}

bool Run::is_split() {
    return splitter_ && (checkpoint_ || splitter_->parts().size() > 1 || !holds_whole_);
}

void Run::compute_in_parts(const PartReader& read, const MergePartial& merge_partial) {
    summary_.seconds.compute +=
        timed(read_by, computed_by, [&] { splitter().compute(read, merge_partial); });
}

void Run::compute_in_batches(const BatchStep& step, const MergePartial& merge_partial) {
    compute_in_parts(
        [&](Window batch, Progress& /*reading*/) -> PartStep {
            return std::bind_front(std::cref(step), Span{batch.row, batch.end_row()});
        },
        merge_partial);
}

void Run::compute_in_strips(const std::function<void(Device, Progress&)>& step) {
    // The other ranks would not restart with this one if it fell back to the CPU.
    if (scheduler_ != nullptr && scheduler_->size() > 1) device_.forbid_fall_back();
    compute(step);
    if (!is_root()) throw RankFinished();
}

void Run::conclude(const std::function<void(Progress&)>& step) {
    summary_.seconds.compute += timed(computed_by, computed_by, [&] { step(progress_); });
}

void Run::compute_on_cpu(const std::function<void(Progress&)>& step) {
    summary_.seconds.compute += timed(read_by, computed_by, [&] { step(progress_); });
    summary_.device = Device{}.name();
}

Summary Run::finish(const std::vector<Result>& results, std::map<std::string, double> figures) {
    summary_.seconds.compute -= outputs().seconds();
    summary_.seconds.write = outputs().seconds() + timed(computed_by, 1, [&] {
                                 outputs().deliver(results, progress_, warn_, summary_);
                             });
    if (checkpoint_) checkpoint_->remove();
    summary_.figures = std::move(figures);
    return std::move(summary_);
}

}  // namespace terracast
