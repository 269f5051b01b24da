// Third-party risk on a grid: the NLR model (Erkamp 2013), in double precision.
//
// With cell size c, for crashes j of lethality L that happen n times a year:
//
//   q_j(k) = n_j c^2 density_j(k)                                  crashes a year in cell k
//   IR(i)  = sum over j, k of L_j q_j(k) overlap(disc_j at k, i) / c^2
//   m_j(k) = sum over i of people(i) overlap(disc_j at k, i) / c^2
//   F(N)   = sum over j, k of q_j(k) P[Binomial(m_j(k), L_j) >= N]
//
// k runs over the grid and a rim around it, so that a cell's risk does not depend on the extent.
// Wherever IR exceeds 1e-15, both back ends are within 1e-9 of tests/reference/risk.cpp.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "kernels/core/device.hpp"
#include "kernels/core/grid.hpp"
#include "kernels/core/progress.hpp"
#include "kernels/risk/location.hpp"

namespace terracast::kernels {

inline constexpr int terrain_classes = 4;
using ByTerrain = std::array<double, terrain_classes>;

/// What a crash does on the ground.
struct Disc {
    ByTerrain area{};  ///< m2, by the terrain of the cell that is hit.
    double lethality = 0;

    friend auto operator<=>(const Disc&, const Disc&) = default;
};

struct Crashes {
    int density = 0;  ///< Indices into the job's lists.
    int disc = 0;
    int population = 0;
    double per_year = 0;
};

struct RiskJob {
    double cell_size = 25;
    Window cells;  ///< Cell (0, 0) lies south-east of the place (0, 0).
    std::span<const Density> densities;
    std::span<const Disc> discs;
    GridView<const std::uint8_t> terrain;  ///< Classes from 0, on crash_cells(). Or none.

    /// About the most that a call takes on the device, beside its inputs and results.
    std::optional<std::size_t> working_bytes;

    std::size_t working_bytes_on(Device device) const;
    double largest_area() const;

    /// Those from which a disc reaches `cells`.
    Window crash_cells() const;

    /// The units of progress that one call takes.
    std::int64_t steps(std::span<const Crashes> crashes) const;
};

/// Fills `risk`, on the job's cells. Gives the share of each density that falls on them, or 0 for
/// one that no crash has.
std::vector<double> individual_risk(const RiskJob& job, std::span<const Crashes> crashes,
                                    GridView<double> risk, Device device, Progress& progress);

struct SocietalJob {
    std::span<const GridView<const double>> populations;  ///< People in each cell.
    std::span<const int> deaths;                          ///< Each N, from 1 upward.

    /// If given, takes what crashes in each cell add to F(deaths[mapped]), or else to the expected
    /// deaths. Crashes in the rim count to the nearest cell.
    GridView<double> contribution;
    std::optional<int> mapped;

    /// The cells of the populations, if the job's are a tile of a larger grid: all of that grid
    /// among crash_cells(). Crashes beyond the tile count only where the grid ends, so the tiles'
    /// results add up.
    std::optional<Window> peopled;
};

struct SocietalRisk {
    double expected_deaths = 0;
    std::vector<double> frequencies;  ///< F(N)
    std::vector<double> shares;       ///< As individual_risk() gives them.
};

/// Of its table of binomial tails.
std::size_t societal_table_bytes(const RiskJob& job, std::span<const int> deaths);

SocietalRisk societal_risk(const RiskJob& job, std::span<const Crashes> crashes,
                           const SocietalJob& society, Device device, Progress& progress);

}  // namespace terracast::kernels
