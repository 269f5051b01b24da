"""Copies of the files that QGIS's GDAL can open, and the engine's cannot.

They are in QGIS's memory, need its credentials, or have a format that the engine was built without.
"""

from __future__ import annotations

import dataclasses
import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from osgeo import gdal
from qgis.core import QgsApplication, QgsProcessingUtils

from .engine.catalogue import Parameter
from .engine.client import Engine, Feedback
from .engine.errors import Cancelled, EngineError, InputError
from .engine.values import RasterFile

RASTER_KINDS = ("raster_input", "rasters_input", "mask_input")
TABLE_KINDS = ("points_input", "layer_input", "table_input", "tables_input")
LIST_KINDS = ("rasters_input", "tables_input", "models_input")
RASTER_OPTIONS = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "BIGTIFF=IF_SAFER"]


class Copies:
    """They last until close(), but for rasters that are `to_keep` for a run that can be resumed."""

    def __init__(self, engine: Engine, feedback: Feedback, to_keep: bool = False) -> None:
        self._engine = engine
        self._feedback = feedback
        self._to_keep = to_keep
        self._folders: list[tempfile.TemporaryDirectory[str]] = []
        self.originals: dict[str, str] = {}
        """Their names without secrets, by the paths of their copies."""
        self.files: set[Path] = set()
        """Those behind the rasters that were copied. The engine cannot guard them."""

    def close(self) -> None:
        while self._folders:
            self._folders.pop().cleanup()

    def within_reach(self, parameter: Parameter, value: Any) -> Any:
        """The argument, with a copy in the place of each file that needs one."""
        if isinstance(value, RasterFile):
            return dataclasses.replace(value, path=self._raster(value), open_options=())
        if isinstance(value, list) and parameter.kind in LIST_KINDS:
            return [self.within_reach(parameter, item) for item in value]
        if not isinstance(value, str):
            return value
        if parameter.kind in RASTER_KINDS:
            return self._raster(RasterFile(value))
        if value.startswith("/vsimem/") and parameter.kind in ("models_input", "file_input"):
            return self._of_bytes(value)
        return self._table(value) if parameter.kind in TABLE_KINDS else value

    def _raster(self, raster: RasterFile) -> str:
        """What QGIS cannot open either is left to the engine, which says what is wrong."""
        source = raster.path
        if not raster.open_options and not any(
            _opened(part, gdal.OF_RASTER)
            for part in self._engine.unreadable_parts(source, self._feedback)
        ):
            return source
        dataset = _opened(source, gdal.OF_RASTER, raster.open_options)
        if not dataset or dataset.RasterCount == 0:
            return source
        # Results record their input's name.
        stem = re.sub(r"\W", "_", Path(self._engine.redacted(source)).stem)[:50]
        path = self._path_for(source, f"{stem}.tif")
        if _hides_gaps(dataset) and not raster.nodata:
            raise InputError(
                f"'{self.originals[path]}' has no nodata value, so the cells that none of its "
                "sources covers would be read as 0. Give it one."
            )
        self._note_files(dataset)
        self._write(gdal.Translate, path, dataset, creationOptions=RASTER_OPTIONS)
        if not self._to_keep:
            return path
        lasting = kept(path, _digest_of(path))
        self.originals[lasting] = self.originals.pop(path)
        return lasting

    def _note_files(self, dataset: Any) -> None:
        for file in dataset.GetFileList() or ():
            is_new = Path(file).resolve() not in self.files
            self.files.add(Path(file).resolve())
            if is_new and file.lower().endswith(".vrt") and (part := _opened(file, gdal.OF_RASTER)):
                self._note_files(part)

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
        self.originals[path] = self._engine.redacted(source)
        return path

    def _write(self, translate: Any, path: str, dataset: Any, **options: object) -> None:
        def goes_on(*unused: object) -> bool:
            return self._feedback.goes_on(0)

        try:
            with gdal.ExceptionMgr(), gdal.quiet_errors():
                translate(path, dataset, callback=goes_on, **options).FlushCache()
        except RuntimeError as error:
            if not goes_on():
                raise Cancelled from None
            reason = self._engine.redacted(str(error))
        else:
            return
        # Raised here, so that no traceback shows GDAL's own words.
        raise EngineError(f"'{self.originals[path]}' was not read: {reason}")


def kept(path: str, digest: str) -> str:
    """Moves a file to where it has the same name and time whenever its content is the same.

    A checkpoint knows its inputs by those. The file stays until a run with it succeeds.
    """
    folder = Path(QgsApplication.qgisSettingsDirPath(), "cache", "terracast")
    folder.mkdir(parents=True, exist_ok=True)
    place = folder / f"{Path(path).stem}-{digest[:16]}{Path(path).suffix}"
    shutil.move(path, place)
    os.utime(place, (0, 0))
    return str(place)


def _digest_of(path: str) -> str:
    digest = hashlib.sha256()
    with Path(path).open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()


def _opened(source: str, kind: int, options: Sequence[str] = ()) -> Any:
    with gdal.ExceptionMgr(useExceptions=False), gdal.quiet_errors():
        return gdal.OpenEx(source, kind, open_options=list(options))


def _hides_gaps(dataset: Any) -> bool:
    """The engine finds a mosaic's gaps from its sources, which a copy has lost."""
    band = dataset.GetRasterBand(1)
    if dataset.GetDriver().ShortName not in ("VRT", "GTI"):
        return False
    if band.GetMaskFlags() != gdal.GMF_ALL_VALID:
        return False
    if "VRTWarpedDataset" in "".join(dataset.GetMetadata("xml:VRT") or ()):
        return True
    coverage, _ = band.GetDataCoverageStatus(0, 0, band.XSize, band.YSize)
    return bool(coverage & gdal.GDAL_DATA_COVERAGE_STATUS_EMPTY)
