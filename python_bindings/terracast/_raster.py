"""Rasters as arguments and results."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._engine import InputError


@runtime_checkable
class Affine(Protocol):
    """A transform of rasterio's, whose numbers are in another order than GDAL's."""

    def to_gdal(self) -> Sequence[float]: ...


@runtime_checkable
class Crs(Protocol):
    """A CRS of rasterio's or pyproj's."""

    def to_wkt(self) -> str: ...


def crs_text(crs: object) -> str:
    if isinstance(crs, Crs):
        return crs.to_wkt()
    if isinstance(crs, int):
        return f"EPSG:{crs}"
    return "" if crs is None else str(crs)


@dataclass(frozen=True, eq=False)
class Raster:
    """A raster in memory.

    `array` has rows and columns. Its NaN and masked cells are nodata, as are those equal to
    `nodata`. `transform` is GDAL's six numbers (x of the corner, cell width, 0, y of the corner, 0,
    cell height) or an `affine.Affine`. `unit` is that of the values, such as "m" or "ft".

    A result of several bands has them as the array's first axis. `bands` describes each.
    """

    array: NDArray[Any]
    transform: Sequence[float] | Affine
    crs: str | int | Crs | None = None
    nodata: float | None = None
    unit: str = ""
    bands: Sequence[str] = ()

    def _as_input(self) -> _engine.Input:
        array = np.asanyarray(self.array)
        if array.ndim != 2 or array.size == 0 or array.dtype.kind not in "iuf":
            raise InputError(
                "A Raster's array must be rows and columns of real numbers, "
                f"not {array.dtype} of the shape {array.shape}."
            )
        transform = self.transform
        numbers = tuple(transform.to_gdal() if isinstance(transform, Affine) else transform)
        if len(numbers) != 6:
            raise InputError(f"A Raster's transform must be GDAL's six numbers, not {numbers}.")
        precision = np.float32 if np.can_cast(array.dtype, np.float32) else np.float64
        values = np.ma.filled(array.astype(precision, copy=False), np.nan)
        return _engine.Input.array(
            np.ascontiguousarray(values),
            [float(number) for number in numbers],
            crs_text(self.crs),
            None if self.nodata is None else float(self.nodata),
            self.unit,
            self.bands[0] if len(self.bands) == 1 else "",
        )


@dataclass(frozen=True)
class RasterFile:
    """A raster file with corrections to what it declares, as a QGIS layer can have.

    `crs` replaces the file's. `nodata` lists further ranges of stored values, as (low, high).
    """

    path: str | os.PathLike[str]
    crs: str | int | Crs | None = None
    nodata: Sequence[tuple[float, float]] = ()
    use_nodata_tag: bool = True

    def _as_input(self) -> _engine.Input:
        return _engine.Input.file(
            os.fspath(self.path), crs_text(self.crs), self.nodata, self.use_nodata_tag
        )
