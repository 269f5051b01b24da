// What individual_risk and societal_risk share: their inputs, their kernels' job, and the results
// that both can give.
#pragma once

#include <memory>

#include "engine/execution/executors/tile_executor.hpp"
#include "engine/io/report/backdrop.hpp"
#include "engine/tools/risk/split.hpp"
#include "engine/tools/risk/terrain.hpp"
#include "engine/tools/risk/zones/zone_study.hpp"

namespace terracast::risk {

/// The kernels' job for one tile of the grid.
struct Tile {
    Window cells;  ///< The tile's window in the calculation's grid.
    Grid<std::uint8_t> terrain;
    kernels::RiskJob job;

    /// Returns the units of progress that the tile takes, summed over all parts of the split.
    std::int64_t steps(const Split& split) const;
};

class RiskCalculation {
public:
    /// Reads the input tables and layers. The run and the options must outlive the calculation.
    RiskCalculation(Run& run, const RiskOptions& options);

    const Scenario& scenario() const { return *scenario_; }
    const Georeference& grid() const { return scenario_->airport.grid(); }
    const RiskOptions& options() const { return *options_; }
    const ZoneStudy& study() const { return *study_; }
    const Zoning& zoning() const { return study_->zoning(); }
    const io::Backdrop* backdrop() const { return backdrop_ ? &*backdrop_ : nullptr; }
    const kernels::RiskJob& job() const { return job_; }

    /// The names of the location models, for a column of results.
    std::string model_names() const;

    /// A tool's own memory and time requirements, for plan().
    struct Needs {
        int grids = 0;          ///< The number of grids of doubles for each tile.
        std::size_t bytes = 0;  ///< Memory needed besides those grids.
        std::int64_t bands = 1;
        bool returns_bands = false;
        /// Compute time as a multiple of individual risk's, for choosing the device under `auto`.
        double cost = 1;
        double reading_seconds = 0;  ///< See Workload.
    };

    /// Makes the executor from the calculation's and the tool's needs, then reads the terrain.
    void plan(const Split& split, const Needs& needs);
    TileExecutor& executor() const { return *executor_; }

    bool wants_zones() const {
        return options_->contours || options_->report || options_->counts || options_->address_risk;
    }

    /// Returns the tile for `cells`. Like the run's tiles, they are in the job's cell coordinates.
    std::shared_ptr<const Tile> tile_of(Window cells) const;

    /// Packs the kernels' output for the whole traffic as a partial result. `risk` may be empty.
    PartialResult partial_result_of(const Tile& tile, std::span<const double> shares,
                                    GridView<const double> risk) const;
    /// Merges one tile's partial result into the calculation's totals.
    void merge(const PartialResult& partial);

    /// Checks the totals and traces the zones, if wanted. Call it in Run::finish().
    void conclude(Progress& progress);

    double highest_risk() const { return highest_.anywhere; }
    const std::vector<double>& shares() const { return shares_; }

    /// Adds the shared results and figures to a tool's own. `write_results`
    /// adds the tool's own part of the report.
    Results with_shared_results(Results own, const std::function<void(Page&)>& write_results);

    static std::vector<Figure> with_shared_figures(std::vector<Figure> own);

private:
    struct Highest {
        double anywhere = 0;
        double near_edge = 0;
    };

    void check_shares() const;
    Table densities_table() const;

    Run* run_;
    const RiskOptions* options_;
    std::unique_ptr<const Scenario> scenario_;
    std::unique_ptr<ZoneStudy> study_;
    std::optional<io::Backdrop> backdrop_;
    std::optional<TerrainReader> terrain_reader_;
    Grid<std::uint8_t> terrain_;
    kernels::RiskJob job_;
    std::unique_ptr<TileExecutor> executor_;
    std::vector<double> shares_;
    Highest highest_;
    Grid<double> risk_;  ///< Individual risk on the whole grid, kept for tracing the zones.
};

}  // namespace terracast::risk
