"""From a raster layer to something that the engine reads."""

from __future__ import annotations

import math
import re

from osgeo import gdal
from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsRasterBlockFeedback,
    QgsRasterDataProvider,
    QgsRasterFileWriter,
    QgsRasterLayer,
    QgsRasterPipe,
    QgsRasterRange,
)
from qgis.PyQt.QtCore import Qt, QThread

from .engine.values import RasterFile

Ranges = tuple[tuple[float, float], ...]


def crs_text(crs: QgsCoordinateReferenceSystem) -> str:
    if not crs.isValid():
        return ""
    is_public = crs.authid().startswith(("EPSG:", "ESRI:"))
    return str(crs.authid() if is_public else crs.toWkt(Qgis.CrsWktVariant.Preferred))


class LayerExport:
    """A layer that GDAL cannot open. It is copied on the main thread and written on the worker."""

    def __init__(
        self, layer: QgsRasterLayer, crs: str, nodata: Ranges, context: QgsProcessingContext
    ) -> None:
        self._name = layer.name()
        path = QgsProcessingUtils.generateTempFilename("layer.tif", context)
        self._file = RasterFile(path, crs, nodata=list(nodata))
        self._transform_context = context.transformContext()
        self._pipe = QgsRasterPipe()
        self._pipe.set(layer.dataProvider().clone())
        self._pipe.moveToThread(None)

    def write(self, feedback: QgsProcessingFeedback) -> RasterFile:
        self._pipe.moveToThread(QThread.currentThread())
        source = self._pipe.provider()
        cancelling = QgsRasterBlockFeedback()
        feedback.canceled.connect(cancelling.cancel, Qt.ConnectionType.DirectConnection)
        result = QgsRasterFileWriter(self._file.path).writeRaster(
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


def exported(argument: object, feedback: QgsProcessingFeedback) -> object:
    """Writes each LayerExport in an argument, and puts its file in its place."""
    if isinstance(argument, list):
        return [exported(item, feedback) for item in argument]
    return argument.write(feedback) if isinstance(argument, LayerExport) else argument


def raster_argument(
    layer: QgsRasterLayer, context: QgsProcessingContext, band: int | None
) -> RasterFile | LayerExport:
    """With the CRS and the nodata that the user has set on the layer, which its source lacks.

    With no `band`, the settings of all bands count.
    """
    source = layer.dataProvider()
    if source.xSize() <= 0 or source.dataType(1) in (
        Qgis.DataType.ARGB32,
        Qgis.DataType.ARGB32_Premultiplied,
    ):
        raise QgsProcessingException(
            f"The layer '{layer.name()}' is a map service, not a grid of heights. Download a DEM."
        )
    own = layer.crs3D() if layer.crs3D().isValid() else layer.crs()  # With its vertical CRS.
    crs = crs_text(own) if own != source.crs() else ""
    parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
    bands = [band] if band else range(1, source.bandCount() + 1)
    settings = {_nodata_of(source, each) for each in bands}
    if len({ranges for ranges, _ in settings}) > 1:
        raise QgsProcessingException(
            f"The bands of '{layer.name()}' have different additional nodata. Give all the same."
        )
    ranges, uses_tag = min(settings)
    if layer.providerType() != "gdal":
        return LayerExport(layer, crs, ranges, context)
    address = source.dataSourceUri(expandAuthConfig=True)  # With any login that QGIS has stored.
    return RasterFile(
        _path_of(re.split(r"\|(?:option|credential):", address)[0]),
        crs,
        nodata=list(ranges),
        use_nodata_tag=uses_tag,
        open_options=parts.get("openOptions", ()),
    )


def settings_of(layer: QgsRasterLayer) -> object:
    """What the user has set on a layer that changes a result."""
    bands = range(1, layer.bandCount() + 1)
    return layer.crs(), [_nodata_of(layer.dataProvider(), band) for band in bands]


def _nodata_of(source: QgsRasterDataProvider, band: int) -> tuple[Ranges, bool]:
    """The user's ranges, and whether the file's own value counts."""
    ranges = tuple(_stored(each, source, band) for each in source.userNoDataValues(band))
    return ranges, source.useSourceNoDataValue(band) or not source.sourceHasNoDataValue(band)


def _path_of(source: str) -> str:
    """QGIS marks every .zip as an archive, but GDAL opens some, such as .hgt.zip, only unmarked."""
    bare = source.removeprefix("/vsizip/")
    return bare if bare != source and gdal.IdentifyDriverEx(bare, gdal.OF_RASTER) else source


def _stored(shown: QgsRasterRange, source: QgsRasterDataProvider, band: int) -> tuple[float, float]:
    """QGIS's ranges are of scaled values, and open where they are NaN."""
    ends = (
        -math.inf if math.isnan(shown.min()) else shown.min(),
        math.inf if math.isnan(shown.max()) else shown.max(),
    )
    low, high = sorted((end - source.bandOffset(band)) / source.bandScale(band) for end in ends)
    return low, high
