"""From a raster layer to something that the engine reads."""

import math
from dataclasses import replace

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingUtils,
    QgsRasterBlockFeedback,
    QgsRasterFileWriter,
    QgsRasterLayer,
    QgsRasterPipe,
    QgsRasterRange,
    Qgis,
)
from qgis.PyQt.QtCore import Qt, QThread

import terracast


def crs_text(crs: QgsCoordinateReferenceSystem) -> str:
    if not crs.isValid():
        return ""
    is_public = crs.authid().startswith(("EPSG:", "ESRI:"))
    return str(crs.authid() if is_public else crs.toWkt(Qgis.CrsWktVariant.Preferred))


class LayerExport:
    """A layer that GDAL cannot open. It is copied on the main thread and written on the worker."""

    def __init__(
        self, layer: QgsRasterLayer, file: terracast.RasterFile, context: QgsProcessingContext
    ) -> None:
        self._name = layer.name()
        self._file = replace(file, path=QgsProcessingUtils.generateTempFilename("layer.tif", context))
        self._transform_context = context.transformContext()
        self._pipe = QgsRasterPipe()
        self._pipe.set(layer.dataProvider().clone())
        self._pipe.moveToThread(None)

    def write(self, feedback: QgsProcessingFeedback) -> terracast.RasterFile:
        self._pipe.moveToThread(QThread.currentThread())
        source = self._pipe.provider()
        cancelling = QgsRasterBlockFeedback()
        feedback.canceled.connect(cancelling.cancel, Qt.ConnectionType.DirectConnection)
        result = QgsRasterFileWriter(str(self._file.path)).writeRaster(
            self._pipe,
            source.xSize(),
            source.ySize(),
            source.extent(),
            source.crs(),
            self._transform_context,
            cancelling,
        )
        if result != Qgis.RasterFileWriterResult.Success:
            raise QgsProcessingException(f"The layer '{self._name}' was not read: {result.name}.")
        return self._file


def raster_argument(
    layer: QgsRasterLayer, context: QgsProcessingContext, band: int
) -> terracast.RasterFile | LayerExport:
    """With the CRS and the nodata that the user has set on the layer, which its source lacks."""
    source = layer.dataProvider()
    if source.xSize() <= 0 or source.dataType(1) in (
        Qgis.DataType.ARGB32,
        Qgis.DataType.ARGB32_Premultiplied,
    ):
        raise QgsProcessingException(
            f"The layer '{layer.name()}' is a map service, not a grid of heights. Download a DEM."
        )
    file = terracast.RasterFile(
        layer.source(),
        crs=crs_text(layer.crs()) if layer.crs() != source.crs() else None,
        nodata=[_ends(each) for each in source.userNoDataValues(band)],
        use_nodata_tag=source.useSourceNoDataValue(band) or not source.sourceHasNoDataValue(band),
    )
    if layer.providerType() == "gdal" and "|option:" not in layer.source():
        return file
    return LayerExport(layer, file, context)


def _ends(values: QgsRasterRange) -> tuple[float, float]:
    """QGIS's ranges are open where they are NaN."""
    low = -math.inf if math.isnan(values.min()) else values.min()
    high = math.inf if math.isnan(values.max()) else values.max()
    return low, high
