// The bands of a filter's input, read tile by tile with a halo.
#pragma once

#include <memory>

#include "engine/io/input_grid.hpp"
#include "engine/io/raster/read/padding.hpp"
#include "engine/tools/filters/scale_map.hpp"

namespace terracast::filters {

/// One tile's cells and their halo, in each band.
struct ImageTile {
    Window window;  ///< It reaches beyond the raster only where that wraps around.
    std::vector<Grid<float>> bands;
    Grid<float> alpha;  ///< Empty unless the result has an alpha band.
};

class TiledImage {
public:
    /// Opens one band of a raster, or all but its alpha band, which masks the others. It needs no
    /// georeferencing.
    TiledImage(RasterInput input, std::optional<int> band, const io::InputContext& context);

    const io::InputGrid& inputs() const { return inputs_; }
    const std::string& name() const { return reader_.name(); }

    /// A label for each band of a result. An alpha band comes last.
    const std::vector<io::BandLabel>& labels() const { return labels_; }

    /// Chooses how results of `type` mark nodata, if the image has any or the filter `makes_holes`.
    /// An image of that type keeps its own way: its alpha band, or its nodata value. A picture with
    /// neither gains an alpha band. Otherwise an integer type gives up one end of its range.
    io::CellFormat choose_format(io::DataType type, bool makes_holes, bool may_have_alpha);

    /// Checks that the image has a size on the ground. Without one, `instead` takes the place of
    /// the parameter `key`. From then on, cells off the globe are nodata.
    void measure_in_metres(std::string_view key, std::string_view instead);

    bool has_palette() const { return reader_.has_palette(); }
    std::vector<io::Rgba> palette() const { return reader_.palette(); }
    io::CellFormat own_format() const { return reader_.format(); }
    bool needs_doubles() const { return needs_doubles_; }
    const std::string& unit() const { return unit_; }
    bool has_alpha() const { return has_alpha_; }

    /// Returns the cells that `tile` needs. Where they end inside the raster, a filter's edge rule
    /// spoils only the halo.
    Window window_around(Window tile, Cell halo, io::Edges edges) const;

    /// Reads a window from window_around(), with the Edges::period. Not thread-safe.
    std::shared_ptr<const ImageTile> read(Window window, int period, Progress& progress);

    /// Reads any window of each band in double precision, with `edges` beyond the raster.
    std::vector<Grid<double>> read_padded(Window window, io::Edges edges, Progress& progress);

private:
    template <class T>
    Grid<T> read_band(int band, Window window, io::Edges edges, Progress& progress);

    std::vector<ValueRange> given_nodata_;
    io::ValueReader reader_;
    io::InputGrid inputs_;
    std::optional<ScaleMap> globe_;  ///< Set if some cells lie off it.
    std::vector<int> bands_;
    std::optional<int> alpha_band_;
    bool has_alpha_ = false;
    bool needs_doubles_ = false;
    std::vector<io::BandLabel> labels_;
    std::string unit_;  ///< Empty unless all bands have the same.
};

}  // namespace terracast::filters
