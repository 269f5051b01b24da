// What the back ends are handed. All their grids and lists are on the device.
//
// A block of crash cells has a stack of planes. Each density is worked out once and added, with a
// weight, to some of them. For individual risk a plane is a ring, and for societal risk a disc.
#pragma once

#include "kernels/core/fill.hpp"
#include "kernels/risk/pieces.hpp"
#include "kernels/risk/rings.hpp"
#include "kernels/risk/risk.hpp"

namespace terracast::kernels {

struct Planes {
    double* data = nullptr;
    Window block;

    /// Its cells count from the block's corner.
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

/// Part of a list.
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

/// One bit for each piece of a stretch.
using PieceSet = std::uint32_t;
inline constexpr int pieces_per_stretch = 32;

/// Pieces in a row, and a circle outside which none of them counts.
struct Stretch {
    Slice pieces;
    Place centre;
    double radius = 0;
};

struct Deposit {
    int plane = 0;
    ByTerrain weight{};
};

struct Source {
    Law law;
    Slice stretches;
    Slice pivots;
    Slice deposits;
};

/// Shares add up as integers in these units, so that the order of the threads does not matter.
using Share = unsigned long long;
inline constexpr double share_unit = 0x1p-48;

constexpr Share to_share(double sum_of_densities, double cell_size) {
    return static_cast<Share>(sum_of_densities * cell_size * cell_size / share_unit);
}

/// Adds densities to the planes.
struct DepositTask {
    std::span<const Source> sources;
    const Stretch* stretches = nullptr;
    const Piece* pieces = nullptr;
    const Cell* pivots = nullptr;
    const Deposit* deposits = nullptr;

    double cell_size = 0;
    Planes planes;
    Placed<const std::uint8_t> terrain;
    Window counted;           ///< The cells whose probability goes into
    Share* shares = nullptr;  ///< each source's share.
};

void deposit_on_cpu(const DepositTask& task, Progress& progress);
void deposit_on_cuda(const DepositTask& task, Progress& progress);

/// Adds to each cell of `part` the risk that the rings around it hold.
struct SpreadTask : InDoubles {
    Planes rings;
    std::span<const Tap> taps;
    Placed<double> risk;
    Window part;
};

/// Sums the people in each ring around each cell of the block.
struct CensusTask : InDoubles {
    Placed<const double> people;
    std::span<const Tap> taps;  ///< Ring by ring.
    Planes rings;
};

/// A disc over one population.
struct Exposure {
    int first_ring = 0;  ///< The plane of that population's innermost ring.
    Slice covers;        ///< For each ring, the share of a cell that is under the disc.
    double lethality = 0;
    int table = 0;  ///< Of tails.
};

inline constexpr int groups_per_pass = 10;

/// For crashes in each cell of the block: the expected deaths, then F(N) for some N.
struct TollTask : InDoubles {
    Planes crashes;  ///< One for each exposure.
    Planes rings;
    Placed<const std::uint8_t> terrain;
    std::span<const Exposure> exposures;
    const ByTerrain* covers = nullptr;
    /// A row for each table and N, by the number of people.
    GridView<const double> tails;
    int groups = 0;  ///< In a table.
    Slice pass;      ///< The groups to do now.
    std::array<double, groups_per_pass> deaths{};
    Planes tolls;
};

/// Sums each column of each plane, in a fixed order, into the plane's row of `sums`.
struct ColumnSumTask : InDoubles {
    Planes planes;
    GridView<double> sums;
};

}  // namespace terracast::kernels
