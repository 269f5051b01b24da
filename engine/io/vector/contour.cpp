#include "engine/io/vector/contour.hpp"

#include <gdal_alg.h>
#include <ogrsf_frmts.h>

#include <cmath>

#include "engine/io/gdal.hpp"

namespace terracast::io {

namespace {

/// The contour level after scaling. Values are scaled up because GDAL moves any value that is
/// within 1e-6 of a level.
constexpr double scaled_level = 1e6;

/// Returns a cell's scaled value. GDAL fills in holes whose rings touch, as they do at nodata and
/// at values on the level. So nodata gets the value that stops the area halfway to it, and no value
/// stays on the level.
double scaled_at(Cell cell, GridView<const double> values, double level) {
    double share = values[cell] / level;
    if (std::isnan(share)) share = std::min(0.0, 2 - highest_beside(cell, values) / level);
    constexpr double slack = 1e-7;
    return scaled_level * (std::abs(share - 1) < slack ? 1 - slack : share);
}

/// Calls `take` with each feature that `trace` puts into a layer of one integer field.
template <class Trace, class Take>
void for_each_traced(const Raster& raster, Progress& progress, Trace trace, Take take) {
    const GdalScope gdal;
    const GDALDatasetUniquePtr dataset = dataset_on(raster);
    const GDALDatasetUniquePtr store(driver_named("MEM").Create("", 0, 0, 0, GDT_Unknown, nullptr));
    OGRLayer* const layer = store->CreateLayer("area", nullptr, wkbMultiPolygon);
    const OGRFieldDefn number("number", OFTInteger);
    if (layer->CreateField(&number) != OGRERR_NONE) throw std::runtime_error(gdal.error());
    ProgressRelay relay{progress};
    const CPLErr status = trace(dataset->GetRasterBand(1), layer, &relay);
    relay.rethrow();
    if (status != CE_None) throw std::runtime_error("Tracing an outline failed: " + gdal.error());
    for (const auto& feature : *layer) take(*feature);
}

CPLErr polygonise(GDALRasterBand* band, OGRLayer* layer, ProgressRelay* relay) {
    return GDALPolygonize(band, /*hMaskBand=*/band, layer, 0, nullptr, ProgressRelay::report,
                          relay);
}

/// All the polygons that `trace` gives.
template <class Trace>
Shape traced(const Raster& raster, Progress& progress, Trace trace) {
    auto all = std::make_unique<OGRGeometryCollection>();
    for_each_traced(raster, progress, trace, [&](OGRFeature& feature) {
        all->addGeometryDirectly(feature.StealGeometry());
    });
    const Shape shape(all.release());
    return shape ? shape.as_valid_polygons() : shape;
}

}  // namespace

double highest_beside(Cell cell, GridView<const double> values) {
    double highest = 0;
    for (const Cell step : {Cell{-1, 0}, Cell{1, 0}, Cell{0, -1}, Cell{0, 1}}) {
        const Cell next{cell.col + step.col, cell.row + step.row};
        if (values.window().contains(next)) highest = std::max(highest, values[next]);
    }
    return highest;
}

Shape area_above(GridView<const double> values, const GeoTransform& grid, double level,
                 Progress& progress) {
    const Window reaching = window_where(values, [&](double value) { return value > level; });
    if (reaching.empty()) return {};
    const Window window = overlap(reaching.grown(1), values.window());
    Grid<double> scaled(window.cols, window.rows);
    for (int row = 0; row < window.rows; ++row) {
        for (int col = 0; col < window.cols; ++col) {
            scaled[{col, row}] = scaled_at({window.col + col, window.row + row}, values, level);
        }
    }

    const CPLStringList options(std::vector<std::string>{
        "POLYGONIZE=YES", fmt::format("FIXED_LEVELS={},1e300", scaled_level)});
    return traced({.cells = std::as_const(scaled).view(), .transform = grid.starting_at(window)},
                  progress, [&](GDALRasterBand* band, OGRLayer* layer, ProgressRelay* relay) {
                      return GDALContourGenerateEx(band, layer, options.List(),
                                                   ProgressRelay::report, relay);
                  });
}

Shape outline_of(GridView<const std::uint8_t> marks, const GeoTransform& grid, Progress& progress) {
    if (marks.size() == 0) return {};
    return traced({.cells = marks, .transform = grid}, progress, polygonise);
}

std::vector<Shape> outlines_of(GridView<const int> numbers, int count, const GeoTransform& grid,
                               Progress& progress) {
    std::vector<OGRMultiPolygon> polygons(count);
    for_each_traced({.cells = numbers, .transform = grid}, progress, polygonise,
                    [&](OGRFeature& feature) {
                        polygons.at(feature.GetFieldAsInteger(0) - 1)
                            .addGeometryDirectly(feature.StealGeometry());
                    });
    std::vector<Shape> shapes;
    shapes.reserve(polygons.size());
    for (const OGRMultiPolygon& each : polygons) shapes.emplace_back(each.clone());
    return shapes;
}

}  // namespace terracast::io
