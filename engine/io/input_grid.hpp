// The one way in which tools open their inputs: on a grid, to which all of them are aligned.
#pragma once

#include "engine/geodesy/seam.hpp"
#include "engine/io/raster/align/mask.hpp"
#include "engine/io/raster/read/height_reader.hpp"
#include "engine/io/raster/read/value_reader.hpp"
#include "engine/io/vector/features.hpp"

namespace terracast::io {

/// Opening an input reads its header, checks its CRS against the grid's, and notes its files in the
/// context. `parameter` is its name in messages.
class InputGrid {
public:
    /// Opens a DEM, and takes its grid.
    InputGrid(const RasterInput& dem, InputContext context);

    /// Takes a grid that the tool lays out, or that of a raster that is no DEM.
    InputGrid(Georeference grid, InputContext context)
        : context_(std::move(context)), grid_(std::move(grid)) {}

    const Georeference& grid() const { return grid_; }
    const InputContext& context() const { return context_; }

    /// The DEM of the first constructor, until close().
    HeightReader& dem() const { return *dem_; }
    void close() { dem_.reset(); }

    /// The columns in 360 degrees if the DEM goes around the globe, and otherwise 0. Windows may
    /// then extend past its sides.
    int period() const { return period_; }

    /// Returns the part of a window that is on the grid.
    Window existing(Window cells) const { return within_grid(cells, grid_.window(), period_); }

    /// Returns the cells that `extent` touches, or all if there is none.
    Window window_of(const std::optional<Extent>& extent, const Warn& warn) const;

    // The next three need a DEM. Their rasters are interpolated; see read_aligned().

    /// Opens further heights, which have the DEM's unit unless they declare one.
    HeightReader open_heights(const RasterInput& input, RasterKeys keys) const;

    /// Opens values that vary smoothly and are no heights, such as an albedo.
    HeightReader open_continuous(const RasterInput& input, const std::string& parameter) const;

    MaskReader open_mask(const RasterInput& input, const std::string& parameter) const;

    /// Opens counts or classes, which ValueReader::read_onto() aligns without interpolating.
    ValueReader open_values(const RasterInput& input, std::string_view parameter) const;

    /// Reads a layer or a table, with its shapes in the grid's CRS.
    InputTable read_features(const std::string& source, std::string_view parameter,
                             Keep keep = Keep::all) const;

private:
    template <class Reader>
    Reader noted(Reader reader) const {
        context_.note_files(reader.files());
        return reader;
    }

    InputContext context_;
    std::shared_ptr<HeightReader> dem_;
    Georeference grid_;
    int period_ = 0;
};

}  // namespace terracast::io
