// What it is worth to see each cell: its area or its weight, within the area of interest.
#pragma once

#include "engine/geodesy/cell_areas.hpp"
#include "engine/io/raster/counts.hpp"
#include "engine/io/raster/mask.hpp"
#include "engine/tools/visibility/scenery.hpp"

namespace terracast::visibility {

class CoverageWeights {
public:
    /// Reads the headers of both, which are optional.
    CoverageWeights(const RasterInput& area, const RasterInput& weights, const Scenery& scenery,
                    Run& run);

    const std::vector<std::string>& files() const { return files_; }
    bool is_weighted() const { return weights_ != nullptr; }

    /// Reads the area, and gives the part of that window of the DEM that encloses it.
    Window narrow(Window extent, Progress& progress);

    /// Over that part, once the scenery is read. No worth at all is an InputError.
    Grid<double> read(Window part, const CellAreas& areas, Progress& progress) const;

    /// Whether a cell of the DEM lies in the area, and has a height.
    bool counts(Cell cell) const;

private:
    const Scenery* scenery_;
    std::optional<io::MaskReader> area_;
    std::unique_ptr<io::Counts> weights_;
    std::vector<std::string> files_;
    Window extent_;
    Grid<float> marks_;
};

}  // namespace terracast::visibility
