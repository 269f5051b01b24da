#include "engine/io/open_layer.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "engine/io/paths.hpp"

namespace terracast::io {

std::string Layer::crs() const { return wkt_of(features->GetSpatialRef()); }

Layer open_layer(const std::string& source, std::string_view parameter,
                 const std::vector<std::string>& open_options) {
    const GdalScope gdal;
    const std::string file = file_of_layer(source);
    const std::string prefix = extension_of(file) == "txt" ? "CSV:" : "";
    Layer layer{.name = fmt::format("`{}` '{}'", parameter, source)};
    layer.dataset.reset(GDALDataset::Open((prefix + file).c_str(),
                                          GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR, nullptr,
                                          CPLStringList(open_options).List()));
    if (!layer.dataset) {
        throw InputError("{} {}: {}", layer.name,
                         exists(file) ? "is no table or vector layer, or is empty or damaged"
                                      : "cannot be opened",
                         gdal.error());
    }

    if (extension_of(file) == "shp" &&
        std::ranges::none_of(CPLStringList(layer.dataset->GetFileList()),
                             [](const char* part) { return extension_of(part) == "dbf"; })) {
        throw InputError("{} lacks its .dbf file, which holds its fields.", layer.name);
    }

    std::vector<std::string> names;
    for (OGRLayer* const each : layer.dataset->GetLayers()) {
        if (each->GetFeatureCount() != 0) names.emplace_back(each->GetName());
    }
    if (names.empty()) throw InputError("{} is empty.", layer.name);
    if (file.size() < source.size()) {
        layer.features =
            layer.dataset->GetLayerByName(source.substr(file.size() + layer_mark.size()).c_str());
    } else if (names.size() == 1) {
        layer.features = layer.dataset->GetLayerByName(names.front().c_str());
    }
    if (layer.features == nullptr) {
        throw InputError("{} has the layers {}. Pick one, as in '{}{}{}'.", layer.name,
                         fmt::join(names, ", "), file, layer_mark, names.front());
    }
    return layer;
}

}  // namespace terracast::io
