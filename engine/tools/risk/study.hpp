// What individual_risk and societal_risk share: their inputs, their kernels' job, and the results
// that both can give.
#pragma once

#include <memory>

#include "engine/execution/run.hpp"
#include "engine/tools/risk/split.hpp"
#include "engine/tools/risk/terrain.hpp"
#include "engine/tools/risk/zones.hpp"

namespace terracast::risk {

/// For a result that a made-up model had a part in.
Caveat illustrative_caveat();

/// The kernels' job for one tile of the grid.
struct Tile {
    Window cells;  ///< Of the study's grid.
    Grid<std::uint8_t> terrain;
    kernels::RiskJob job;

    /// Of progress, for every part of the traffic.
    std::int64_t steps(const Split& split) const;
};

class Study {
public:
    /// Reads the tables and layers. The run and the options must outlive it.
    Study(Run& run, const RiskOptions& options);

    const Scenario& scenario() const { return *scenario_; }
    const Georeference& grid() const { return scenario_->airport.grid(); }
    const Zoning& zoning() const { return *zoning_; }
    const kernels::RiskJob& job() const { return job_; }

    /// The names of the location models, for a column of results.
    std::string model_names() const;

    struct Needs {
        int grids = 0;          ///< Of doubles.
        std::size_t bytes = 0;  ///< Besides those.
        std::int64_t bands = 1;
        bool returns_bands = false;
        double cost = 1;             ///< For `auto`, as a multiple of individual risk's.
        double reading_seconds = 0;  ///< See Workload.
    };

    /// Then reads the terrain.
    void plan(const Split& split, const Needs& needs);

    bool wants_zones() const { return options_->contours || options_->report; }

    /// From those of the job's cells, as the run's parts are.
    std::shared_ptr<const Tile> tile_of(Window cells) const;

    /// On what the kernels found in a tile for the whole traffic. The risk may be no grid.
    Packet partial_result_of(const Tile& tile, std::span<const double> shares,
                             GridView<const double> risk) const;
    void take(Packet& partial);

    /// After the last note. It draws the zones.
    void conclude();

    double highest_risk() const { return highest_.anywhere; }
    const std::vector<double>& shares() const { return shares_; }
    const std::vector<Zone>& zones() const { return zones_; }

    /// Adds the shared results and figures to a tool's own. `write_results` adds its own part of
    /// the report.
    Summary finish(std::vector<Result> results, std::map<std::string, double> figures,
                   const std::function<void(Page&)>& write_results);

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
    std::unique_ptr<const Zoning> zoning_;
    std::optional<TerrainReader> terrain_reader_;
    Grid<std::uint8_t> terrain_;
    kernels::RiskJob job_;
    std::vector<double> shares_;
    Highest highest_;
    Grid<double> risk_;  ///< All of it, for the zones.
    std::vector<Zone> zones_;
};

}  // namespace terracast::risk
