// The population of each period on a study's grid, held whole in RAM or read tile by tile.
#pragma once

#include "engine/tools/risk/study.hpp"

namespace terracast::risk {

class Census {
public:
    /// A population grid for each period, covering `cells` in the job's cell coordinates.
    struct People {
        Window cells;
        std::vector<Grid<double>> periods;
    };

    /// Totals the population of all tiles, and throws if nobody is on the grid. Construct it after
    /// Study::plan(). The study must outlive the census.
    Census(const Study& study, Run& run);

    double total_by_day() const { return totals_.front(); }

    /// Returns the people whom a crash in the tile can reach. Call from one thread at a time.
    std::shared_ptr<const People> around(const Tile& tile, Progress& progress) const;

private:
    std::shared_ptr<const People> read(Window cells, Progress& progress) const;

    const Study* study_;
    std::vector<double> totals_;
    std::shared_ptr<const People> whole_;
};

}  // namespace terracast::risk
