// One run of a tool, in the steps that all tools share: plan, read, compute, write.
#pragma once

#include <tbb/task_arena.h>

#include <functional>
#include <optional>

#include "engine/catalogue/common_options.hpp"
#include "engine/catalogue/device_choice.hpp"
#include "engine/catalogue/outputs.hpp"
#include "engine/catalogue/tool.hpp"

namespace terracast {

/// What a tool will touch, as it knows once it has read the headers.
struct Plan {
    std::vector<std::string> input_files;
    Window reach;  ///< The cells that it must hold to compute its results.
    Window results;
    std::int64_t bands = 1;
    std::size_t returned_bytes = 0;  ///< On the host alone, as for results in memory.
    Workload work;
    std::string to_shrink;  ///< How a user can make the job smaller.
};

/// Of that shape if the output is wanted, and otherwise no grid.
Grid<float> grid_for(const Destination& output, Window shape);

class Run {
public:
    /// Validates every parameter. `options` are those that `tool` is bound to.
    Run(Declaration tool, const RunOptions& options, Feedback feedback);

    /// Passes each different warning on once, and keeps it for the summary.
    const Warn& warn() const { return warn_; }

    const std::vector<std::string>& warnings() const { return summary_.warnings; }

    /// Warns of it, and marks every output that is begun or written afterwards.
    void mark(const Caveat& caveat);

    const Declaration& tool() const { return tool_; }

    /// In MB.
    std::size_t memory_limit() const;

    /// For noticing a cancel between the steps.
    Progress& progress() { return progress_; }

    /// Only refuses a job that is too large. For a tool that must read more to know its plan.
    void check_size(const Plan& plan) const;

    /// Refuses a job that is too large or cannot be written, before anything is allocated.
    void plan(const Plan& plan);

    /// Small inputs that the plan depends on may be read before it.
    void read(const std::function<void(Progress&)>& step);

    /// Begins a raster that is filled during compute(). See Outputs::begin().
    io::BandStack* begin(const RasterOutput& output, const Georeference& grid,
                         std::vector<io::BandLabel> labels = {},
                         io::Precision precision = io::Precision::single);

    /// With `auto`, a step that fails on a card is run again on the CPU.
    void compute(const std::function<void(Device, Progress&)>& step);

    /// For a tool that has no kernel.
    void compute_on_cpu(const std::function<void(Progress&)>& step);

    Summary finish(const std::vector<Result>& results, std::map<std::string, double> figures);

private:
    Outputs& outputs();
    double timed(double from, double to, const std::function<void()>& step);

    Declaration tool_;
    const RunOptions* options_;
    DeviceChoice device_;
    int threads_ = 1;
    tbb::task_arena arena_;
    Progress progress_;
    Warn warn_;
    std::optional<Outputs> outputs_;
    Summary summary_;
};

}  // namespace terracast
