// The value of seeing each cell: its area or its weight, within the area of interest.
#pragma once

#include "engine/geodesy/cell_areas.hpp"
#include "engine/io/raster/align/counts.hpp"
#include "engine/io/raster/align/mask.hpp"
#include "engine/tools/visibility/screened_dem.hpp"

namespace terracast::visibility {

class CoverageWeights {
public:
    /// Opens `area` and `weights`, both optional, and reads their headers.
    CoverageWeights(const RasterInput& area, const RasterInput& weights, const ScreenedDem& terrain,
                    Run& run);

    bool is_weighted() const { return weights_ != nullptr; }

    /// Reads the area of interest, and returns its bounding window within `extent`, in DEM cells.
    Window narrow(Window extent, Progress& progress);

    /// Returns the value of each cell of `part`; the DEM must have been read. Throws InputError
    /// if no cell has a value above 0.
    Grid<double> read(Window part, const CellAreas& areas, Progress& progress) const;

    /// Whether a cell of the DEM lies in the area, and has a height.
    bool counts(Cell cell) const;

private:
    const ScreenedDem* terrain_;
    std::optional<io::MaskReader> area_;
    std::unique_ptr<io::Counts> weights_;
    Window extent_;
    Grid<float> marks_;
};

}  // namespace terracast::visibility
