#include "engine/io/read_back.hpp"

#include <cpl_vsi_virtual.h>
#include <gdal_alg.h>

#include <algorithm>
#include <cmath>
#include <regex>

namespace terracast::io {

namespace {

/// Of the usual GeoTIFF options. With others, every cell is compared.
bool loses_nothing(const std::string& option) {
    static const std::regex harmless(
        "COMPRESS=(NONE|DEFLATE|LZW|ZSTD|LZMA|PACKBITS)|"
        "(TILED|BLOCK[XY]SIZE|BIGTIFF|NUM_THREADS|PREDICTOR|ZLEVEL|ZSTD_LEVEL)=.*",
        std::regex::icase);
    return std::regex_match(option, harmless);
}

/// When GDAL compresses on several threads, it does not report a write that a full disk refused.
/// `total` counts the bytes of the blocks so far.
bool has_every_block(GDALRasterBand& band, GIntBig file_size, GIntBig& total) {
    Cell block_size;
    band.GetBlockSize(&block_size.col, &block_size.row);

    for (int row = 0; row < divide_up(band.GetYSize(), block_size.row); ++row) {
        for (int col = 0; col < divide_up(band.GetXSize(), block_size.col); ++col) {
            const auto number = [&](const char* name) {
                const std::string key = fmt::format("BLOCK_{}_{}_{}", name, col, row);
                const char* const text = band.GetMetadataItem(key.c_str(), "TIFF");
                return text != nullptr ? CPLAtoGIntBig(text) : 0;
            };
            const GIntBig size = number("SIZE");
            if (size == 0 || number("OFFSET") + size > file_size) return false;
            total += size;
        }
    }
    return total < file_size;
}

std::vector<int> checksums(GDALDataset& dataset) {
    std::vector<int> sums;
    for (GDALRasterBand* const band : dataset.GetBands()) {
        sums.push_back(GDALChecksumImage(band, 0, 0, band->GetXSize(), band->GetYSize()));
        band->DropCache();
    }
    return sums;
}

bool lies_in_same_place(GDALDataset& a, GDALDataset& b) {
    const std::optional<GeoTransform> from = transform_of(a);
    const std::optional<GeoTransform> to = transform_of(b);
    if (!from || !to) return false;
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
    const GDALDatasetUniquePtr geotiff(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER));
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
                   const Warn& warn) {
    if (is_plain_geotiff(format, creation_options)) {
        check_every_block(path, destination);
        return;
    }
    const GdalScope gdal;
    if (format == "XYZ" && !ends_with_a_whole_line(path)) throw cut_short(destination);
    const GDALDatasetUniquePtr written(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER));

    // Formats differ in what they can hold, and some drop the rest without a word.
    if (!written || checksums(*written) != checksums(source) ||
        !lies_in_same_place(source, *written) || gdal.failed()) {
        throw InputError(
            "The format or `creation_options` of '{}' would change the result's values or place{}. "
            "Use a GeoTIFF (.tif) with lossless compression.",
            destination, !written || gdal.failed() ? ", or else the disk is full" : "");
    }
    int has_nodata = 0;
    written->GetRasterBand(1)->GetNoDataValue(&has_nodata);
    if (has_nodata == 0) {
        warn(fmt::format("The format of '{}' does not record that {} is nodata.", destination,
                         source.GetRasterBand(1)->GetNoDataValue()));
    }
}

}  // namespace terracast::io
