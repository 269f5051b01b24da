#include "engine/io/mask.hpp"

#include <gdal_alg.h>

#include <algorithm>

#include "engine/io/align.hpp"
#include "engine/io/open_layer.hpp"
#include "engine/io/open_raster.hpp"
#include "engine/text.hpp"

namespace terracast::io {

namespace {

bool is_vector(const RasterInput& input) {
    const GdalScope gdal;
    if (input.raster) return false;
    const GDALDatasetUniquePtr file(
        GDALDataset::Open(file_of_layer(input.path).c_str(), GDAL_OF_VECTOR));
    return file && file->GetLayerCount() > 0;
}

/// In that CRS, with arcs as short lines: GDAL passes over curved polygons without a word.
std::vector<std::unique_ptr<OGRGeometry>> polygons_of(const Layer& layer,
                                                      const OGRSpatialReference* crs) {
    const OGRSpatialReference* const own = layer.features->GetSpatialRef();
    const bool is_elsewhere = own != nullptr && own->IsLocal() == 0 && crs != nullptr;
    const std::unique_ptr<OGRCoordinateTransformation> to_dem(
        is_elsewhere ? OGRCreateCoordinateTransformation(own, crs) : nullptr);

    std::vector<std::unique_ptr<OGRGeometry>> polygons;
    for (const auto& feature : *layer.features) {
        const OGRGeometry* const shape = feature->GetGeometryRef();
        if (shape == nullptr || shape->IsEmpty() != 0) continue;
        if (shape->getDimension() != 2) {
            throw InputError("{} holds a {}, and must hold polygons. Buffer or close its shapes.",
                             layer.name, lower_case(shape->getGeometryName()));
        }
        std::unique_ptr<OGRGeometry> polygon(shape->getLinearGeometry());
        // One that cannot be transformed lies far from the DEM.
        if (!to_dem || polygon->transform(to_dem.get()) == OGRERR_NONE) {
            polygons.push_back(std::move(polygon));
        }
    }
    return polygons;
}

Grid<float> burnt(const Layer& layer, const Georeference& onto) {
    Grid<float> marks(onto.cols, onto.rows, 0);
    const GdalScope gdal;
    const GDALDatasetUniquePtr canvas = dataset_on(
        {.cells = std::as_const(marks).view(), .transform = onto.transform, .crs = onto.crs.wkt()});
    const auto polygons = polygons_of(layer, canvas->GetSpatialRef());
    std::vector<OGRGeometryH> handles;
    std::ranges::transform(polygons, std::back_inserter(handles), [](const auto& polygon) {
        return OGRGeometry::ToHandle(polygon.get());
    });
    const std::vector<double> ones(handles.size(), 1);
    const int band = 1;
    if (GDALRasterizeGeometries(canvas.get(), 1, &band, static_cast<int>(handles.size()),
                                handles.data(), nullptr, nullptr, ones.data(), nullptr, nullptr,
                                nullptr) != CE_None ||
        canvas->FlushCache(false) != CE_None) {
        throw InputError("{} cannot be aligned with the DEM: {}", layer.name, gdal.error());
    }
    return marks;
}

}  // namespace

MaskReader::MaskReader(const RasterInput& input, const std::string& parameter,
                       const HeightReader& dem, const Warn& warn, Progress& progress)
    : parameter_(parameter) {
    if (is_vector(input)) {
        polygons_ = std::make_shared<Layer>(open_layer(input.path, parameter, {}));
    } else {
        raster_.emplace(HeightReader::of_plain_values(input, parameter, warn, progress, dem));
        raster_->read_as_marks();
    }
}

std::vector<std::string> MaskReader::files() const {
    return raster_ ? raster_->files() : files_of(*polygons_->dataset);
}

Grid<float> MaskReader::read(const Georeference& onto, Progress& progress) {
    Grid<float> marks = raster_
                            ? read_aligned(*raster_, onto, {}, progress, [](const std::string&) {})
                            : burnt(*polygons_, onto);
    for (float& mark : marks.view().cells()) mark = mark >= 0.5F ? 1 : 0;
    if (std::ranges::count(marks.view().cells(), 1) == 0) {
        throw InputError("`{}` marks no cell within {}. Check its CRS.", parameter_,
                         onto.describe());
    }
    return marks;
}

}  // namespace terracast::io
