// The thickness of a mass on the DEM's cells. Its volume is kept, whatever its own grid.
#pragma once

#include "engine/io/input_grid.hpp"
#include "engine/tools/flow/options.hpp"
#include "kernels/core/sparse_grid.hpp"

namespace terracast::slide {

class Release {
public:
    /// Opens `source`, which messages call `key`. A `depth` replaces its own values.
    Release(const RasterInput& source, std::string key, std::optional<double> depth,
            double depth_scale, const io::InputGrid& inputs);

    /// Opens the source of a flow, and warns if its unit is in doubt.
    static Release of(const MassOptions& options, const io::InputGrid& inputs);

    /// Depths in metres on the DEM's cells.
    struct Depths {
        SparseGrid<double> cells;
        double whole = 0;  ///< Their sum, with any part that lies off the DEM
    };

    Depths read(Progress& progress) const;

    /// A polygon by itself, with its row in the layer.
    struct Part {
        int row = 0;
        double depth = 0;
        io::Shape shape;
        std::string name;  ///< From a field name or id, if there is one
    };

    bool has_polygons() const { return !raster_; }
    std::vector<Part> parts() const;
    Depths read(const Part& part) const;

    /// Refuses depths of which nothing lies on the DEM, and warns if some do not. `placed` is the
    /// sum of those that do.
    void check_placed(double placed, double whole) const;

    /// Warns of a source that may have a marker for its voids.
    void check_cover(const SparseGrid<double>& depths, std::int64_t ground_cells) const;

private:
    Depths read_raster(const io::ValueReader& raster, Progress& progress) const;
    void add(const io::Shape& shape, double depth, Depths& depths) const;

    /// Converts a source value to a depth in metres. Its InputError messages are worded to
    /// follow that value.
    double depth_for(double value) const;

    std::string key_;
    std::optional<double> depth_;
    double depth_scale_;
    Georeference dem_;
    Warn warn_;
    std::optional<io::ValueReader> raster_;
    io::InputTable polygons_;
    double metres_per_unit_ = 1;
    bool declares_unit_ = false;
};

}  // namespace terracast::slide
