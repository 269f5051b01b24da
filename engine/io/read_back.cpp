#include "engine/io/read_back.hpp"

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
bool has_every_block(GDALDataset& geotiff, const std::string& path) {
    VSIStatBufL file;
    if (VSIStatL(path.c_str(), &file) != 0) return false;
    GDALRasterBand& band = *geotiff.GetRasterBand(1);
    Cell block_size;
    band.GetBlockSize(&block_size.col, &block_size.row);

    GIntBig total = 0;
    for (int row = 0; row < divide_up(band.GetYSize(), block_size.row); ++row) {
        for (int col = 0; col < divide_up(band.GetXSize(), block_size.col); ++col) {
            const auto number = [&](const char* name) {
                const std::string key = fmt::format("BLOCK_{}_{}_{}", name, col, row);
                const char* const text = band.GetMetadataItem(key.c_str(), "TIFF");
                return text != nullptr ? CPLAtoGIntBig(text) : 0;
            };
            const GIntBig size = number("SIZE");
            if (size == 0 || number("OFFSET") + size > file.st_size) return false;
            total += size;
        }
    }
    return total < file.st_size;
}

int checksum(GDALDataset& dataset) {
    return GDALChecksumImage(dataset.GetRasterBand(1), 0, 0, dataset.GetRasterXSize(),
                             dataset.GetRasterYSize());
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

}  // namespace

void check_written(GDALDataset& source, const std::string& path, const std::string& destination,
                   std::string_view format, const std::vector<std::string>& creation_options,
                   const Warn& warn) {
    const GdalScope gdal;
    const GDALDatasetUniquePtr written(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER));
    if (format == "GTiff" && std::ranges::all_of(creation_options, loses_nothing)) {
        if (written && has_every_block(*written, path)) return;
        throw std::runtime_error(
            fmt::format("Writing '{}' failed: not all of it reached the disk, which may be full.",
                        destination));
    }

    // Formats differ in what they can hold, and some drop the rest without a word.
    if (!written || written->GetRasterCount() == 0 || checksum(*written) != checksum(source) ||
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
