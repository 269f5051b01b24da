// The horizons of single points, as a table and as charts with the Sun's paths.
#pragma once

#include "engine/tools/terrain/options.hpp"
#include "engine/tools/terrain/tiled_dem.hpp"

namespace terracast {

class HorizonProfiles {
public:
    /// RAM for each row of the table, including its copies.
    static constexpr std::size_t bytes_per_row = 250;

    /// `terrain` and `points` must outlive this object.
    HorizonProfiles(const TiledDem& terrain, const io::PlacedPoints& points, int directions);

    /// Computes the horizons of one tile's points, as a partial result for take(). Each direction
    /// of each point is one unit of progress.
    PartialResult compute(const TilePoints& some, Device device, Progress& progress) const;
    void merge(const PartialResult& partial);

    io::Statistics statistics() const { return io::Statistics::of(angles_.view()); }
    Table table() const;
    Plot plot(const Warn& warn) const;

private:
    double azimuth_of(int direction) const { return 360.0 * direction / angles_.cols(); }
    Chart chart_of(int index) const;

    const TiledDem* terrain_;
    const io::PlacedPoints* points_;
    Grid<float> angles_;  ///< Horizon angles in degrees, with a row for each point.
    Grid<float> metres_;
};

}  // namespace terracast
