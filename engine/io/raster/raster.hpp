// Rasters as tools' inputs and outputs: by path, or in memory.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/geodesy/coordinates.hpp"
#include "engine/geodesy/height_unit.hpp"
#include "engine/io/files/destination.hpp"
#include "kernels/core/grid.hpp"

namespace terracast {

/// A raster in memory. Copies share the cells.
struct Raster {
    std::variant<GridView<const float>, GridView<const std::uint8_t>, GridView<const double>> cells;
    std::shared_ptr<const void> owner;  ///< Keeps the cells alive, unless the caller does.
    GeoTransform transform;
    std::string crs;
    std::optional<double> nodata;  ///< A nodata value in addition to NaN.
    std::string unit;
    /// The descriptions of a result's bands, which are stacked vertically in `cells`. An input
    /// has one band.
    std::vector<std::string> bands;

    Window window() const {
        return std::visit([](auto grid) { return grid.window(); }, cells);
    }
};

/// Stored values from `low` to `high`, before any scale and offset.
struct ValueRange {
    double low = 0;
    double high = 0;
};

struct RasterInput {
    std::string path;              ///< Anything that GDAL opens, in UTF-8.
    std::optional<Raster> raster;  ///< A raster in memory, instead of `path`.
    int band = 1;
    std::string crs;  ///< Overrides the raster's own CRS.
    std::optional<HeightUnit> z_unit;
    std::vector<ValueRange> nodata;  ///< Nodata values in addition to the raster's own.
    bool use_nodata_tag = true;      ///< Use the raster's own nodata; QGIS can switch it off.

    explicit operator bool() const { return raster || !path.empty(); }
};

using RasterOutput = Destination;

}  // namespace terracast
