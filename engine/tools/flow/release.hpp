// The thickness of the sliding mass on the DEM's cells. Its volume is kept, whatever its own grid.
#pragma once

#include "engine/io/input_grid.hpp"
#include "engine/tools/flow/options.hpp"

namespace terracast::slide {

class Release {
public:
    /// Opens `source`. The options must outlive this object.
    Release(const SlideOptions& options, const io::InputGrid& inputs);

    bool declares_unit() const { return declares_unit_; }

    /// Returns the mass's thickness in metres on the DEM's grid. It is 0 where `surface` is nodata.
    Grid<double> read(GridView<const double> surface, Progress& progress) const;

private:
    /// add_raster() and add_polygons() add to `thickness`. They return the whole source's sum of
    /// thickness in DEM cells, including any part off the DEM.
    double add_raster(const io::ValueReader& raster, GridView<double> thickness,
                      Progress& progress) const;
    double add_polygons(GridView<double> thickness, Progress& progress) const;

    /// Converts a source value to a depth in metres. Its InputError messages are worded to
    /// follow that value.
    double depth_for(double value) const;

    const SlideOptions* options_;
    Georeference dem_;
    Warn warn_;
    std::optional<io::ValueReader> raster_;
    io::InputTable polygons_;
    double metres_per_unit_ = 1;
    bool declares_unit_ = false;
};

}  // namespace terracast::slide
