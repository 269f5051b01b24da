// What the rest of engine/io needs from GDAL. No header outside this folder includes it.
#pragma once

#include <gdal_priv.h>

#include <exception>
#include <string>

#include "engine/geodesy/georeference.hpp"
#include "engine/io/raster/band.hpp"
#include "kernels/core/progress.hpp"

namespace terracast::io {

/// Captures this thread's GDAL errors for its lifetime, so they are neither printed nor sent to
/// QGIS. Every use of GDAL must be inside one.
class GdalScope {
public:
    GdalScope();

    /// True if GDAL reported an error. Some drivers report one, then return zeros and success.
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

/// True if Terracast initialised GDAL. If a host such as QGIS did, its cache and settings must
/// not be changed.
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

/// Refuses the path of a NetCDF file if part of it could be run as a command: libnetcdf 4.9.3
/// passes it to a shell unquoted (netcdf-c issue 3195).
void check_netcdf_path(const std::string& path);

/// Opens a dataset with GDAL's `flags`, after check_netcdf_path(). Returns null if GDAL cannot.
GDALDatasetUniquePtr open_dataset(const std::string& name, unsigned flags,
                                  CSLConstList options = nullptr);

/// Returns the folder of a dataset of the Zarr driver, whose name may be ZARR:"folder":array.
std::string zarr_store_of(GDALDataset& dataset);

template <class T>
constexpr GDALDataType gdal_type_of() {
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? GDT_Float32 : GDT_Float64;
    if (sizeof(T) == 1) return std::is_signed_v<T> ? GDT_Int8 : GDT_Byte;
    if (sizeof(T) == 2) return std::is_signed_v<T> ? GDT_Int16 : GDT_UInt16;
    return std::is_signed_v<T> ? GDT_Int32 : GDT_UInt32;
}

inline GDALDataType gdal_type_of(const CellFormat& cells) {
    return cells.visit([]<class T>(T) { return gdal_type_of<T>(); });
}

GDALDataType data_type_of(const Raster& raster);

/// Wraps the raster's cells in a GDAL dataset, without a copy. The cells must outlive it.
GDALDatasetUniquePtr dataset_on(const Raster& raster);

/// Returns the keys and values of the metadata of a dataset or a band.
std::vector<std::pair<std::string, std::string>> metadata_of(GDALMajorObject& object);

std::optional<GeoTransform> transform_of(GDALDataset& dataset);

/// Returns the CRS as WKT, or an empty string if `crs` is null.
std::string wkt_of(const OGRSpatialReference* crs);

/// Makes a spatial reference with x before y, whatever the CRS's own axis order.
OGRSpatialReference spatial_reference_of(const std::string& wkt);

/// Gives a dataset the raster's CRS, nodata and unit and, if it is georeferenced, `transform`.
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
                         window.cols, window.rows, gdal_type_of<T>(), sizeof(T),
                         static_cast<GSpacing>(sizeof(T)) * stride);
}

}  // namespace terracast::io
