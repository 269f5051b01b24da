// Runs a Program on the CPU, for a block of cells at a time. Each operation is then a short SIMD
// loop over registers that stay in the first-level cache, which hides the cost of choosing it.
#pragma once

#include <span>

#include "kernels/core/progress.hpp"
#include "kernels/rules/bindings.hpp"

namespace terracast::kernels::rules {

inline constexpr int block_cells = patch_cols;

/// For one cell on one thread, to plan with.
inline constexpr double seconds_per_operation = 0.1e-9;

/// Up to `block_cells` cells of one row.
struct Block {
    Cell first;
    int layer = 0;
    int count = 0;
};

/// One thread's registers. The program must outlive it.
class Interpreter {
public:
    explicit Interpreter(const Program& program);

    static std::size_t bytes_for(const Program& program) {
        return sizeof(double) * block_cells * (program.sources.size() + program.registers);
    }

    /// Long loops poll `progress`.
    void run(const Bindings& bindings, Block block, Progress& progress);

    /// One of the program's results for the last block.
    const double* result(std::size_t index) const { return slots_[program_->results[index]]; }

private:
    const Program* program_;
    Grid<double> storage_;  ///< A row for each slot that is no plane.
    std::vector<double*> rows_;
    std::vector<const double*> slots_;
    std::vector<int> varying_;  ///< The sources that are not constants.
};

/// Runs instructions on `count` cells. Slots are read through `slots`, and written through `rows`.
void execute(std::span<const Instruction> instructions, const double* const* slots,
             double* const* rows, int count, Progress& progress);

/// Copies `values` to `to`. Returns true if any differs from `before`, which may be `to`.
bool store_changes(const double* values, const double* before, double* to, int count);

}  // namespace terracast::kernels::rules
