"""From Python's values to the engine's. Only what a user gives as text is parsed there."""

import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _engine
from ._catalogue import Parameter
from ._engine import InputError
from ._raster import Crs, Raster, RasterFile, crs_text


@dataclass(frozen=True, eq=False)
class Coordinates:
    """A point (x, y), rows of points, or an extent (xmin, xmax, ymin, ymax), with a CRS."""

    values: ArrayLike
    crs: str | int | Crs | None = None


def argument_for(parameter: Parameter, value: object) -> "_engine._Argument | None":
    """Returns None for a parameter that is not set."""
    if parameter.is_output:
        if value is True:
            return _engine.Output.in_memory()
        return None if value is None or value is False else _path(parameter, value, "True")
    if value is None:
        return None
    if isinstance(value, Raster | RasterFile):
        return value._as_input()
    match parameter.kind:
        case "raster_input" | "mask_input":
            return _path(parameter, value, "a terracast.Raster")
        case "rasters_input":
            items = value if isinstance(value, list | tuple) else [value]
            return [_raster(parameter, item) for item in items]
        case "tables_input" | "models_input" if isinstance(value, list | tuple):
            return [_path(parameter, item, "a list of them") for item in value]
        case "layer_input" | "table_input" | "tables_input" | "models_input" | "file_input":
            return _path(parameter, value, "text")
        case "points_input" if isinstance(value, os.PathLike):
            return [os.fspath(value)]  # As a list, it cannot be mistaken for typed points.
        case "crs":
            return crs_text(value)
    return _typed(parameter, value)


def _raster(parameter: Parameter, value: object) -> _engine.Input:
    if isinstance(value, Raster | RasterFile):
        return value._as_input()
    return RasterFile(_path(parameter, value, "a terracast.Raster"))._as_input()


def _typed(parameter: Parameter, value: object) -> "_engine._Argument":
    if isinstance(value, Coordinates):
        if (table := _numbers(value.values, crs_text(value.crs))) is None:
            raise InputError(f"`{parameter.key}` must be numbers, or rows of equally many.")
        return table
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Real) and not (
        isinstance(value, int) and value.bit_length() > 1000
    ):
        return float(value)
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    if not _is_many(value) or not isinstance(value, Iterable):
        return str(value)
    items = value if isinstance(value, np.ndarray) else list(value)
    if len(items) == 0 and parameter.kind == "points_input":
        raise InputError(f"`{parameter.key}` is empty.")
    if (table := _numbers(items, "")) is not None:
        return table
    # What is left has text among it, or rows of unequal length.
    rows = [",".join(map(str, item)) if _is_many(item) else str(item) for item in items]
    if any(map(_is_many, items)) or (parameter.kind == "points_input" and "," in rows[0]):
        return ";".join(rows)
    return rows if parameter.kind == "list" else ",".join(rows)


def _numbers(values: ArrayLike, crs: str) -> _engine.Numbers | None:
    """Returns None unless the values are a list or a table of numbers."""
    try:
        array = np.asarray(values)
    except ValueError:
        return None
    if array.dtype.kind not in "iuf" or array.ndim not in (1, 2):
        return None
    return _engine.Numbers.of(np.ascontiguousarray(array, np.float64), crs)


def _is_many(value: object) -> bool:
    is_iterable = isinstance(value, Iterable) and getattr(value, "ndim", None) != 0
    return is_iterable and not isinstance(value, str)


def _path(parameter: Parameter, value: object, alternative: str) -> str:
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    raise InputError(
        f"`{parameter.key}` must be a path or {alternative}, not {type(value).__name__}."
    )
