// The people of each period on a study's grid: held whole, or read tile by tile.
#pragma once

#include "engine/tools/risk/study.hpp"

namespace terracast::risk {

class Census {
public:
    /// A grid for each period, on `cells` of the job.
    struct People {
        Window cells;
        std::vector<Grid<double>> periods;
    };

    /// Looks through all, after the plan, and refuses a grid with nobody on it. The study must
    /// outlive it.
    Census(const Study& study, Run& run);

    double total_by_day() const { return totals_.front(); }

    /// Those whom a crash in the tile can reach. For one thread at a time.
    std::shared_ptr<const People> around(const Tile& tile, Progress& progress) const;

private:
    std::shared_ptr<const People> read(Window cells, Progress& progress) const;

    const Study* study_;
    std::vector<double> totals_;
    std::shared_ptr<const People> whole_;
};

}  // namespace terracast::risk
