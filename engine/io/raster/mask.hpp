// Which cells of a DEM to compute: from a raster, or from polygons.
#pragma once

#include <optional>

#include "engine/io/raster/height_reader.hpp"
#include "engine/io/table/read_table.hpp"

namespace terracast::io {

class MaskReader {
public:
    /// A path that is no raster is taken for a layer of polygons.
    MaskReader(const RasterInput& input, const std::string& parameter, const HeightReader& dem,
               const TableContext& context);

    std::vector<std::string> files() const;

    /// Whether its polygons reach over a cell beyond that grid.
    bool reaches_beyond(const Georeference& grid) const;

    /// 1 on the cells that are mostly marked, or whose centres lie in a polygon, and 0 elsewhere.
    /// Marking none is an InputError.
    Grid<float> read(const Georeference& onto, Progress& progress);

    /// For a part of that grid, which may have none.
    Grid<float> read(const Georeference& onto, Window part, Progress& progress);
    InputError marks_nothing_in(const Georeference& grid) const;

private:
    std::string parameter_;
    std::optional<HeightReader> raster_;
    InputTable polygons_;
};

}  // namespace terracast::io
