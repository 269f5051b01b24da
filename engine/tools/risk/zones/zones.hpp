// The areas within risk contours, and what lies in them.
#pragma once

#include "engine/io/table/table.hpp"
#include "engine/tools/risk/zones/population.hpp"

namespace terracast::risk {

/// All the ground where the risk is above a level, so it includes the zones of higher levels.
struct Zone {
    double level = 0;
    double margin = 0;  ///< Percent more traffic.
    io::Shape shape;    ///< Empty if the risk is nowhere that high.
    double km2 = 0;
    bool is_cut_off = false;  ///< Whether the grid's edge or nodata cuts the zone off.
    double buildings = 0;
    std::vector<double> people;  ///< People inside, for each of the population's periods.

    std::string label() const;
};

/// Returns a level as text, such as "1e-6".
std::string label_of(double level);

class Zoning {
public:
    /// Reads the population and the buildings. The options must outlive this object.
    Zoning(const ZoneOptions& options, const io::InputGrid& inputs);

    const Population& population() const { return population_; }
    bool has_buildings() const { return buildings_ != nullptr; }

    const Georeference& grid() const { return grid_; }

    /// Returns the area of polygons in the grid's CRS, and what lies in them, as a zone of no
    /// level.
    Zone measured(io::Shape polygons, Progress& progress) const;
    Zone zone_at(double level, GridView<const double> risk, Progress& progress) const;

    /// Traces a zone for each level, starting with the lowest, whose zone is the widest.
    std::vector<Zone> zones_of(GridView<const double> risk, Progress& progress) const;

    /// Returns the non-empty zones as polygon features. The `model` field is left out if
    /// `location_model` is empty.
    Features polygons_of(std::vector<Zone> zones, const std::string& location_model) const;

    /// Returns the highest risk in `tile` that is within 200 m of the grid's edge or beside nodata.
    double highest_near_edge(GridView<const double> risk, Window tile) const;

    /// Warns if `highest`, from highest_near_edge(), is 1e-6 or more.
    void check_edge(double highest) const;

private:
    double km2_of(const io::Shape& shape) const;
    void check_counts(const std::vector<Zone>& zones) const;

    const ZoneOptions* options_;
    Georeference grid_;
    Window inland_;  ///< The cells that are not near the edge.
    Warn warn_;
    Population population_;
    std::unique_ptr<io::Counts> buildings_;
};

}  // namespace terracast::risk
