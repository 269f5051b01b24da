// The tasks that the CPU and GPU back ends run. All their grids and lists are on the device.
//
// A block of crash cells has a stack of planes, each a grid of doubles. Each density is evaluated
// once and added, with a weight, to some of them. There is a plane for each ring in individual
// risk, and for each pair of a disc and a population in societal risk.
#pragma once

#include "kernels/core/fill.hpp"
#include "kernels/risk/pieces.hpp"
#include "kernels/risk/rings.hpp"
#include "kernels/risk/risk.hpp"

namespace terracast::kernels {

extern const cuda::Fatbin risk_fatbin;

struct Planes {
    double* data = nullptr;
    Window block;

    /// Returns one plane, whose cells are indexed from the block's corner.
    constexpr GridView<double> operator[](int plane) const {
        return {data + plane * block.size(), block.cols, block.rows};
    }
};

/// A grid, and the cells that it covers.
template <class T>
struct Placed {
    GridView<T> grid;
    Window cells;
};

/// A range of indices into a list.
struct Slice {
    int first = 0;
    int count = 0;

    template <class T>
    constexpr std::span<const T> of(const T* list) const {
        return {list + first, static_cast<std::size_t>(count)};
    }
};

template <class T>
Slice appended(std::vector<T>& list, const std::vector<T>& more) {
    list.insert(list.end(), more.begin(), more.end());
    return {static_cast<int>(list.size() - more.size()), static_cast<int>(more.size())};
}

/// One bit for each piece of a group.
using PieceSet = std::uint32_t;
inline constexpr int pieces_per_group = 32;

/// A run of consecutive pieces, and a bounding circle outside which none of them contributes.
struct PieceGroup {
    Slice pieces;
    Vector2 centre;
    double radius = 0;
};

/// The weight, by terrain class, with which a density is added to one plane.
struct Deposit {
    int plane = 0;
    ByTerrain weight{};
};

/// One density of a DepositTask: its distributions, and its slices of the task's lists.
struct Source {
    Distributions distributions;
    Slice groups;
    Slice singular_cells;
    Slice deposits;
};

/// A density's share of probability, in fixed point with units of `share_unit`. Integer sums do not
/// depend on the order of the threads.
using Share = unsigned long long;
inline constexpr double share_unit = 0x1p-48;

constexpr Share to_share(double sum_of_densities, double cell_size) {
    return static_cast<Share>(sum_of_densities * cell_size * cell_size / share_unit);
}

/// Adds densities to the planes.
struct DepositTask {
    std::span<const Source> sources;
    const PieceGroup* groups = nullptr;
    const Piece* pieces = nullptr;
    const Cell* singular_cells = nullptr;
    const Deposit* deposits = nullptr;

    double cell_size = 0;
    Planes planes;
    Placed<const std::uint8_t> terrain;
    Window counted;           ///< The cells whose probability counts towards `shares`.
    Share* shares = nullptr;  ///< One sum for each source.
};

void deposit_on_cpu(const DepositTask& task, Progress& progress);
void deposit_on_cuda(const DepositTask& task, Progress& progress);

/// Adds to the risk in each cell of `part` the ring planes' values at the cells around it.
struct SpreadTask : InDoubles {
    static constexpr cuda::Symbol kernel{&risk_fatbin, "spread_task"};

    Planes rings;
    std::span<const Tap> taps;
    Placed<double> risk;
    Window part;
};

/// Sums the people in each ring around each cell of the block.
struct RingSumTask : InDoubles {
    static constexpr cuda::Symbol kernel{&risk_fatbin, "ring_sum_task"};

    Placed<const double> people;
    std::span<const Tap> taps;  ///< Sorted by ring.
    Planes rings;
};

/// A pair of a crash disc and the population that is exposed to it.
struct Exposure {
    int first_ring = 0;  ///< The plane of that population's innermost ring.
    Slice covers;        ///< For each ring, the share of a cell that is under the disc.
    double lethality = 0;
    int table = 0;  ///< The index of the table of binomial tails for this lethality.
};

inline constexpr int groups_per_pass = 10;

/// Computes into `tolls`, for the crashes in each cell of the block, the expected deaths and then
/// F(N) for each N of one pass.
struct FatalityTask : InDoubles {
    static constexpr cuda::Symbol kernel{&risk_fatbin, "fatality_task"};

    Planes crashes;  ///< Crashes a year: one plane for each exposure.
    Planes rings;
    Placed<const std::uint8_t> terrain;
    std::span<const Exposure> exposures;
    const ByTerrain* covers = nullptr;
    /// Binomial tails: a row for each table and N, and a column for each number of people.
    GridView<const double> tails;
    int groups = 0;  ///< The number of group sizes N in a table.
    Slice pass;      ///< The group sizes that this pass computes.
    std::array<double, groups_per_pass> deaths{};
    Planes tolls;
};

/// Sums each column of each plane, in a fixed order, into the plane's row of `sums`.
struct ColumnSumTask : InDoubles {
    static constexpr cuda::Symbol kernel{&risk_fatbin, "column_sum_task"};

    Planes planes;
    GridView<double> sums;
};

}  // namespace terracast::kernels
