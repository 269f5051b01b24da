// Runs a rule's programs over the patches of a lattice, on one back end.
#pragma once

#include "kernels/rules/cuda_program.hpp"
#include "kernels/rules/lattice.hpp"

namespace terracast::kernels::rules {

/// One pass over the lattice. Time counts processes.
struct Sweep {
    Bindings bindings;
    Span patches{};
    std::int64_t since = 0;  ///< A patch sleeps unless one near it changed then or later.
    std::int64_t time = 0;
};

/// The rule and the lattice must outlive it.
class Sweeper {
public:
    Sweeper() = default;
    Sweeper(const Sweeper&) = delete;
    Sweeper& operator=(const Sweeper&) = delete;
    Sweeper(Sweeper&&) = delete;
    Sweeper& operator=(Sweeper&&) = delete;
    virtual ~Sweeper() = default;

    /// Writes the targets of one of the rule's processes to Lattice::next(), and notes the patches
    /// that changed. A GPU may still be at it when this returns.
    virtual void apply(const Process& process, const Sweep& sweep, Progress& progress) = 0;

    /// The time of the last sweep that changed a state, or left an active cell that may change one.
    virtual std::int64_t last_busy_time() = 0;

    /// Returns the rule's totals for each row of patches, with zeros outside the sweep's.
    virtual std::vector<double> totals_by_row(const Sweep& sweep, Progress& progress) = 0;

    /// The steps to take before asking whether the run is at rest.
    virtual int steps_at_a_time() const { return 1; }

    /// Only the CPU counts them.
    virtual std::int64_t patches_computed() const { return 0; }
};

std::unique_ptr<Sweeper> sweeper_on_cpu(const Rule& rule, Lattice& lattice);
std::unique_ptr<Sweeper> sweeper_on_cuda(const Rule& rule, Lattice& lattice, KernelCache& cache,
                                         Progress& progress);

}  // namespace terracast::kernels::rules
