// The population of each period on a calculation's grid, held whole in RAM or read tile by tile.
#pragma once

#include "engine/tools/risk/calculation.hpp"

namespace terracast::risk {

class PopulationGrids {
public:
    /// A population grid for each period, covering `cells` in the job's cell coordinates.
    struct People {
        Window cells;
        std::vector<Grid<double>> periods;
    };

    /// Totals the population of all tiles, and throws if nobody is on the grid. Construct it after
    /// RiskCalculation::plan(). The calculation must outlive this object.
    PopulationGrids(const RiskCalculation& calculation, Run& run);

    double total_by_day() const { return totals_.front(); }

    /// Returns the people whom a crash in the tile can reach. Call from one thread at a time.
    std::shared_ptr<const People> around(const Tile& tile, Progress& progress) const;

private:
    void check_totals(const Warn& warn) const;
    std::shared_ptr<const People> read(Window cells, Progress& progress) const;

    const RiskCalculation* calculation_;
    std::vector<double> totals_;
    std::shared_ptr<const People> whole_;
};

}  // namespace terracast::risk
