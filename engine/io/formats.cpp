#include "engine/io/formats.hpp"

#include <set>

#include "engine/io/files/paths.hpp"
#include "engine/io/gdal.hpp"
#include "engine/io/raster/read/mosaic_sources.hpp"

namespace terracast::io {

namespace {

/// Rasters of one kind need the same driver and file system. Each VRT may hold any kinds.
std::string kind_of(const std::string& raster) {
    if (extension_of(raster) == "vrt") return resolved(raster);
    const std::size_t file_system = raster.starts_with("/vsi") ? raster.find('/', 1) : 0;
    return raster.substr(0, file_system) + extension_of(raster.substr(0, raster.find('?')));
}

void try_to_open(const std::string& raster, std::set<std::string>& kinds,
                 std::vector<std::string>& unreadable) {
    const GDALDatasetUniquePtr dataset = open_dataset(raster, GDAL_OF_RASTER);
    // A Zarr store whose codec is missing opens, with no band.
    if (!dataset || dataset->GetRasterCount() == 0) return unreadable.push_back(raster);
    for (const MosaicSource& source : sources_of(*dataset).all) {
        if (kinds.insert(kind_of(source.name)).second) try_to_open(source.name, kinds, unreadable);
    }
}

}  // namespace

bool is_recognised(const std::string& source) {
    const GdalScope gdal;
    check_netcdf_path(source);  // Some drivers can tell only by opening it.
    return GDALIdentifyDriver(source.c_str(), nullptr) != nullptr;
}

std::vector<std::string> unreadable_parts(const std::string& raster) {
    const GdalScope gdal;
    forget_cached_files();
    std::set<std::string> kinds;
    std::vector<std::string> unreadable;
    try_to_open(raster, kinds, unreadable);
    return unreadable;
}

}  // namespace terracast::io
