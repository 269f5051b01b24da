// The focal statistics on a GPU. They have the CPU's values, but for the sign of a zero.
#pragma once

#include "kernels/core/gpu/cuda.hpp"
#include "kernels/core/span.hpp"
#include "kernels/focal/results.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin focal_moments_fatbin;
extern const cuda::Fatbin focal_order_fatbin;

namespace focal_cuda {

constexpr int patch_side = 64;
constexpr int warp_size = 32;
constexpr int warps = 8;
constexpr int threads = warps * warp_size;

/// A FocalRegion that is cut to a patch.
struct Piece {
    Window cells;
    Span runs;
};

/// What a thread block takes.
struct Patch {
    Window held;  ///< With the halo that its own windows need.
    Span pieces;
};

/// Its grids and lists are on the GPU.
struct Task {
    GridView<const double> cells;
    Window held;
    Window existing;
    Holes holes = Holes::ignore;
    const Window* runs = nullptr;
    const Piece* pieces = nullptr;
    const Patch* patches = nullptr;
    FocalResults results;
};

/// One level of the tables of moments.hpp, or the totals of whole windows. Each grid covers
/// `cells`, and is null unless it is needed.
struct Moments {
    Window cells;
    double* counts = nullptr;
    double* sums = nullptr;
    double* lows = nullptr;
    double* highs = nullptr;
    double* holes = nullptr;
    double* means = nullptr;
    double* squares = nullptr;  ///< Deviations from the mean.
};

/// `first_level` fills a table from the cells, and `finish_moments` the results from the totals.
using CellsKernel = cuda::Kernel<Task, Moments>;

/// It takes a table, the next, and the length that an entry of the first stands for.
using LevelKernel = cuda::Kernel<Moments, Moments, int>;

/// It takes a table, the totals, that length, and the launch's first patch.
using RunsKernel = cuda::Kernel<Task, Moments, Moments, int, int>;

/// What a warp keeps of `warp_size` classes in a row.
struct ClassGroup {
    std::uint64_t most = 0;  ///< As in Tournament: a score, and then the class inverted.
    std::uint64_t fewest = 0;
    int variety = 0;
};

/// The memory in which thread blocks sort their patches, and their warps count.
struct OrderScratch {
    int groups = 0;  ///< Enough for each cell of any patch to be a class.
    // For each block
    double* values = nullptr;
    int* classes = nullptr;
    // For each warp. They are zero between rows.
    int* counts = nullptr;
    int* group_counts = nullptr;
    ClassGroup* class_groups = nullptr;

    constexpr int cells() const { return groups * warp_size; }
};

/// The last argument is the launch's first patch.
using OrderKernel = cuda::Kernel<Task, OrderScratch, int>;

}  // namespace focal_cuda

void focal_on_cuda(const Focal& focal, const FocalTile& input,
                   std::span<const GridView<double>> results, Device device, Progress& progress);

}  // namespace terracast::kernels
