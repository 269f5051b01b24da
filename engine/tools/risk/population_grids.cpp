#include "engine/tools/risk/population_grids.hpp"

#include <algorithm>

#include "kernels/core/cutting.hpp"

namespace terracast::risk {

PopulationGrids::PopulationGrids(const RiskCalculation& calculation, Run& run)
    : calculation_(&calculation), totals_(calculation.zoning().population().periods.size()) {
    const Tiling tiles = calculation.executor().tiles_in_ram();
    const auto add_up = [&](Progress& progress) {
        for (int index = 0; index < tiles.size(); ++index) {
            const std::shared_ptr<const People> people = read(tiles[index], progress);
            for (auto total = totals_.begin(); const Grid<double>& period : people->periods) {
                *total++ += io::Statistics::of(period.view()).sum;
            }
            if (tiles.size() == 1) whole_ = people;
        }
        check_totals(run.warn());
    };
    // A single tile is kept for the work. Several are read again, each when it is computed.
    if (tiles.size() == 1) {
        run.read(add_up);
    } else {
        run.check_inputs(add_up);
    }
}

void PopulationGrids::check_totals(const Warn& warn) const {
    if (std::ranges::max(totals_) == 0) {
        throw InputError("`population` has nobody within {}. Check its CRS.",
                         calculation_->grid().describe());
    }
    for (std::size_t period = 0; period < totals_.size(); ++period) {
        if (totals_[period] > 0) continue;
        warn(fmt::format("Nobody is on the grid by {}. Check that population's CRS.",
                         period_names.at(period)));
    }
}

std::shared_ptr<const PopulationGrids::People> PopulationGrids::read(Window cells,
                                                                     Progress& progress) const {
    const Georeference grid = calculation_->grid().part(calculation_->job().cells.local(cells));
    return std::make_shared<People>(
        cells, values_of(calculation_->zoning().population().periods,
                         [&](const auto& period) { return period->on(grid, progress); }));
}

std::shared_ptr<const PopulationGrids::People> PopulationGrids::around(const Tile& tile,
                                                                       Progress& progress) const {
    const Window cells = overlap(tile.job.crash_cells(), calculation_->job().cells);
    if (!whole_) return read(cells, progress);
    if (cells == whole_->cells) return whole_;
    return std::make_shared<People>(cells,
                                    values_of(whole_->periods, [&](const Grid<double>& period) {
                                        return cut_out(period.view(), whole_->cells, cells);
                                    }));
}

}  // namespace terracast::risk
