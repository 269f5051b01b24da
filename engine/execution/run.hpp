// One run of a tool, in the steps that all tools share: plan, read, compute, write.
#pragma once

#include <tbb/task_arena.h>

#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "engine/catalogue/common_options.hpp"
#include "engine/execution/outputs.hpp"
#include "engine/execution/plan.hpp"
#include "engine/execution/run_checkpoint.hpp"
#include "engine/io/table/read_table.hpp"

namespace terracast {

class Splitter;

/// Allocates a grid for `output`, or returns an empty one if it was not requested.
Grid<float> grid_for(const Destination& output, Window shape);

class Run {
public:
    /// Validates every parameter. `options` are those that `tool` is bound to.
    template <class Options>
    Run(Declaration tool, const Options& options, Feedback feedback)
        : Run(std::move(tool), options, std::move(feedback), defaults_of<Options>) {}

    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    Run(Run&&) = delete;
    Run& operator=(Run&&) = delete;
    ~Run();

    /// The warning callback. It reports each distinct warning once and keeps it for the summary.
    /// Any thread may call it.
    const Warn& warn() const { return warn_; }

    const std::vector<std::string>& warnings() const { return summary_.warnings; }

    /// Gives the caveat as a warning, and marks every output that is begun or written afterwards.
    void mark(const Caveat& caveat);

    /// Sets the value of a text figure in the summary.
    void state(const std::string& key, std::string text) { summary_.texts[key] = std::move(text); }

    /// Declares that release 0.1.0 gave other results for this job, so that the parts in a
    /// checkpoint from it are recomputed. Call before plan().
    void note_correction() { is_corrected_ = true; }

    const Declaration& tool() const { return tool_; }

    /// The RAM limit, in MB.
    std::size_t memory_limit() const { return memory_limit_; }

    /// The run's progress, for polling for cancellation between steps.
    Progress& progress() { return progress_; }

    io::InputContext inputs() { return {*options_, warn_, progress_}; }

    /// Throws an InputError if the job is too large, and does nothing else. It lets a tool check
    /// early when it must read more to know its plan.
    void check_size(const Plan& plan) const;

    /// Refuses a job that is too large or cannot be written, before anything is allocated.
    void plan(const Plan& plan);

    /// Revises the workload when the inputs show more work than planned, so that `auto` may still
    /// choose a GPU.
    void reconsider(const Workload& work) { device_.reconsider(work, threads_); }

    /// The tiling of the results that fits in RAM: one tile if they all fit.
    Tiling tiles() const { return tiles_; }

    /// True if all the cells that the job needs fit in memory at once. This may change once the GPU
    /// is known, before the first part is read.
    bool holds_whole() const { return holds_whole_; }

    /// True if the job runs in parts or through a checkpoint; if false, the tool can simply call
    /// compute(). May block until the GPU has started.
    bool is_split();

    /// The communicator between ranks, or null for a process that runs alone.
    Communicator* communicator() const { return scheduler_; }

    /// True in the process that checks the inputs and writes the outputs. Other MPI ranks only
    /// compute parts for it.
    bool is_root() const;

    /// Runs a step that reads inputs. Small inputs that the plan depends on may be
    /// read before plan().
    void read(const std::function<void(Progress&)>& step);

    /// Begins a raster that is filled during compute(). See Outputs::begin(). Also returns null on
    /// every rank but the root.
    io::RasterSink* begin(const RasterOutput& output, const Georeference& grid,
                          std::vector<io::BandLabel> labels = {},
                          io::Precision precision = io::Precision::float32);

    /// Runs a step on the CPU that prepares what the parts need.
    void prepare(const std::function<void(Progress&)>& step);

    /// Runs a step on the chosen device. With `auto`, a step that fails on a GPU is run again
    /// on the CPU.
    void compute(const std::function<void(Device, Progress&)>& step);

    /// Fills the rasters from begin(): in one piece or by tiles, which may go through a checkpoint
    /// or be shared among ranks.
    void compute_in_parts(const PartReader& read, const MergePartial& merge_partial = {});

    /// Computes the plan's items in batches. Batches produce only partial results, not rasters.
    void compute_in_batches(const BatchStep& step, const MergePartial& merge_partial);

    /// Runs an automaton split into strips. Every rank runs `step`, which passes its
    /// automaton to Stages::take().
    void compute_in_strips(const std::function<void(Device, Progress&)>& step);

    /// Runs a step on the CPU that post-processes the results of the parts.
    void conclude(const std::function<void(Progress&)>& step);

    /// Runs the compute step on the CPU, for a tool that has no kernel.
    void compute_on_cpu(const std::function<void(Progress&)>& step);

    Summary finish(const std::vector<Result>& results, std::map<std::string, double> figures);

private:
    friend class Splitter;
    friend class Stages;

    template <class Options>
    static Fingerprint defaults_of() {
        if constexpr (Options plain; requires { declare(plain); }) {
            return parameter_items(declare(plain), {});
        }
        return {};
    }

    Run(Declaration tool, const RunOptions& options, Feedback feedback, Fingerprint (*defaults)());

    // Fractions of the progress bar at which reading and computing end.
    static constexpr double read_by = 0.2;
    static constexpr double computed_by = 0.8;

    Outputs& outputs();
    Splitter& splitter();
    RunCheckpoint& open_checkpoint(const Plan& plan, Window whole);
    void tell(const std::string& message);
    void tell_what_waits();
    void on_device(const std::function<void(Device)>& step);
    double timed(double from, double to, const std::function<void()>& step);

    Declaration tool_;
    const RunOptions* options_;
    Fingerprint (*defaults_)();
    bool is_corrected_ = false;
    DeviceChoice device_;
    int threads_ = 1;
    std::size_t memory_limit_ = 0;
    tbb::task_arena arena_;
    Progress progress_;
    Warn tell_;
    Warn warn_;
    Scheduler* scheduler_;
    std::thread::id own_thread_ = std::this_thread::get_id();
    std::mutex waiting_mutex_;
    std::vector<std::string> waiting_;  ///< Warnings from other threads, not yet reported.
    std::optional<Device> settled_;
    Tiling tiles_;
    bool holds_whole_ = true;
    int parts_wanted_ = 1;  ///< Target number of parts, if there is a checkpoint.
    std::optional<RunCheckpoint> checkpoint_;
    std::vector<std::pair<const RasterOutput*, io::RasterSink*>> begun_;
    std::unique_ptr<Splitter> splitter_;
    std::optional<Outputs> outputs_;
    Summary summary_;
};

}  // namespace terracast
