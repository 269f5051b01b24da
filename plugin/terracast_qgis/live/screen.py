"""Draws a viewshed on the pixels of the map canvas, whatever its CRS and rotation."""

from __future__ import annotations

from dataclasses import dataclass

from osgeo import gdal
from qgis.core import Qgis, QgsMapSettings
from qgis.PyQt.QtGui import QImage, qRgba

from ..engine.client import Raster

UNKNOWN = 255
COLOURS = [qRgba(0x1D, 0x2B, 0x53, 90), qRgba(0xFF, 0xC6, 0x1E, 200)]
"""Hidden and seen, as in the viewshed's style."""


@dataclass(frozen=True)
class Screen:
    """The canvas as it stood, in plain values that any thread may read."""

    width: int
    height: int
    transform: tuple[float, ...]
    crs: str

    @classmethod
    def of(cls, settings: QgsMapSettings) -> Screen:
        corner, right, below = (
            settings.mapToPixel().toMapCoordinates(*pixel) for pixel in [(0, 0), (1, 0), (0, 1)]
        )
        across, down = right - corner, below - corner
        return cls(
            settings.outputSize().width(),
            settings.outputSize().height(),
            (corner.x(), across.x(), down.x(), corner.y(), across.y(), down.y()),
            settings.destinationCrs().toWkt(Qgis.CrsWktVariant.PreferredGdal),
        )

    def picture_of(self, verdicts: Raster) -> QImage:
        with gdal.ExceptionMgr():
            memory = gdal.GetDriverByName("MEM")
            source = memory.Create("", verdicts.cols, verdicts.rows)
            source.WriteRaster(0, 0, verdicts.cols, verdicts.rows, verdicts.cells)
            source.SetGeoTransform(verdicts.transform)
            target = memory.Create("", self.width, self.height)
            target.GetRasterBand(1).Fill(UNKNOWN)
            target.SetGeoTransform(self.transform)
            if self.crs and verdicts.crs:
                source.SetProjection(verdicts.crs)
                target.SetProjection(self.crs)
            gdal.Warp(target, source, srcNodata=UNKNOWN)
            pixels = bytes(target.ReadRaster())
        picture = QImage(pixels, self.width, self.height, self.width, QImage.Format.Format_Indexed8)
        picture.setColorTable(COLOURS + [0] * (256 - len(COLOURS)))
        return picture.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
