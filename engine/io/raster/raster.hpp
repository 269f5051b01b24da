// Rasters as tools take and give them: by name, or in memory.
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

/// In memory. Copies share the cells.
struct Raster {
    std::variant<GridView<const float>, GridView<const std::uint8_t>, GridView<const double>> cells;
    std::shared_ptr<const void> owner;  ///< Keeps the cells alive, unless the caller does.
    GeoTransform transform;
    std::string crs;
    std::optional<double> nodata;  ///< Besides NaN.
    std::string unit;
    /// The descriptions of a result's bands, each of which lies below the one before in `cells`.
    /// An input has one band.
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
    std::string path;              ///< Anything that GDAL opens, in UTF-8;
    std::optional<Raster> raster;  ///< or this.
    int band = 1;
    std::string crs;  ///< Replaces the raster's own.
    std::optional<HeightUnit> z_unit;
    std::vector<ValueRange> nodata;  ///< Besides the raster's own,
    bool use_nodata_tag = true;      ///< which QGIS lets users switch off.

    explicit operator bool() const { return raster || !path.empty(); }
};

using RasterOutput = Destination;

}  // namespace terracast
