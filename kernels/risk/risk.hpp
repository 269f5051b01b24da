// Third-party risk on a grid: the NLR model (Erkamp 2013), in double precision.
//
// With cell size c, for crashes j of lethality L that happen n times a year:
//
//   q_j(k) = n_j c^2 density_j(k)                                  crashes a year in cell k
//   IR(i)  = sum over j, k of L_j q_j(k) overlap(disc_j at k, i) / c^2
//   m_j(k) = sum over i of people(i) overlap(disc_j at k, i) / c^2
//   F(N)   = sum over j, k of q_j(k) P[Binomial(m_j(k), L_j) >= N]
//
// k runs over the grid and a halo around it, so that a cell's risk does not depend on the extent.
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

/// The consequences of a crash: a circular crash area, and the probability of death within it.
struct Disc {
    ByTerrain area{};  ///< m2, by the terrain of the cell that is hit.
    double lethality = 0;

    friend auto operator<=>(const Disc&, const Disc&) = default;
};

/// The yearly rate of crashes that share a density, a disc and a population.
struct Crashes {
    int density = 0;  ///< `density`, `disc` and `population` are indices into the job's lists.
    int disc = 0;
    int population = 0;
    double per_year = 0;
};

struct RiskJob {
    double cell_size = 25;
    Window cells;  ///< The cells to compute. Cell (0, 0) lies south-east of the point (0, 0).
    std::span<const Density> densities;
    std::span<const Disc> discs;
    /// Terrain classes, counted from 0, on crash_cells(). May be empty.
    GridView<const std::uint8_t> terrain;

    /// The approximate limit on one call's device memory, besides its inputs and results.
    std::optional<std::size_t> working_bytes;

    std::size_t working_bytes_on(Device device) const;
    double largest_area() const;

    /// The cells from which a disc can reach `cells`: those cells plus a halo.
    Window crash_cells() const;

    /// The units of progress that one call takes.
    std::int64_t steps(std::span<const Crashes> crashes) const;
};

/// Fills `risk` with the yearly individual risk on the job's cells. Returns the share of each
/// density that falls on them, or 0 for a density that no crash uses.
std::vector<double> individual_risk(const RiskJob& job, std::span<const Crashes> crashes,
                                    GridView<double> risk, Device device, Progress& progress);

struct SocietalJob {
    std::span<const GridView<const double>> populations;  ///< People in each cell.
    std::span<const int> deaths;  ///< The group sizes N of F(N), ascending and at least 1.

    /// If given, receives what crashes in each cell add to F(deaths[mapped]), or to the expected
    /// deaths if `mapped` is unset. Crashes in the halo count towards the nearest cell.
    GridView<double> contribution;
    std::optional<int> mapped;

    /// The cells that `populations` cover, if the job is one tile of a larger grid: all of that
    /// grid's cells within crash_cells(). Crashes beyond the tile count only where the grid ends,
    /// so the tiles' results add up.
    std::optional<Window> peopled;
};

struct SocietalRisk {
    double expected_deaths = 0;
    std::vector<double> frequencies;  ///< F(N) for each N, per year.
    std::vector<double> shares;       ///< Each density's share, as from individual_risk().
};

/// Returns the size in bytes of societal_risk()'s table of binomial tails.
std::size_t societal_table_bytes(const RiskJob& job, std::span<const int> deaths);

SocietalRisk societal_risk(const RiskJob& job, std::span<const Crashes> crashes,
                           const SocietalJob& society, Device device, Progress& progress);

}  // namespace terracast::kernels
