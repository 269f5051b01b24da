// A second, wider DEM that shades the first. It keeps its own grid and CRS: each ray is cast again
// in it, from the same place on the Earth.
#pragma once

#include "engine/io/input_grid.hpp"
#include "engine/tools/terrain/ray_geometry.hpp"

namespace terracast {

class FarTerrain {
public:
    /// Reads the header. `near` has the first DEM. It and `options` must outlive this object.
    FarTerrain(const io::InputGrid& near, const RayOptions& options);

    /// Chooses what to read for rays from `cells` of the first DEM, and returns the bytes that it
    /// takes. If it reflects light, that takes `grids` float grids over its surroundings.
    std::size_t plan(Window cells, int grids);

    /// Refuses far terrain that does not cover the planned cells. Reads its heights, without those
    /// that the first DEM has within its window `near_ground`.
    void read(Window near_ground, Progress& progress);

    /// Lets the rays of one of the first DEM's tiles go on in the far terrain.
    void extend(DemTile& tile, const Globe& near_globe) const;

    const Georeference& grid() const { return grid_; }
    const DemTile& tile() const { return tile_; }

private:
    /// Returns the fractional column and row, from the first cell's centre, of a cell of the first
    /// DEM.
    Coordinates place_of(Cell near_cell) const;

    float excess_over_near(Progress& progress);
    std::vector<float> near_heights(std::span<const Cell> cells) const;
    Grid<float> lowest_of_near(Window cells, Progress& progress) const;
    void give_way_to_near(GridView<float> heights, Window near_ground, Progress& progress) const;

    const io::InputGrid* near_;
    io::HeightReader reader_;
    Georeference grid_;
    std::optional<Transformation> from_near_;  ///< None if their coordinates are the same.
    RayGeometry geometry_;
    DemTile tile_;
    bool covers_near_ = true;
};

}  // namespace terracast
