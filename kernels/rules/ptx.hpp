// Prints a Program as a CUDA kernel in PTX, which the driver compiles when a run starts. It needs
// only PTX 6.0, so any driver will do. Arithmetic names its rounding, which forbids fusing.
//
// A thread block takes one layer of one patch.
#pragma once

#include <string>

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/rules/bindings.hpp"

namespace terracast::kernels::rules {

inline constexpr cuda::Threads ptx_threads{patch_cols, 2};

/// What the kernel does with one of the program's results.
enum class Use : std::uint8_t {
    store,
    store_and_wake,  ///< A cell that changes wakes its patch.
    store_state,     ///< It also keeps the run from resting.
    wake_if_one,     ///< It is not stored.
    stay_busy_if_one,
    ignore,
};

/// The start of the kernel's one parameter. There follow, in 8 bytes each, the arguments_of() the
/// program, and for each result the address of its old values and of its new ones. Addresses are
/// those of the first cell of `cells`.
struct PtxArguments {
    int first_block = 0;
    int layers = 1;
    Window cells;
    Cell raster_size;
    Cell patches;
    /// A patch is computed if `changes` has `since` or more within `nearby` patches of it, counted
    /// around the lattice's sides. With no `changes`, all are.
    Cell nearby;
    const double* changes = nullptr;
    double since = 0;
    double* woken = nullptr;  ///< It takes `time` for each patch that wakes.
    double* busy = nullptr;   ///< It takes `time` if the run may not rest.
    double time = 0;
    double step = 0;
    double key = 0;
    // In bytes. Results have layers only if they are planes.
    std::int64_t row_stride = 0;
    std::int64_t layer_stride = 0;
    std::int64_t result_stride = 0;
};

/// The address of a plane, or the value of a total, by its index.
using Argument = std::pair<Source::Kind, int>;

std::vector<Argument> arguments_of(const Program& program);

std::size_t ptx_argument_bytes(const Program& program);

/// The kernel's name is `rule`. `uses` has one entry for each result.
std::string ptx_of(const Program& program, std::span<const Use> uses);

}  // namespace terracast::kernels::rules
