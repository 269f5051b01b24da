"""Rasters as arguments and results."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._engine import InputError

_ENGINE_TYPES = [np.dtype(name) for name in ("f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4")]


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

    `array` has rows and columns, or bands, rows and columns. Its NaN and masked cells are nodata,
    as are those equal to `nodata`. `transform` is GDAL's six numbers (x of the corner, cell width,
    0, y of the corner, 0, cell height) or an `affine.Affine`. An image that has no place has None.
    `unit` is that of the values, such as "m" or "ft".

    `bands` describes each band. In a time series, `times` has each band's start and end, with their
    time zone. An end may be None.
    """

    array: NDArray[Any]
    transform: Sequence[float] | Affine | None = None
    crs: str | int | Crs | None = None
    nodata: float | None = None
    unit: str = ""
    bands: Sequence[str] = ()
    times: Sequence[tuple[datetime, datetime | None]] = field(default=(), kw_only=True)

    def _as_input(self) -> _engine.Input:
        numbers = self.transform.to_gdal() if isinstance(self.transform, Affine) else self.transform
        if numbers is not None and len(numbers) != 6:
            raise InputError(
                f"A Raster's transform must be GDAL's six numbers, not {tuple(numbers)}."
            )
        return _engine.Input.array(
            _as_bands(np.asanyarray(self.array)),
            None if numbers is None else [float(number) for number in numbers],
            crs_text(self.crs),
            None if self.nodata is None else float(self.nodata),
            self.unit,
            list(self.bands),
            [
                (_seconds(start), None if end is None else _seconds(end))
                for start, end in self.times
            ],
        )


def raster_of(result: tuple[Any, ...]) -> Raster:
    """Makes a Raster of the engine's result, whose bands lie one below the other."""
    array, transform, crs, nodata, unit, bands, times = result
    return Raster(
        array.reshape(len(bands), -1, array.shape[1]) if len(bands) > 1 else array,
        transform and tuple(transform),
        crs or None,
        nodata,
        unit,
        tuple(bands),
        times=tuple(
            (
                datetime.fromtimestamp(start, UTC),
                None if end is None else datetime.fromtimestamp(end, UTC),
            )
            for start, end in times
        ),
    )


def _seconds(time: datetime) -> float:
    if not isinstance(time, datetime) or time.utcoffset() is None:
        raise InputError(f"A Raster's times must be datetimes with a time zone, not {time!r}.")
    return time.timestamp()


def _as_bands(array: NDArray[Any]) -> NDArray[Any]:
    """Gives the array three axes. It is copied only if the engine cannot read it where it lies."""
    if array.ndim not in (2, 3) or array.size == 0 or array.dtype.kind not in "iuf":
        raise InputError(
            "A Raster's array must be rows and columns of real numbers, in one band or several, "
            f"not {array.dtype} of the shape {array.shape}."
        )
    if array.ndim == 3 and array.shape[2] in (3, 4) and min(array.shape[:2]) > 16:
        raise InputError(
            f"A Raster's array has its bands first, but {array.shape} looks like a picture with "
            "its colours last. Give np.moveaxis(array, 2, 0)."
        )
    if np.ma.is_masked(array) or array.dtype not in _ENGINE_TYPES:
        array = array.astype(np.float32 if np.can_cast(array.dtype, np.float32) else np.float64)
    cells: NDArray[Any] = (
        np.ma.filled(array, np.nan) if np.ma.is_masked(array) else np.asarray(array)
    )
    if not cells.flags.aligned or 0 in cells.strides:
        cells = cells.copy()
    return cells if cells.ndim == 3 else cells[np.newaxis]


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
