// What `terracast` and `terracast-mpi` share: all but their main().
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/execution/scheduler.hpp"

namespace terracast::cli {

enum ExitStatus : std::uint8_t { done = 0, failed = 1, bad_input = 2, cancelled = 130 };

struct Outcome {
    ExitStatus status = done;
    std::string error;  ///< The error message, unless it has been printed already.
};

/// The Scheduler of one process in a multi-process job, which also relays warnings and failures.
class Member : public Scheduler {
public:
    /// True if another rank's failure has ended the job.
    virtual bool is_stopped() = 0;

    /// Submits this rank's warnings, and returns the warnings that this rank should print.
    virtual std::vector<std::string> exchange(std::vector<std::string> warnings) = 0;
};

Outcome run_program(const std::string& name, int count, char** words, Member* scheduler) noexcept;

/// Prints the outcome's error, if any, and returns its exit status.
int report(const Outcome& outcome);

/// Whether a signal has asked the run to end.
bool is_interrupted();

}  // namespace terracast::cli
