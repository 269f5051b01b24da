#include "engine/io/open_raster.hpp"

#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "engine/io/paths.hpp"

namespace terracast::io {

namespace {

void check_band(GDALDataset& dataset, int band, const std::string& name) {
    const int bands = dataset.GetRasterCount();
    const char* const part =
        CSLFetchNameValue(dataset.GetMetadata("SUBDATASETS"), "SUBDATASET_1_NAME");
    if (bands == 0 && part != nullptr) {
        throw InputError("{} holds several rasters. Name one, such as {}", name, part);
    }
    if (band > bands) throw InputError("`band` is {}, but {} has {}.", band, name, bands);
    if (GDALDataTypeIsComplex(dataset.GetRasterBand(band)->GetRasterDataType()) != 0) {
        throw InputError("{} holds complex numbers, and must hold real ones.", name);
    }
}

/// The least size of a file in a format whose driver fills a missing end with zeros, or else 0.
vsi_l_offset least_file_size(GDALRasterBand& band) {
    GDALDataset& dataset = *band.GetDataset();
    const vsi_l_offset values = static_cast<vsi_l_offset>(band.GetXSize()) * band.GetYSize() *
                                dataset.GetRasterCount() *
                                GDALGetDataTypeSizeBytes(band.GetRasterDataType());
    const std::string_view format = dataset.GetDriverName();
    if (format == "ENVI" && dataset.GetMetadataItem("file_compression", "ENVI") == nullptr) {
        GDALDataset::RawBinaryLayout layout;
        return dataset.GetRawBinaryLayout(layout) ? layout.nImageOffset + values : 0;
    }
    if (format != "netCDF") return 0;
    // The classic kind, which is never compressed.
    const GDALOpenInfo file(CPLStringList(dataset.GetFileList())[0], GA_ReadOnly);
    return file.nHeaderBytes > 3 && std::memcmp(file.pabyHeader, "CDF", 3) == 0 ? values : 0;
}

/// The tiles of a tile index, which GDAL does not count among its files.
void add_indexed_tiles(std::string index, std::vector<std::string>& files) {
    if (index.starts_with("GTI:")) index.erase(0, 4);
    const GDALDatasetUniquePtr tiles(GDALDataset::Open(index.c_str(), GDAL_OF_VECTOR));
    if (!tiles || tiles->GetLayerCount() == 0) return;
    const std::string folder = CPLGetDirnameSafe(index.c_str());
    for (const auto& tile : *tiles->GetLayer(0)) {
        for (const auto& field : *tile) {
            if (field.GetType() != OFTString) continue;
            files.emplace_back(field.GetAsString());
            files.push_back(CPLProjectRelativeFilenameSafe(folder.c_str(), field.GetAsString()));
        }
    }
}

}  // namespace

std::string name_of(const RasterInput& input, std::string_view parameter) {
    return input.raster ? fmt::format("The raster given as `{}`", parameter)
                        : fmt::format("'{}'", input.path);
}

InputError unreadable(const std::string& name, const std::string& reason) {
    return InputError("{} cannot be read, and may be cut off or damaged: {}", name, reason);
}

GDALDatasetUniquePtr open_raster(const RasterInput& input, const std::string& name) {
    const GdalScope gdal;
    // Uncompressed GeoTIFFs then go straight to our grid, not through GDAL's block cache.
    const CPLConfigOptionSetter direct("GTIFF_DIRECT_IO", "YES", true);
    GDALDatasetUniquePtr dataset(
        input.raster
            ? dataset_on(*input.raster).release()
            : GDALDataset::Open(input.path.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR));
    if (!dataset) {
        if (!exists(input.path)) throw InputError("{} cannot be opened: {}", name, gdal.error());
        throw InputError("{} is no raster, or is cut off or damaged: {}", name, gdal.error());
    }
    check_band(*dataset, input.band, name);
    return dataset;
}

void check_whole(GDALRasterBand& band, const std::string& name, Progress& progress) {
    const GdalScope gdal;
    GDALDataset& dataset = *band.GetDataset();
    // A mosaic's other tiles are other files.
    const std::string_view format = dataset.GetDriverName();
    if (format == "VRT" || format == "GTI") return;

    // In a grid of text that is cut off, GDAL's search for a missing row takes exponential time
    // unless the rows are read in order.
    const bool is_text = format == "AAIGrid" || format == "GRASSASCIIGrid" || format == "ISG";
    for (int row = is_text ? 0 : band.GetYSize() - 1; row < band.GetYSize(); ++row) {
        float last = 0;
        if (read_window(band, Window::of({band.GetXSize() - 1, row}), &last, 1) != CE_None ||
            gdal.failed()) {
            throw unreadable(name, gdal.error());
        }
        band.DropCache();
        progress.poll();
    }

    const vsi_l_offset needed = least_file_size(band);
    VSIStatBufL file;
    if (needed > 0 && VSIStatL(CPLStringList(dataset.GetFileList())[0], &file) == 0 &&
        std::cmp_less(file.st_size, needed)) {
        throw unreadable(name, fmt::format("it has {} bytes and needs {}.", file.st_size, needed));
    }
}

std::vector<std::string> files_of(GDALDataset& dataset) {
    const GdalScope gdal;
    std::vector<std::string> files = CPLStringList(dataset.GetFileList());
    if (std::string_view(dataset.GetDriverName()) == "GTI") {
        add_indexed_tiles(dataset.GetDescription(), files);
    }
    // A mosaic lists its sources, but not theirs.
    for (std::size_t i = 1; i < files.size(); ++i) {
        if (extension_of(files[i]) != "vrt") continue;
        const GDALDatasetUniquePtr inner(GDALDataset::Open(files[i].c_str(), GDAL_OF_RASTER));
        for (const char* file : CPLStringList(inner ? inner->GetFileList() : nullptr)) {
            if (std::ranges::count(files, file) == 0) files.emplace_back(file);
        }
    }
    return files;
}

std::vector<ValueRange> nodata_of(GDALRasterBand& band, const RasterInput& input) {
    std::vector<ValueRange> ranges = input.nodata;
    int has_tag = 0;
    const double tag = band.GetNoDataValue(&has_tag);
    if (has_tag != 0 && input.use_nodata_tag && !std::isnan(tag)) ranges.push_back({tag, tag});
    return ranges;
}

void check_crs(const Georeference& grid, const std::string& name, const Warn& warn) {
    if (const Crs& crs = grid.crs) {
        if (crs.is_on_globe() && !crs.is_geographic() && grid.looks_like_degrees()) {
            warn(
                fmt::format("The coordinates of {} look like degrees, but its CRS is projected: "
                            "{}. If they are degrees, assign the right one with `crs`.",
                            name, grid.describe()));
        }
        return;
    }
    if (grid.looks_like_degrees()) {
        throw InputError(
            "{} has no CRS, and its coordinates look like degrees: {}. Assign one with `crs`, such "
            "as EPSG:4326, or 'local' if they are metres.",
            name, grid.describe());
    }
    warn(fmt::format(
        "{} has no CRS, so its coordinates are taken as metres and its y axis as north. Assign one "
        "with `crs` if they are not.",
        name));
}

Georeference georeference_of(GDALDataset& dataset, const RasterInput& input,
                             const std::string& name) {
    const GdalScope gdal;
    const std::optional<GeoTransform> transform = transform_of(dataset);
    if (!transform || !std::isnormal(transform->determinant()) ||
        !std::isfinite(transform->x + transform->y)) {
        throw InputError(
            "{} has no valid position and cell size. Georeference it, or if it has control points, "
            "warp it to a grid.",
            name);
    }

    const std::string crs = input.crs.empty() ? wkt_of(dataset.GetSpatialRef()) : input.crs;
    return {dataset.GetRasterXSize(), dataset.GetRasterYSize(), *transform, Crs::parse(crs, "crs")};
}

GDALRasterBand* mask_of(GDALRasterBand& band) {
    if ((band.GetMaskFlags() & (GMF_ALL_VALID | GMF_NODATA)) == 0) return band.GetMaskBand();
    for (GDALRasterBand* const other : band.GetDataset()->GetBands()) {
        if (other != &band && other->GetColorInterpretation() == GCI_AlphaBand) return other;
    }
    return nullptr;
}

void check_amount(const std::string& name, Window needed, std::int64_t most) {
    if (needed.size() <= most) return;
    throw InputError(
        "The job needs {} x {} cells of {}, and the limit is {}. Resample it to larger cells.",
        needed.cols, needed.rows, name, most);
}

}  // namespace terracast::io
