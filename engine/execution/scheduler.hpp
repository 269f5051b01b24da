// Processes that run the same job and share its parts. engine/mpi has the one implementation.
//
// Each part's results go to a checkpoint on a shared file system, so only the parts' numbers and an
// automaton's halos pass between them.
#pragma once

#include <optional>
#include <vector>

#include "kernels/core/communicator.hpp"

namespace terracast {

struct Part {
    int number = 0;
    Window cells;
};

/// How a process shares RAM and GPUs with the others on its node.
struct NodeShare {
    int among = 1;  ///< Number of processes that share the RAM.
    /// Number of processes that see the same GPUs. A cluster's job scheduler may show each process
    /// only its own.
    int on_gpus = 1;
    int number = 0;  ///< This process's index among those `on_gpus`.
};

/// Hands out a job's parts to the ranks. Called only on the thread that runs the tool.
class Scheduler : public Communicator {
public:
    bool is_root() const { return rank() == 0; }
    virtual NodeShare node_share() const = 0;

    /// Reports this rank's previous part as finished and waits for another. Returns nothing if
    /// none is left.
    virtual std::optional<Part> next(Progress& progress) = 0;

    // offer() and finished() are for the root rank only.

    virtual void offer(const std::vector<Part>& /*parts*/) {}

    /// Returns the number of parts that each rank has finished.
    virtual std::vector<int> finished() const { return {}; }
};

}  // namespace terracast
