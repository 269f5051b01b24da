// Many runs of a flow on one terrain, for an ensemble or a calibration.
#pragma once

#include "engine/execution/executors/batch_executor.hpp"
#include "engine/tools/flow/flow_setup.hpp"
#include "engine/tools/flow/ranges.hpp"
#include "engine/tools/flow/wet_cell.hpp"

namespace terracast::slide {

/// Returns the setting at `shares` along the ranges of volume, friction and adherence. A value with
/// no range comes from `usual`.
Setting setting_at(Shares shares, const SlideRanges& ranges, Setting usual);

/// Throws an InputError if both a friction range and a friction raster are given.
void check_friction(const std::vector<double>& range, const RasterInput& raster);

class Trials {
public:
    explicit Trials(std::vector<Setting> settings) : settings_(std::move(settings)) {}

    const std::vector<Setting>& settings() const { return settings_; }

    /// The callback of compute(). It gets each run's wet cells and whether the run came to rest, in
    /// the order of the settings.
    using Take = std::function<void(std::span<const WetCell>, bool)>;
    void compute(BatchExecutor& executor, const FlowSetup& setup, const Take& take);

    int at_rest() const;

    /// Warns of the runs that did not come to rest, or that reached a boundary.
    void warn(const FlowSetup& setup) const;

    /// A row for each run, with its setting and how it ended.
    Table table() const;

private:
    struct Ending {
        int steps = 0;
        int at_rest = 0;  ///< 1 or 0.
        bool touches_boundary = false;
        double footprint = 0;
        double lost = 0;
    };

    static PartialResult partial_result_of(const kernels::Flow& flow, Setting setting,
                                           const FlowSetup& setup);

    std::vector<Setting> settings_;
    std::vector<Ending> endings_;
};

}  // namespace terracast::slide
