// Many runs of a flow with momentum: an ensemble, a calibration, or the events of a region.
#pragma once

#include "engine/execution/executors/batch_executor.hpp"
#include "engine/tools/flow/momentum/scenario.hpp"

namespace terracast::momentum {

struct Members {
    std::function<Setting(int)> setting_of;
    std::function<SparseGrid<float>(int)> depths_of;
    std::function<std::string(int)> name_of;  ///< For messages
    bool are_events = false;                  ///< True if each has a source of its own.
    Outcome::Detail detail = Outcome::Detail::all;

    /// Runs of the whole source. The arguments must outlive them.
    static Members with_settings(const std::vector<Setting>& settings, const Scenario& scenario,
                                 Outcome::Detail detail);
};

/// Runs a member for each item of the executor, and passes their outcomes to `take` in that order.
void run_members(BatchExecutor& executor, Scenario& scenario, const Members& members,
                 const std::function<void(const Outcome&)>& take);

/// How each run ended.
struct RunTable {
    void add(const Outcome& outcome, Scenario& scenario);

    /// Warns as Scenario::warn_of() does, and if settings that differ have made no difference.
    void warn(const Scenario& scenario, const Warn& warn) const;

    /// `settings` may be empty.
    Table table(std::span<const Setting> settings) const;

    std::vector<Ending> endings;
    std::vector<double> areas;
    std::vector<Track::Runout> runouts;
};

}  // namespace terracast::momentum
