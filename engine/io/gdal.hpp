// What the rest of engine/io needs from GDAL. No header outside this folder includes it.
#pragma once

#include <gdal_priv.h>

#include <exception>
#include <string>

#include "engine/geodesy/georeference.hpp"
#include "engine/io/raster/raster.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::io {

/// While it lives, this thread's GDAL errors are kept here, and neither printed nor sent to QGIS.
/// Every use of GDAL stands inside one.
class GdalScope {
public:
    GdalScope();

    /// Some drivers report a fault, then return zeros and success.
    bool failed() const { return !first_error_.empty(); }
    std::string error() const {
        if (failed()) return first_error_;
        return first_warning_.empty() ? "GDAL gave no reason" : first_warning_;
    }
    bool unsupported() const { return first_number_ == CPLE_NotSupported; }
    const std::string& warning() const { return first_warning_; }

private:
    static void keep(CPLErr level, CPLErrorNum number, const char* message);

    std::string first_error_;
    CPLErrorNum first_number_ = CPLE_None;
    std::string first_warning_;
    CPLErrorHandlerPusher handler_;
    std::optional<CPLConfigOptionSetter> one_thread_;  ///< GDAL's threads do not survive a fork.
};

/// False if a host such as QGIS had set GDAL up, whose cache and settings are then not ours to
/// change.
bool gdal_is_ours();

/// Carries progress through GDAL's C callback, and a cancel back out.
struct ProgressRelay {
    Progress& progress;
    std::int64_t cells = 0;
    std::int64_t counted = 0;
    std::exception_ptr stopped_by;

    static int report(double share, const char* message, void* self);

    void rethrow() const {
        if (stopped_by) std::rethrow_exception(stopped_by);
    }
};

GDALDriver& driver_named(const char* name);

template <class T>
inline constexpr GDALDataType data_type =
    sizeof(T) == 1 ? GDT_Byte : (sizeof(T) == sizeof(float) ? GDT_Float32 : GDT_Float64);

GDALDataType data_type_of(const Raster& raster);

/// A dataset on the raster's own cells, which must outlive it.
GDALDatasetUniquePtr dataset_on(const Raster& raster);

std::optional<GeoTransform> transform_of(GDALDataset& dataset);

/// Empty for none.
std::string wkt_of(const OGRSpatialReference* crs);

/// With x before y, whatever the CRS's own order.
OGRSpatialReference spatial_reference_of(const std::string& wkt);

/// Gives a dataset the raster's CRS, nodata and unit, and that transform.
void describe_like(GDALDataset& dataset, const Raster& raster, const GeoTransform& transform);

struct ByteRange {
    std::int64_t offset = 0;
    std::int64_t size = 0;  ///< 0 for a block that is not in the file.
};

/// Where a GeoTIFF's block lies in its file.
ByteRange place_of_block(GDALRasterBand& band, Cell block);

/// Reads a window of a band into the cells that start at `first`, `stride` cells a row.
template <class T>
CPLErr read_window(GDALRasterBand& band, Window window, T* first, int stride) {
    return band.RasterIO(GF_Read, window.col, window.row, window.cols, window.rows, first,
                         window.cols, window.rows, data_type<T>, sizeof(T),
                         static_cast<GSpacing>(sizeof(T)) * stride);
}

}  // namespace terracast::io
