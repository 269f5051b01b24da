"""Copies of the files that QGIS's GDAL can open, and the engine's cannot.

They are in QGIS's memory, need its credentials, or have a format that the engine was built without.
"""

from __future__ import annotations

import dataclasses
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from osgeo import gdal
from qgis.core import QgsProcessingUtils

from .engine.catalogue import Parameter
from .engine.client import Engine, Feedback
from .engine.errors import Cancelled, EngineError
from .engine.values import RasterFile

RASTER_KINDS = ("raster_input", "mask_input")
TABLE_KINDS = ("points_input", "layer_input", "table_input", "tables_input")
RASTER_OPTIONS = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "BIGTIFF=IF_SAFER"]


class Copies:
    """They last until close()."""

    def __init__(self, engine: Engine, feedback: Feedback) -> None:
        self._engine = engine
        self._feedback = feedback
        self._folders: list[tempfile.TemporaryDirectory[str]] = []
        self.originals: dict[str, str] = {}
        """By the paths of their copies."""

    def close(self) -> None:
        while self._folders:
            self._folders.pop().cleanup()

    def within_reach(self, parameter: Parameter, value: Any) -> Any:
        """The argument, with a copy in the place of each file that needs one."""
        if isinstance(value, RasterFile):
            return dataclasses.replace(value, path=self._raster(value.path))
        if isinstance(value, list) and parameter.kind in ("tables_input", "models_input"):
            return [self.within_reach(parameter, item) for item in value]
        if not isinstance(value, str):
            return value
        if parameter.kind in RASTER_KINDS:
            return self._raster(value)
        if value.startswith("/vsimem/") and parameter.kind == "models_input":
            return self._of_bytes(value)
        return self._table(value) if parameter.kind in TABLE_KINDS else value

    def _raster(self, source: str) -> str:
        if all(self._engine.recognises(part, self._feedback) for part in _parts_of(source)):
            return source
        if not (dataset := _opened(source, gdal.OF_RASTER)) or dataset.RasterCount == 0:
            return source  # The engine says what is wrong with it.
        path = self._path_for(source, "copy.tif")
        self._write(gdal.Translate, path, dataset, creationOptions=RASTER_OPTIONS)
        return path

    def _table(self, source: str) -> str:
        file, mark, layer = source.partition("|layername=")
        if not gdal.VSIStatL(file) or self._engine.recognises(file, self._feedback):
            return source
        if file.startswith("/vsimem/") and not file.lower().endswith(".shp"):
            return self._of_bytes(file) + mark + layer  # The engine has its own way with text.
        if not (dataset := _opened(file, gdal.OF_VECTOR)):
            return source
        path = self._path_for(file, "copy.gpkg")
        self._write(gdal.VectorTranslate, path, dataset, options=["-preserve_fid"])
        return path + mark + layer

    def _of_bytes(self, source: str) -> str:
        path = self._path_for(source, Path(source).name)
        return path if gdal.VSIStatL(source) and gdal.CopyFile(source, path) == 0 else source

    def _path_for(self, source: str, name: str) -> str:
        self._folders.append(tempfile.TemporaryDirectory(dir=QgsProcessingUtils.tempFolder()))
        path = str(Path(self._folders[-1].name, name))
        self.originals[path] = source
        return path

    def _write(self, translate: Any, path: str, dataset: Any, **options: object) -> None:
        def goes_on(*unused: object) -> bool:
            return self._feedback.goes_on(0)

        try:
            with gdal.ExceptionMgr(), gdal.quiet_errors():
                translate(path, dataset, callback=goes_on, **options).FlushCache()
        except RuntimeError as error:
            if not goes_on():
                raise Cancelled from error
            raise EngineError(f"'{self.originals[path]}' was not read: {error}") from error


def _opened(source: str, kind: int) -> Any:
    with gdal.ExceptionMgr(useExceptions=False), gdal.quiet_errors():
        return gdal.OpenEx(source, kind)


def _parts_of(source: str) -> Iterator[str]:
    """The source and, of a mosaic, one raster of each format and of each file system."""
    yield source
    driver = gdal.IdentifyDriverEx(source, gdal.OF_RASTER, ["VRT"])
    if driver and (mosaic := _opened(source, gdal.OF_RASTER)):
        files = set(mosaic.GetFileList() or ()) - {source}
        for part in {(Path(each).parts[:2], Path(each).suffix): each for each in files}.values():
            if gdal.IdentifyDriverEx(part, gdal.OF_RASTER):
                yield from _parts_of(part)
