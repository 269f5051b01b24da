#include "engine/io/files/read_back.hpp"

#include <cpl_vsi_virtual.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <regex>

namespace terracast::io {

namespace {

/// True for the usual lossless GeoTIFF options. With any other option, every cell is compared.
bool loses_nothing(const std::string& option) {
    static const std::regex harmless(
        "COMPRESS=(NONE|DEFLATE|LZW|ZSTD|LZMA|PACKBITS)|"
        "(TILED|BLOCK[XY]SIZE|BIGTIFF|NUM_THREADS|PREDICTOR|ZLEVEL|ZSTD_LEVEL)=.*",
        std::regex::icase);
    return std::regex_match(option, harmless);
}

/// True if every block of `band` is in the file: GDAL does not report a full disk when it
/// compresses on several threads. `total` accumulates the blocks' bytes.
bool has_every_block(GDALRasterBand& band, GIntBig file_size, GIntBig& total) {
    Cell block_size;
    band.GetBlockSize(&block_size.col, &block_size.row);

    for (int row = 0; row < divide_up(band.GetYSize(), block_size.row); ++row) {
        for (int col = 0; col < divide_up(band.GetXSize(), block_size.col); ++col) {
            const auto [offset, size] = place_of_block(band, {col, row});
            if (size == 0 || offset + size > file_size) return false;
            total += size;
        }
    }
    return total < file_size;
}

/// Reads a window of a band, with NaN for nodata. Returns false on failure.
bool read_cells(GDALRasterBand& band, Window window, std::optional<double> nodata_value,
                std::vector<double>& values) {
    values.resize(window.size());
    if (read_window(band, window, values.data(), window.cols) != CE_None) return false;
    if (nodata_value) std::ranges::replace(values, *nodata_value, std::nan(""));
    if (window.end_col() == band.GetXSize()) band.DropCache();
    return true;
}

std::optional<double> nodata_value_of(GDALRasterBand& band) {
    int has_one = 0;
    const double value = band.GetNoDataValue(&has_one);
    return has_one != 0 ? std::optional(value) : std::nullopt;
}

/// Compares two values to single precision, in which GDAL reads text grids.
bool is_same_value(double a, double b) {
    using Single = std::numeric_limits<float>;
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           std::abs(a - b) <= Single::epsilon() * std::abs(a) + Single::min();
}

bool has_same_cells(GDALDataset& source, GDALDataset& written, Progress& progress) {
    if (source.GetRasterCount() != written.GetRasterCount() ||
        source.GetRasterXSize() != written.GetRasterXSize() ||
        source.GetRasterYSize() != written.GetRasterYSize()) {
        return false;
    }
    std::vector<double> ours;
    std::vector<double> theirs;
    for (GDALRasterBand* const band : source.GetBands()) {
        GDALRasterBand& copy = *written.GetRasterBand(band->GetBand());
        const std::optional<double> nodata_value = nodata_value_of(*band);
        const std::optional<double> their_void = nodata_value_of(copy);
        // Whole blocks, which a format such as Zarr would decompress again for every row.
        const Tiling windows{{0, 0, band->GetXSize(), band->GetYSize()}, 1024, 256};
        for (int index = 0; index < windows.size(); ++index) {
            if (!read_cells(*band, windows[index], nodata_value, ours) ||
                !read_cells(copy, windows[index], their_void ? their_void : nodata_value, theirs) ||
                !std::ranges::equal(ours, theirs, is_same_value)) {
                return false;
            }
            progress.poll();
        }
    }
    return true;
}

/// True if the written CRS leaves the raster's corners within half a cell of their place. Formats
/// spell one CRS in many ways, so the definitions may differ.
bool has_same_crs(GDALDataset& source, const Crs& own, const Crs& written) {
    if (own.same_plane_as(written)) return true;
    const Transformation moved(own, written);
    const GeoTransform grid = transform_of(source).value_or(GeoTransform{});
    const auto stays = [&](int col, int row) {
        const std::optional<Coordinates> there = moved(grid.to_map(col, row));
        return !there ||
               std::hypot(grid.to_grid(*there).x - col, grid.to_grid(*there).y - row) < 0.5;
    };
    return stays(0, 0) && stays(source.GetRasterXSize(), source.GetRasterYSize());
}

bool lies_in_same_place(GDALDataset& a, GDALDataset& b) {
    const std::optional<GeoTransform> from = transform_of(a);
    const std::optional<GeoTransform> to = transform_of(b);
    if (!from || !to) return !from;
    const auto stays = [from = *from, to = *to](int col, int row) {
        const Coordinates at = to.to_grid(from.to_map(col, row));
        return std::hypot(at.x - col, at.y - row) < 0.01;
    };
    return stays(0, 0) && stays(a.GetRasterXSize(), 0) && stays(0, a.GetRasterYSize());
}

bool ends_with_a_whole_line(const std::string& path) {
    const VSIVirtualHandleUniquePtr file(VSIFOpenL(path.c_str(), "rb"));
    char last = 0;
    return file && file->Seek(0, SEEK_END) == 0 && file->Seek(file->Tell() - 1, SEEK_SET) == 0 &&
           file->Read(&last, 1, 1) == 1 && last == '\n';
}

std::runtime_error cut_short(const std::string& destination) {
    return std::runtime_error(fmt::format(
        "Writing '{}' failed: not all of it reached the disk, which may be full.", destination));
}

}  // namespace

bool is_plain_geotiff(std::string_view format, const std::vector<std::string>& creation_options) {
    return format == "GTiff" && std::ranges::all_of(creation_options, loses_nothing);
}

void check_every_block(const std::string& path, const std::string& destination) {
    const GdalScope gdal;
    const GDALDatasetUniquePtr geotiff = open_dataset(path, GDAL_OF_RASTER);
    VSIStatBufL file;
    bool whole = geotiff && VSIStatL(path.c_str(), &file) == 0;
    GIntBig total = 0;
    for (int band = 1; whole && band <= geotiff->GetRasterCount(); ++band) {
        whole = has_every_block(*geotiff->GetRasterBand(band), file.st_size, total);
    }
    if (!whole) throw cut_short(destination);
}

void check_written(GDALDataset& source, const std::string& path, const std::string& destination,
                   std::string_view format, const std::vector<std::string>& creation_options,
                   Progress& progress, const Warn& warn) {
    if (is_plain_geotiff(format, creation_options)) {
        check_every_block(path, destination);
        return;
    }
    const GdalScope gdal;
    if (format == "XYZ" && !ends_with_a_whole_line(path)) throw cut_short(destination);
    // GDAL would move longitudes beyond 180 degrees by a whole turn.
    const CPLConfigOptionSetter as_stored("GDAL_NETCDF_CENTERLONG_180", "NO", false);
    const GDALDatasetUniquePtr written = open_dataset(path, GDAL_OF_RASTER);

    // Formats differ in what they can hold, and some silently drop the rest.
    if (!written || !has_same_cells(source, *written, progress) ||
        !lies_in_same_place(source, *written) || gdal.failed()) {
        throw InputError(
            "The format or `creation_options` of '{}' would change the result's values or place{}. "
            "Use a GeoTIFF (.tif) with lossless compression.",
            destination, !written || gdal.failed() ? ", or else the disk is full" : "");
    }
    const Crs own = Crs::parse(wkt_of(source.GetSpatialRef()), "crs");
    const Crs recorded = Crs::parse(wkt_of(written->GetSpatialRef()), "crs");
    if (own.is_on_globe() && !recorded.is_on_globe()) {
        warn(fmt::format("The format of '{}' does not record its CRS, which is {}.", destination,
                         own.name()));
    } else if (own.is_on_globe() && !has_same_crs(source, own, recorded)) {
        throw InputError(
            "The format of '{}' would change the result's CRS from {} to {}. Use a GeoTIFF (.tif).",
            destination, own.name(), recorded.name());
    }
    if (nodata_value_of(*source.GetRasterBand(1)) && !nodata_value_of(*written->GetRasterBand(1))) {
        warn(fmt::format("The format of '{}' does not record that {} is nodata.", destination,
                         source.GetRasterBand(1)->GetNoDataValue()));
    }
}

}  // namespace terracast::io
