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

/// Of that shape if the output is wanted, and otherwise no grid.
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

    /// Passes each different warning on once, and keeps it for the summary. Any thread may call it.
    const Warn& warn() const { return warn_; }

    const std::vector<std::string>& warnings() const { return summary_.warnings; }

    /// Warns of it, and marks every output that is begun or written afterwards.
    void mark(const Caveat& caveat);

    /// Gives a figure that is text its value.
    void state(const std::string& key, std::string text) { summary_.texts[key] = std::move(text); }

    /// Before the plan: says that release 0.1.0 gave other results for this job, so that the parts
    /// of its checkpoint are computed again.
    void note_correction() { is_corrected_ = true; }

    const Declaration& tool() const { return tool_; }

    /// In MB.
    std::size_t memory_limit() const { return memory_limit_; }

    /// For noticing a cancel between the steps.
    Progress& progress() { return progress_; }

    io::TableContext tables() { return {*options_, warn_, progress_}; }

    /// Only refuses a job that is too large. For a tool that must read more to know its plan.
    void check_size(const Plan& plan) const;

    /// Refuses a job that is too large or cannot be written, before anything is allocated.
    void plan(const Plan& plan);

    /// For work that the inputs show to be more than was planned: `auto` may yet take a GPU.
    void reconsider(const Workload& work) { device_.reconsider(work, threads_); }

    /// What the plan lets the host hold at a time: all the results, or else tiles.
    Tiling tiles() const { return tiles_; }

    /// Whether all that the job reaches fits. That may change once the GPU is known, before the
    /// first part is read.
    bool holds_whole() const { return holds_whole_; }

    /// Waits for the GPU. If not, the tool may as well call compute().
    bool is_split();

    /// Null for a process that runs alone.
    Communicator* communicator() const { return scheduler_; }

    /// True in the process that checks the inputs and writes the outputs. Other MPI ranks only
    /// compute parts for it.
    bool is_root() const;

    /// Small inputs that the plan depends on may be read before it.
    void read(const std::function<void(Progress&)>& step);

    /// Begins a raster that is filled during compute(). See Outputs::begin(). It is null also
    /// for one that follows.
    io::BandStack* begin(const RasterOutput& output, const Georeference& grid,
                         std::vector<io::BandLabel> labels = {},
                         io::Precision precision = io::Precision::float32);

    /// Work on the CPU that the parts depend on.
    void prepare(const std::function<void(Progress&)>& step);

    /// With `auto`, a step that fails on a GPU is run again on the CPU.
    void compute(const std::function<void(Device, Progress&)>& step);

    /// Fills the rasters that were begun: at once, or by tiles, through a checkpoint or in a team.
    void compute_in_parts(const PartReader& read, const MergePartial& merge_partial = {});

    /// Likewise for the plan's items, whose results are all notes.
    void compute_in_batches(const BatchStep& step, const MergePartial& merge_partial);

    /// Every rank takes the step, and passes its automaton to Stages.
    void compute_in_strips(const std::function<void(Device, Progress&)>& step);

    /// Work on the CPU with what the parts gave.
    void conclude(const std::function<void(Progress&)>& step);

    /// For a tool that has no kernel.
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

    // Where the steps meet on the progress bar.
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
    std::vector<std::string> waiting_;  ///< The warnings of other threads.
    std::optional<Device> settled_;
    Tiling tiles_;
    bool holds_whole_ = true;
    int parts_wanted_ = 1;  ///< If there is a checkpoint.
    std::optional<RunCheckpoint> checkpoint_;
    std::vector<std::pair<const RasterOutput*, io::BandStack*>> begun_;
    std::unique_ptr<Splitter> splitter_;
    std::optional<Outputs> outputs_;
    Summary summary_;
};

}  // namespace terracast
