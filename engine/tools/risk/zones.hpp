// The areas within risk contours, and what lies in them.
#pragma once

#include "engine/io/table/table.hpp"
#include "engine/tools/risk/population.hpp"

namespace terracast::risk {

/// All the ground where the risk is above a level, so it includes the zones of higher levels.
struct Zone {
    double level = 0;
    double margin = 0;  ///< Percent more traffic.
    io::Shape shape;    ///< None, if the risk is nowhere that high.
    double km2 = 0;
    bool is_cut_off = false;  ///< By the grid's edge, or by nodata.
    double buildings = 0;
    std::vector<double> people;  ///< For each of the population's periods.

    /// Such as "1e-6".
    std::string label() const;
};

class Zoning {
public:
    /// The options must outlive it.
    Zoning(const ZoneOptions& options, Georeference grid, const io::TableContext& context);

    const Population& population() const { return population_; }
    bool has_buildings() const { return buildings_ != nullptr; }
    std::vector<std::string> files() const;

    /// From the lowest level, which is the widest.
    std::vector<Zone> zones_of(GridView<const double> risk, Progress& progress) const;

    /// Those that have a shape. `location_model` is left out if it is empty.
    Features polygons_of(std::vector<Zone> zones, const std::string& location_model) const;

    /// Within 200 m of the grid's edge or beside nodata, among a tile of the grid.
    double highest_near_edge(GridView<const double> risk, Window tile) const;

    /// Warns where that is within the 1e-6 contour.
    void check_edge(double highest) const;

private:
    double km2_of(const io::Shape& shape) const;

    const ZoneOptions* options_;
    Georeference grid_;
    Window inland_;  ///< The cells that are not near the edge.
    Warn warn_;
    Population population_;
    std::unique_ptr<io::Counts> buildings_;
    std::vector<std::string> building_files_;
};

}  // namespace terracast::risk
