#include "engine/io/burn.hpp"

#include <gdal_alg.h>
#include <ogr_geometry.h>

#include "engine/io/gdal.hpp"
#include "engine/text.hpp"

namespace terracast::io {

Grid<std::uint8_t> burnt(const Sheet& polygons, const std::vector<double>& values,
                         const Georeference& onto, Progress& progress) {
    const GdalScope gdal;
    std::vector<std::unique_ptr<OGRGeometry>> straight;
    std::vector<OGRGeometryH> handles;
    std::vector<double> burnt_values;
    for (std::size_t index = 0; index < polygons.rows.size(); ++index) {
        const Shape& shape = polygons.rows[index].shape;
        if (!shape) continue;
        if (shape.dimension() != 2) {
            throw InputError("{} holds a {}, and must hold polygons. Buffer or close its shapes.",
                             polygons.name, lower_case(shape.geometry().getGeometryName()));
        }
        // GDAL passes over curved polygons without a word.
        straight.emplace_back(shape.geometry().getLinearGeometry());
        handles.push_back(OGRGeometry::ToHandle(straight.back().get()));
        burnt_values.push_back(values[index]);
    }

    Grid<std::uint8_t> cells(onto.cols, onto.rows, 0);
    const GDALDatasetUniquePtr canvas =
        dataset_on({.cells = std::as_const(cells).view(), .transform = onto.transform});
    const int band = 1;
    ProgressRelay relay{progress};
    const CPLErr status = GDALRasterizeGeometries(
        canvas.get(), 1, &band, static_cast<int>(handles.size()), handles.data(), nullptr, nullptr,
        burnt_values.data(), nullptr, ProgressRelay::report, &relay);
    relay.rethrow();
    if (status != CE_None || canvas->FlushCache(false) != CE_None) {
        throw InputError("{} cannot be aligned with the grid: {}", polygons.name, gdal.error());
    }
    return cells;
}

}  // namespace terracast::io
