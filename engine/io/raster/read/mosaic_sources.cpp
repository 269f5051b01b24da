#include "engine/io/raster/read/mosaic_sources.hpp"

#include <cpl_json.h>
#include <cpl_minixml.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>

#include "engine/io/files/paths.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

Window window_of(GDALDataset& dataset) {
    return {0, 0, dataset.GetRasterXSize(), dataset.GetRasterYSize()};
}

/// The cells of the mosaic that a rectangle of fractional columns and rows touches.
Window cells_within(Bounds area, GDALDataset& mosaic) {
    const Window all = window_of(mosaic);
    return Georeference{all.cols, all.rows}.window_touching(area);
}

std::optional<Bounds> rectangle_in(const CPLXMLNode* source, const char* name) {
    const CPLXMLNode* const node = CPLGetXMLNode(source, name);
    if (node == nullptr) return std::nullopt;
    const auto value = [&](const char* key) { return CPLAtof(CPLGetXMLValue(node, key, "0")); };
    return Bounds{value("xOff"), value("xOff") + value("xSize"), value("yOff"),
                  value("yOff") + value("ySize")};
}

MosaicSource vrt_source(const CPLXMLNode* parent, const CPLXMLNode* file, int of_band,
                        GDALDataset& vrt) {
    MosaicSource source{
        .name = GDALDataset::BuildFilename(CPLGetXMLValue(file, nullptr, ""),
                                           folder_of(vrt.GetDescription()).c_str(),
                                           CPLTestBool(CPLGetXMLValue(file, "relativeToVRT", "0"))),
        .of_band = of_band,
        .band =
            std::max(1, static_cast<int>(CPLAtoGIntBig(CPLGetXMLValue(parent, "SourceBand", "1")))),
        .covers = window_of(vrt)};
    const char* const method =
        CPLGetXMLValue(parent, "resampling", CPLGetXMLValue(parent, "ResampleAlg", "nearest"));
    source.is_interpolated = !lower_case(method).starts_with("near");
    if (const CPLXMLNode* const warp = CPLGetXMLNode(parent, "Transformer")) {
        const std::unique_ptr<char, decltype(&VSIFree)> xml(CPLSerializeXMLTree(warp->psChild),
                                                            VSIFree);
        source.warp = xml ? xml.get() : "";
        return source;
    }
    source.to_source.emplace();
    const std::optional<Bounds> from = rectangle_in(parent, "SrcRect");
    const std::optional<Bounds> to = rectangle_in(parent, "DstRect");
    if (!from || !to) return source;
    const double across = (from->x_max - from->x_min) / (to->x_max - to->x_min);
    const double down = (from->y_max - from->y_min) / (to->y_max - to->y_min);
    source.covers = cells_within(*to, vrt);
    source.needs = {static_cast<int>(from->x_max), static_cast<int>(from->y_max)};
    if (across == 1 && down == 1 && std::fmod(from->x_min - to->x_min, 1) == 0 &&
        std::fmod(from->y_min - to->y_min, 1) == 0) {
        source.is_interpolated = false;
    }
    source.to_source = {from->x_min - to->x_min * across, across, 0,
                        from->y_min - to->y_min * down,   0,      down};
    return source;
}

void add_vrt_sources(const CPLXMLNode* parent, int of_band, GDALDataset& vrt,
                     MosaicSources& sources) {
    for (const CPLXMLNode* node = parent->psChild; node != nullptr; node = node->psNext) {
        if (node->eType != CXT_Element) continue;
        const std::string_view element = node->pszValue;
        if (element == "SourceFilename" || element == "SourceDataset") {
            sources.all.push_back(vrt_source(parent, node, of_band, vrt));
        } else if (element == "HideNoDataValue" || element == "PixelFunctionType") {
            sources.may_hide_gaps = false;  // What fills a gap is then the user's choice.
        } else if (element != "Overview") {
            const auto band = static_cast<int>(CPLAtoGIntBig(CPLGetXMLValue(node, "band", "-1")));
            add_vrt_sources(node, element == "VRTRasterBand" ? band : of_band, vrt, sources);
        }
    }
}

/// A path in a tile index or a pipeline may be relative to that file, or to the working folder.
std::string beside_or_here(const std::string& file, const std::string& name) {
    const std::string beside =
        GDALDataset::BuildFilename(name.c_str(), folder_of(file).c_str(), true);
    return is_local(name) && !exists(beside) && exists(name) ? name : beside;
}

void add_indexed_tiles(GDALDataset& mosaic, MosaicSources& sources) {
    std::string file = mosaic.GetDescription();
    if (file.starts_with("GTI:")) file.erase(0, 4);
    const CPLXMLTreeCloser xml(extension_of(file) == "gti" ? CPLParseXMLFile(file.c_str())
                                                           : CPLParseXMLString(file.c_str()));
    const auto setting = [&](const std::string& key) {
        return CPLGetXMLValue(xml.get(), ("=GDALTileIndexDataset." + key).c_str(), nullptr);
    };
    std::string index = file;
    if (const char* const named = setting("IndexDataset")) {
        index = beside_or_here(file, named);
        sources.all.push_back({.name = index});
    }
    const GDALDatasetUniquePtr tiles = open_dataset(index, GDAL_OF_VECTOR);
    if (!tiles) return;
    const char* layer_name = setting("IndexLayer");
    if (layer_name == nullptr) layer_name = tiles->GetMetadataItem("TILE_INDEX_LAYER");
    OGRLayer* const layer =
        layer_name != nullptr ? tiles->GetLayerByName(layer_name) : tiles->GetLayer(0);
    if (layer == nullptr) return;
    const char* field = setting("LocationField");
    if (field == nullptr) field = layer->GetMetadataItem("LOCATION_FIELD");
    const int column = layer->GetLayerDefn()->GetFieldIndex(field != nullptr ? field : "location");
    if (column < 0) return;

    const Window all = window_of(mosaic);
    const Georeference grid{all.cols, all.rows, transform_of(mosaic).value_or(GeoTransform{})};
    const OGRSpatialReference* const crs = layer->GetSpatialRef();
    const bool is_on_grid = crs == nullptr || mosaic.GetSpatialRef() == nullptr ||
                            crs->IsSame(mosaic.GetSpatialRef()) != 0;
    for (const auto& tile : *layer) {
        MosaicSource& source = sources.all.emplace_back(MosaicSource{
            .name = beside_or_here(file, tile->GetFieldAsString(column)), .covers = all});
        if (tile->GetGeometryRef() == nullptr || !is_on_grid) continue;
        OGREnvelope box;
        tile->GetGeometryRef()->getEnvelope(&box);
        source.covers = grid.window_touching({box.MinX, box.MaxX, box.MinY, box.MaxY});
    }
    sources.may_hide_gaps = true;
}

/// Any word of a pipeline's command may name a dataset.
void add_pipeline_inputs(GDALDataset& pipeline, MosaicSources& sources) {
    const std::string file = pipeline.GetDescription();
    CPLJSONDocument json;
    if (!(file.starts_with('{') ? json.LoadMemory(file) : json.Load(file))) return;
    const std::string command = json.GetRoot().GetString("command_line");
    bool has_patterns = false;
    for (const std::string word :
         CPLStringList(CSLTokenizeString2(command.c_str(), " =,", CSLT_HONOURSTRINGS))) {
        if (word == "mosaic" || word == "reproject") sources.may_hide_gaps = true;
        has_patterns = has_patterns || word.find_first_of("*@") != std::string::npos;
        const std::string name = beside_or_here(file, word);
        if (!is_local(name) ||
            GDALIdentifyDriverEx(name.c_str(), GDAL_OF_RASTER, nullptr, nullptr) != nullptr) {
            sources.all.push_back({.name = name, .covers = window_of(pipeline)});
        } else if (exists(name) && !is_folder(name)) {
            sources.all.push_back({.name = name});
        }
    }
    // The files that a pattern or a list stands for are not known here.
    sources.may_hide_gaps = sources.may_hide_gaps && !has_patterns;
}

}  // namespace

MosaicSources sources_of(GDALDataset& dataset) {
    const GdalScope gdal;
    MosaicSources sources;
    const std::string_view format = dataset.GetDriverName();
    if (format == "GTI") {
        add_indexed_tiles(dataset, sources);
    } else if (format == "GDALG") {
        add_pipeline_inputs(dataset, sources);
    } else if (const CSLConstList xml = dataset.GetMetadata("xml:VRT"); xml != nullptr) {
        const CPLXMLTreeCloser tree(CPLParseXMLString(*xml));
        sources.may_hide_gaps = true;
        if (tree) add_vrt_sources(tree.get(), 0, dataset, sources);
    }
    sources.may_hide_gaps = sources.may_hide_gaps && !sources.all.empty();
    return sources;
}

}  // namespace terracast::io
