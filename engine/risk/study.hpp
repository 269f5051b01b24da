// What individual_risk and societal_risk share: their inputs, their kernels' job, and the results
// that both can give.
#pragma once

#include <memory>

#include "engine/catalogue/run.hpp"
#include "engine/risk/split.hpp"
#include "engine/risk/terrain.hpp"
#include "engine/risk/zones.hpp"

namespace terracast::risk {

/// For a result that a made-up model had a part in.
Caveat illustrative_caveat();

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
    };

    /// Then reads the terrain.
    void plan(const Split& split, const Needs& needs);

    /// Of progress, for every part.
    std::int64_t steps(const Split& split) const;

    bool wants_zones() const { return options_->contours || options_->report; }

    /// Both take what the kernels found for the whole traffic.
    void take_shares(std::vector<double> shares);
    void take_risk(GridView<const double> risk, Progress& progress);

    const std::vector<double>& shares() const { return shares_; }
    const std::vector<Zone>& zones() const { return zones_; }

    /// Adds the shared results and figures to a tool's own. `write_results` adds its own part of
    /// the report.
    Summary finish(std::vector<Result> results, std::map<std::string, double> figures,
                   const std::function<void(Page&)>& write_results);

    static std::vector<Figure> with_shared_figures(std::vector<Figure> own);

private:
    Table densities_table() const;

    Run* run_;
    const RiskOptions* options_;
    std::unique_ptr<const Scenario> scenario_;
    std::unique_ptr<const Zoning> zoning_;
    std::optional<TerrainReader> terrain_reader_;
    Grid<std::uint8_t> terrain_;
    kernels::RiskJob job_;
    std::vector<double> shares_;
    std::vector<Zone> zones_;
};

}  // namespace terracast::risk
