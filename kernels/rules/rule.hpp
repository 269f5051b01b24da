// A cellular automaton as programs. As in OpenCAL, a step is one or more processes, and all cells
// end one process before any begins the next.
#pragma once

#include "kernels/rules/program.hpp"

namespace terracast::kernels::rules {

struct Process {
    Program program;
    std::vector<int> targets;  ///< The plane that takes each result.

    /// If so, one more result is 1 for the cells that are active. No other cell changes.
    bool has_condition = false;

    /// True if a cell may change in a later step, though no state anywhere has changed.
    bool varies_in_time() const {
        return program.reads(Source::Kind::step) || program.reads(Source::Kind::key);
    }

    /// True if a cell may change though nothing near it has.
    bool is_restless() const { return varies_in_time() || program.reads(Source::Kind::total); }
};

struct Rule {
    int planes = 0;
    std::vector<int> states;  ///< Planes. Any other is given, or is the target of one process.
    Process start;
    std::vector<Process> processes;
    Program totals;  ///< Each result is summed over all cells, at the start and after each step.

    Offset reach() const {
        Offset farthest = widest(start.program.reach(), totals.reach());
        for (const Process& each : processes) farthest = widest(farthest, each.program.reach());
        return farthest;
    }
};

}  // namespace terracast::kernels::rules
