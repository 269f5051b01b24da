// Processes that run the same job and share its parts. engine/mpi has the one implementation.
//
// Each part's results go to a checkpoint on a shared file system, so only the parts' numbers and an
// automaton's halos pass between them.
#pragma once

#include <exception>
#include <optional>
#include <vector>

#include "kernels/core/communicator.hpp"

namespace terracast {

struct Part {
    int number = 0;
    Window cells;
};

/// What a process shares with the others on its machine.
struct NodeShare {
    int among = 1;    ///< The processes that share the RAM.
    int on_gpus = 1;  ///< Those that see the same GPUs. A scheduler may show each only its own.
    int number = 0;   ///< Its place among the latter.
};

/// Ends the run of one that does not lead. The leader writes the outputs.
class RankFinished : public std::exception {};

/// It is called only on the thread that runs the tool.
class Scheduler : public Communicator {
public:
    bool is_root() const { return rank() == 0; }
    virtual NodeShare seat() const = 0;

    /// Says that this one's last part is finished, and waits for another. Nothing if none is left.
    virtual std::optional<Part> next(Progress& progress) = 0;

    // These two are the leader's.

    virtual void offer(const std::vector<Part>& /*parts*/) {}

    /// How many parts each has finished.
    virtual std::vector<int> finished() const { return {}; }
};

}  // namespace terracast
