// Advances an automaton through the steps of a run's plan. With `resume`, the steps are grouped
// into stages and the state is saved after each, so a later run continues from the last one saved.
#pragma once

#include "engine/execution/run.hpp"
#include "kernels/automaton/strips.hpp"

namespace terracast {

class Stages {
public:
    /// Advances `strips`, which must have been started, to `steps`. Progress counts the steps. It
    /// may well come to rest by `likely_steps`, so that sets the length of a stage.
    template <class Model>
    static void take(Run& run, kernels::Strips<Model>& strips, int steps, int likely_steps,
                     Progress& progress) {
        Tiling stages = batches_of(likely_steps, run.parts_wanted_);
        stages.whole.rows = steps;
        Summary::Parts parts{.all = stages.size(), .strips = strips.count()};
        if (run.checkpoint_) {
            RunCheckpoint& checkpoint = *run.checkpoint_;
            const bool is_root = run.is_root();
            if (is_root) checkpoint.begin_unless_begun(stages);
            strips.restore(
                is_root && checkpoint.has(0) ? checkpoint.open(0).read_partial() : std::nullopt,
                progress);
            progress.advance(strips.step());
            parts.resumed = divide_up(strips.step(), stages.rows);
            for (int stage = parts.resumed; stage < parts.all && !strips.rest(); ++stage) {
                strips.advance_to(stages[stage].end_row(), progress);
                const Packet state = strips.save(progress);
                if (is_root) checkpoint.keep(0, [&](PartFile& file) { file.write(state); });
            }
        }
        strips.advance_to(steps, progress);
        if (likely_steps < steps) parts.all = divide_up(strips.rest().value_or(steps), stages.rows);
        if (run.checkpoint_ || run.scheduler_ != nullptr) run.summary_.parts = parts;
    }
};

}  // namespace terracast
