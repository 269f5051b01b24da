// The state of a batch of leapfrog runs, as the back ends see it. Its pointers are on the device.
//
// A step has two stages. Each changes its own fields in place, and reads those of the other up to
// two cells away. The fields are dense planes with zeros around them.
#pragma once

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/grid.hpp"
#include "kernels/core/progress.hpp"
#include "kernels/core/span.hpp"

namespace terracast::kernels::leapfrog {

/// A tile's row is a warp, or a few SIMD vectors. A band is a row of tiles.
inline constexpr int tile_cols = 32;
inline constexpr int tile_rows = 4;
inline constexpr int tile_cells = tile_cols * tile_rows;
inline constexpr int halo = 2;

/// The kind of a tile on which the model's formulas have no special case.
inline constexpr int plain = 1;

/// One value of a field, which `stage` changes.
struct Node {
    int stage = 0;
    int plane = 0;
    Cell cell;

    friend constexpr bool operator==(const Node&, const Node&) = default;
};

/// A node that gets an amount, or gives a sample, in each step.
struct Tap {
    std::int64_t place = 0;  ///< In Pool::fields
    int stage = 0;
    int index = 0;  ///< Among the amounts or the samples of a step
};

/// A tile of one run, or one row of it.
struct alignas(16) Task {
    Cell first;
    std::int16_t run = 0;
    std::uint8_t kind = 0;
    std::uint8_t rows = 0;
    int first_step = 0;  ///< Before it, nothing can have reached the tile.
    int ground = 0;      ///< The first of its planes there
    int kept = 0;        ///< Likewise
    Span sources{};
};

struct Pool {
    int stride = 0;
    std::int64_t plane_size = 0;
    int planes = 0;

    float* fields = nullptr;  ///< Cell (0, 0) of the first plane of the first run
    const float* ground = nullptr;
    float* kept = nullptr;
    std::span<const Task> tasks;  ///< Band by band
    std::span<const Tap> sources;
    std::span<const Tap> probes;  ///< Band by band
    const Span* tasks_of_bands = nullptr;
    const Span* probes_of_bands = nullptr;
    int bands = 0;

    Span steps{};                    ///< Of this launch
    const float* amounts = nullptr;  ///< For each of them and each source. Null if all are 0.
    float* samples = nullptr;        ///< For each of them and each probe
    int* fault = nullptr;

    constexpr std::int64_t place_of(int run, int plane, Cell cell) const {
        return (run * planes + plane) * plane_size + std::int64_t{cell.row} * stride + cell.col;
    }

    constexpr void inject(int source, int step, int stage) const {
        const Tap tap = sources[source];
        if (tap.stage == stage) {
            fields[tap.place] += amounts[(step - steps.first) * sources.size() + tap.index];
        }
    }

    constexpr void sample(int probe, int step, int stage) const {
        const Tap tap = probes[probe];
        if (tap.stage == stage) {
            samples[(step - steps.first) * probes.size() + tap.index] = fields[tap.place];
        }
    }
};

template <class Model>
using LeapKernel = cuda::Kernel<Pool, Model>;

/// A barrier across the GPU costs by the block, so they are as large as their registers allow.
inline constexpr int threads_per_block = 768;

template <class Model>
void leap_on_cpu(const Pool& pool, const Model& model, Progress& progress);

}  // namespace terracast::kernels::leapfrog
