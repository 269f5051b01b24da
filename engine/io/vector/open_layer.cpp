#include "engine/io/vector/open_layer.hpp"

#include <cpl_minixml.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/calendar.hpp"
#include "engine/io/files/paths.hpp"
#include "engine/secrets.hpp"

namespace terracast::io {

namespace {

/// Copies a workbook without its styles, so that GDAL gives dates as the stored serial numbers, and
/// returns the copy's path. Otherwise GDAL drops the time of day from some of Excel's date formats,
/// and ignores the 1904 date system.
std::string copy_without_styles(const std::string& workbook, Layer& layer) {
    const std::string archive = "/vsizip/{" + workbook + "}";
    const std::string copy = VSIMemGenerateHiddenFilename("workbook.xlsx");
    layer.copy = {nullptr, [copy](void* /*none*/) { VSIUnlink(copy.c_str()); }};
    for (const std::string_view part : CPLStringList(VSIReadDirRecursive(archive.c_str()))) {
        if (part.ends_with('/') || part == "xl/styles.xml") continue;
        write_text(fmt::format("/vsizip/{{{}}}/{}", copy, part),
                   content_of(fmt::format("{}/{}", archive, part)));
    }

    const CPLXMLTreeCloser settings(CPLParseXMLFile((archive + "/xl/workbook.xml").c_str()));
    CPLStripXMLNamespace(settings.get(), nullptr, /*bRecurse=*/TRUE);
    const bool from_1904 =
        CPLTestBool(CPLGetXMLValue(settings.get(), "=workbook.workbookPr.date1904", "false"));
    using std::chrono::year;
    layer.date_epoch = Zone{}.midnight_of(from_1904 ? year(1904) / 1 / 1 : year(1899) / 12 / 30);
    return copy;
}

void open_into(const std::string& file, const std::string& option, Layer& layer) {
    const GdalScope gdal;
    // Drivers ignore the options that they do not have.
    CPLStringList options(std::vector<std::string>{"HEADERS=DISABLE"});
    if (!option.empty()) options.AddString(option.c_str());
    layer.dataset = open_dataset(file, GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR, options.List());
    if (layer.dataset) return;
    throw InputError(
        "{} {}: {}", layer.name,
        exists(file) ? "is no table or vector layer, or is empty or damaged" : "cannot be opened",
        gdal.error());
}

void choose_layer(const std::string& source, const LayerRequest& request, Layer& layer) {
    std::vector<OGRLayer*> filled;
    std::vector<std::string> names;
    for (OGRLayer* const each : layer.dataset->GetLayers()) {
        if (each->GetFeatureCount() == 0 && !request.may_be_empty) continue;
        filled.push_back(each);
        names.emplace_back(each->GetName());
    }
    if (filled.empty()) throw InputError("{} is empty.", layer.name);
    if (const std::string named = layer_named_in(source); !named.empty()) {
        layer.features = layer.dataset->GetLayerByName(named.c_str());
    } else {
        if (filled.size() > 1) {
            std::erase_if(filled, [&](OGRLayer* each) { return !request.suits(*each); });
        }
        if (filled.size() == 1) layer.features = filled.front();
    }
    if (layer.features != nullptr) return;
    throw InputError("{} has the layers {}. Pick one, as in {}.", layer.name,
                     fmt::join(names, ", "),
                     quoted_source(layer_source(file_of_layer(source), names.front())));
}

}  // namespace

std::string Layer::crs() const { return wkt_of(features->GetSpatialRef()); }

Layer open_layer(const std::string& source, const std::string& name, const LayerRequest& request) {
    const GdalScope gdal;
    std::string file = file_of_layer(source);
    if (extension_of(file) == "txt") file = "CSV:" + file;
    if (extension_of(file) == "zip" && GDALIdentifyDriver(file.c_str(), nullptr) == nullptr) {
        file = "/vsizip/" + file;
    }
    Layer layer{.name = name};
    open_into(file, "", layer);
    const std::string format = layer.dataset->GetDriverName();
    if (format == "XLSX" && request.serial_dates) {
        open_into(copy_without_styles(file, layer), "", layer);
    }
    if (extension_of(file) == "shp" &&
        std::ranges::none_of(CPLStringList(layer.dataset->GetFileList()),
                             [](const char* part) { return extension_of(part) == "dbf"; })) {
        throw InputError("{} lacks its .dbf file, which holds its fields.", layer.name);
    }
    choose_layer(source, request, layer);

    // QGIS switches GDAL's decoding of shapefiles off for the whole process, so request it here.
    if (format == "ESRI Shapefile") {
        const auto declared = [&](const char* where) {
            const char* const item = layer.features->GetMetadataItem(where, "SHAPEFILE");
            return std::string(item != nullptr ? item : "");
        };
        std::string encoding = declared("ENCODING_FROM_CPG");
        if (encoding.empty()) encoding = request.encoding;
        if (encoding.empty()) encoding = declared("ENCODING_FROM_LDID");
        const std::string chosen = layer.features->GetName();
        open_into(file, "ENCODING=" + encoding, layer);
        layer.features = layer.dataset->GetLayerByName(chosen.c_str());
    }
    return layer;
}

}  // namespace terracast::io
