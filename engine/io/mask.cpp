#include "engine/io/mask.hpp"

#include <gdal_alg.h>

#include <algorithm>

#include "engine/io/align.hpp"
#include "engine/io/open_layer.hpp"
#include "engine/io/open_raster.hpp"

namespace terracast::io {

namespace {

bool is_vector(const RasterInput& input) {
    const GdalScope gdal;
    if (input.raster) return false;
    const GDALDatasetUniquePtr file(
        GDALDataset::Open(file_of_layer(input.path).c_str(), GDAL_OF_VECTOR));
    return file && file->GetLayerCount() > 0;
}

Grid<float> burnt(const Layer& layer, const Georeference& onto) {
    const GdalScope gdal;
    Grid<float> marks(onto.cols, onto.rows, 0);
    const GDALDatasetUniquePtr canvas = dataset_on(
        {.cells = std::as_const(marks).view(), .transform = onto.transform, .crs = onto.crs.wkt()});
    int band = 1;
    double mark = 1;
    OGRLayerH features = OGRLayer::ToHandle(layer.features);
    if (GDALRasterizeLayers(canvas.get(), 1, &band, 1, &features, nullptr, nullptr, &mark, nullptr,
                            nullptr, nullptr) != CE_None ||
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
