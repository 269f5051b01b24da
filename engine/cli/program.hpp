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
    std::string error;  ///< If it has not been printed.
};

/// A process's part in a team.
class Member : public Scheduler {
public:
    /// Whether another's failure has ended the job.
    virtual bool is_stopped() = 0;

    /// Hands in its own warnings, and gets back those that it is to print.
    virtual std::vector<std::string> exchange(std::vector<std::string> warnings) = 0;
};

Outcome run_program(const std::string& name, int count, char** words, Member* scheduler) noexcept;

/// Prints any error, and gives the status.
int report(const Outcome& outcome);

/// Whether a signal has asked the run to end.
bool is_interrupted();

}  // namespace terracast::cli
