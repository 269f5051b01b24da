#include "engine/io/files/source_files.hpp"

#include <cpl_minixml.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <set>
#include <utility>

#include "engine/io/files/paths.hpp"
#include "engine/io/raster/read/mosaic_sources.hpp"

namespace terracast::io {

namespace {

constexpr std::string_view pam_suffix = ".aux.xml";

class FileCollector {
public:
    void add_dataset(GDALDataset& dataset) {
        const std::string_view format = dataset.GetDriverName();
        std::vector<std::string> sources;
        if (format == "Zarr") add_file(zarr_store_of(dataset));
        for (const std::string file : CPLStringList(dataset.GetFileList())) {
            add_file(file);
            // Edits stay in the -wal file for as long as the database is open.
            if (format == "GPKG") add_file(file + "-wal");
            if (format != "OGR_VRT") continue;
            sources.push_back(file);
            add_file(layer_source(file, any_layer));
        }
        for (const MosaicSource& source : sources_of(dataset).all) sources.push_back(source.name);
        for (const std::string& source : sources) add_source(source);
    }

    std::vector<std::string> files;

private:
    void add_file(const std::string& file) {
        if (listed_.insert(file).second) files.push_back(file);
    }

    void add_source(const std::string& name) {
        if (!opened_.insert(resolved(name)).second) return;
        add_file(name);
        // A TIFF has no sources, and a mosaic may have thousands of them.
        const bool is_tiff = extension_of(name) == "tif" || extension_of(name) == "tiff";
        if (!is_local(name)) return;
        check_netcdf_path(name);
        if (is_tiff && exists(name)) return add_file(name + std::string(pam_suffix));
        const GDALDatasetUniquePtr source = open_dataset(name, GDAL_OF_RASTER | GDAL_OF_VECTOR);
        if (source) add_dataset(*source);
    }

    std::set<std::string> listed_;
    std::set<std::string> opened_;
};

/// Returns, as text, every property of a raster that an .aux.xml file can override.
std::string description_of(const std::string& name) {
    const GDALDatasetUniquePtr dataset = open_dataset(name, GDAL_OF_RASTER);
    if (!dataset) return {};
    std::string text =
        fmt::format("{} {}", transform_of(*dataset).value_or(GeoTransform{}).to_gdal(),
                    wkt_of(dataset->GetSpatialRef()));
    for (GDALRasterBand* const band : dataset->GetBands()) {
        text += fmt::format(" {} {} {} {} {}", band->GetMaskFlags(), band->GetNoDataValue(),
                            band->GetScale(), band->GetOffset(), band->GetUnitType());
    }
    if (dataset->GetRasterCount() > 0) return text;
    const CPLStringList parts(static_cast<CSLConstList>(dataset->GetMetadata("SUBDATASETS")));
    for (int part = 1; const char* each = parts[fmt::format("SUBDATASET_{}_NAME", part).c_str()];
         ++part) {
        text += description_of(each);
    }
    return text;
}

void remove_statistics(CPLXMLNode* parent) {
    for (CPLXMLNode* next = parent->psChild; next != nullptr;) {
        CPLXMLNode* const node = std::exchange(next, next->psNext);
        const std::string_view element = node->pszValue;
        if (element == "Metadata" || element == "Histograms" || element == "OverviewList" ||
            element == "SourceProperties") {
            CPLRemoveXMLChild(parent, node);
            CPLDestroyXMLNode(node);
        } else {
            remove_statistics(node);
        }
    }
}

std::string checksum_of(const std::string& text) {
    return fmt::format("CRC-32 {:08x}",
                       crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

}  // namespace

std::vector<std::string> files_of(GDALDataset& dataset) {
    const GdalScope gdal;
    FileCollector collector;
    collector.add_dataset(dataset);
    return std::move(collector.files);
}

std::string state_of(const std::string& file) {
    const GdalScope gdal;
    const std::string extension = extension_of(file);
    if (extension == "ovr" || extension == "rrd" || extension == "aux" ||
        file.find(layer_mark) != std::string::npos || size_of(file) == 0) {
        return {};
    }
    if (file.ends_with(pam_suffix)) {
        const std::string raster = file.substr(0, file.size() - pam_suffix.size());
        const std::string amended = description_of(raster);
        const CPLConfigOptionSetter ignored("GDAL_PAM_ENABLED", "NO", false);
        return amended == description_of(raster)
                   ? ""
                   : "a CRS, place, nodata, scale or unit of " + checksum_of(amended);
    }
    const GDALDatasetUniquePtr vrt(
        extension == "vrt" ? GDALDataset::Open(file.c_str(), GDAL_OF_RASTER) : nullptr);
    const CSLConstList xml = vrt ? vrt->GetMetadata("xml:VRT") : nullptr;
    const CPLXMLTreeCloser tree(xml != nullptr ? CPLParseXMLString(*xml) : nullptr);
    if (!tree) return stamp_of(file);
    remove_statistics(tree.get());
    const std::unique_ptr<char, decltype(&VSIFree)> text(CPLSerializeXMLTree(tree.get()), VSIFree);
    return "a VRT of " + checksum_of(text.get());
}

}  // namespace terracast::io
