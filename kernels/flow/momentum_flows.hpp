// Runs of a flow with momentum on one terrain, in the quantities that users see.
#pragma once

#include <cmath>

#include "kernels/flow/momentum.hpp"
#include "kernels/flow/walls.hpp"
#include "kernels/stencil/stencil.hpp"

namespace terracast::kernels {

/// The terrain on a window. Only the first three grids must be given.
struct BedCells {
    Grid<float> bed;  ///< Nodata beyond an edge
    Grid<float> width;
    Grid<float> height;
    Grid<float> mu;  ///< This and `drag` are nodata where a run's own value holds.
    Grid<float> drag;
    Grid<float> erodible;  ///< Vertical
    Grid<float> inflow_share;
    Grid<float> holds_edge;
    Grid<float> outfall;
    Grid<float> raised;  ///< The part of `bed` that is a barrier
};

struct BedSlope {
    float x = 0;
    float y = 0;

    /// Takes a cell that is not on the rim of the grids, and leaves out the barriers. Beside a wall
    /// in the DEM, it is little steeper than the ground on its other side.
    static BedSlope at(const BedCells& cells, Cell cell);

    float cosine() const { return 1 / std::sqrt(1 + x * x + y * y); }
};

struct MomentumSetting {
    Window cells;
    std::function<BedCells(Window)> read_bed;  ///< The window may reach beyond `cells`.
    bool is_steep = true;  ///< False gives the ordinary shallow-water equations.
    std::span<const Discharge> hydrograph;
    Device device;
    std::size_t most_bytes = std::numeric_limits<std::size_t>::max();
    stencil::Partition partition;
    std::vector<Cell> probes;
    std::span<const WallSegment> barriers;
};

class MomentumFlows {
public:
    /// Starts a run for each model, from its vertical `depths`. Those must hold the tiles of any
    /// inflow too, if only as zeros.
    MomentumFlows(const MomentumSetting& setting, std::vector<Momentum> models,
                  std::span<const SparseGrid<float>> depths);

    stencil::Stencil<float>& stencil() { return stencil_; }
    const stencil::Stencil<float>& stencil() const { return stencil_; }

    /// Converts vertical depths to their volume in m3, and to thicknesses.
    double volume_of(const SparseGrid<float>& depths);
    SparseGrid<float> thickness_of(SparseGrid<float> depths);

    /// The first run's thickness at a time within its last step.
    SparseGrid<float> thickness_at(double time, Progress& progress);

    /// Converts the stepped planes at a cell, as a probe gives them, to the thickness and the
    /// speed.
    std::pair<double, double> thickness_and_speed(Cell cell, std::span<const double> sample);

private:
    Mirror<const Discharge> hydrograph_;
    stencil::Stencil<float> stencil_;
};

}  // namespace terracast::kernels
