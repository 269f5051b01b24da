// Turns the sparse results of flows into rasters and polygons.
#pragma once

#include "engine/tools/flow/momentum/scenario.hpp"

namespace terracast::momentum {

/// Writes rasters piece by piece, so that their size costs no memory. They are nodata where the DEM
/// is.
class Rasters {
public:
    /// With `crop`, the rasters cover only the cells that are not 0 in `reached`.
    Rasters(Run& run, Scenario& scenario, const SparseGrid<float>& reached);

    const Georeference& grid() const { return grid_; }

    /// `sink` may be null. `shown` converts each value, 0 too.
    void add(io::RasterSink* sink, int band, const SparseGrid<float>& values,
             float (*shown)(float) = nullptr);

    /// The values that were added must still exist.
    void write(Progress& progress) const;

private:
    struct Band {
        io::RasterSink* sink;
        int number;
        const SparseGrid<float>* values;
        float (*shown)(float);
    };

    Bed* bed_;
    Window results_;
    Georeference grid_;
    std::vector<Band> bands_;
};

/// Returns the outline of the cells that are not 0, or no shape.
io::Shape outline_of(const SparseGrid<std::uint8_t>& marks, const Georeference& grid,
                     Progress& progress);

SparseGrid<std::uint8_t> cells_above(const SparseGrid<float>& values, double threshold);

/// Returns polygons of the footprint between each two `levels` of intensity, below the first, and
/// above the last. For snow the intensity is the pressure, and otherwise the greater of the
/// thickness and its product with the speed.
Features zones_of(const Outcome& outcome, const std::vector<double>& levels, Scenario& scenario,
                  Progress& progress);

}  // namespace terracast::momentum
