// The bands of a filter's input, read tile by tile with a halo.
#pragma once

#include <memory>

#include "engine/io/input_grid.hpp"
#include "kernels/filters/filter.hpp"

namespace terracast::filters {

/// One tile's cells and their halo, in each band.
struct ImageTile {
    Window window;  ///< It reaches beyond the raster only where that wraps around.
    std::vector<Grid<float>> bands;
};

class TiledImage {
public:
    /// Opens one band of a raster, or all that hold data. It needs no georeferencing.
    TiledImage(RasterInput input, std::optional<int> band, const io::InputContext& context);

    const io::InputGrid& inputs() const { return inputs_; }
    const std::string& name() const { return reader_.name(); }
    const std::vector<io::BandLabel>& labels() const { return labels_; }
    const std::string& unit() const { return unit_; }  ///< Empty unless all bands have the same.
    bool may_have_nodata() const { return may_have_nodata_; }

    /// Returns the cells that `tile` needs. Where they end inside the raster, a filter's edge rule
    /// spoils only the halo.
    Window window_around(Window tile, Cell halo, Edge edge) const;

    /// Reads a window from window_around(). Not thread-safe.
    std::shared_ptr<const ImageTile> read(Window window, Progress& progress);

private:
    void read_band(Window window, GridView<float> cells, Progress& progress);

    io::ValueReader reader_;
    io::InputGrid inputs_;
    std::vector<int> bands_;
    std::vector<io::BandLabel> labels_;
    std::string unit_;
    bool may_have_nodata_ = false;
};

}  // namespace terracast::filters
