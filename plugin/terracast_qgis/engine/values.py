"""From Python's values to those of a request. Only what a user gives as text is parsed there."""

from __future__ import annotations

import math
import numbers
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .catalogue import Parameter, Tool
from .errors import InputError

IN_MEMORY = {"in_memory": True}
"""For a raster output whose cells come back through the pipe."""


@dataclass(frozen=True)
class Coordinates:
    """A point (x, y) or an extent (xmin, xmax, ymin, ymax)."""

    values: Sequence[float]
    crs: str = ""


@dataclass(frozen=True)
class RasterFile:
    """A raster, with the corrections that its layer makes to what the file declares."""

    path: str
    crs: str = ""
    nodata: Sequence[tuple[float, float]] = ()
    """Further ranges of stored values. Their ends may be infinite."""
    use_nodata_tag: bool = True
    open_options: Sequence[str] = ()
    """The engine takes none, so a raster that has any must be copied first."""


def encoded(tool: Tool, arguments: Mapping[str, object]) -> dict[str, object]:
    return {key: _encoded(tool.parameters[key], value) for key, value in arguments.items()}


def _encoded(parameter: Parameter, value: Any) -> object:
    if value is None or value is IN_MEMORY:
        return value
    if isinstance(value, RasterFile):
        nodata = [[end if math.isfinite(end) else None for end in ends] for ends in value.nodata]
        return {
            "raster": value.path,
            "crs": value.crs,
            "nodata": nodata,
            "use_nodata_tag": value.use_nodata_tag,
        }
    if isinstance(value, Coordinates):
        if all(map(_is_number, value.values)):
            return {"numbers": list(value.values), "crs": value.crs}
        return _spelled(value.values)
    if parameter.kind in ("rasters_input", "tables_input", "models_input") and _is_many(value):
        return [_listed(parameter, item) for item in value]
    if parameter.kind == "points_input" and isinstance(value, os.PathLike):
        return [os.fspath(value)]  # As a list, it cannot be mistaken for typed points.
    if parameter.kind.endswith("_input") and parameter.kind != "points_input":
        return _path(parameter, value)
    return _typed(parameter, value.tolist() if hasattr(value, "tolist") else value)


def _listed(parameter: Parameter, item: object) -> object:
    if parameter.kind != "rasters_input":
        return _path(parameter, item)
    raster = item if isinstance(item, RasterFile) else RasterFile(_path(parameter, item))
    return _encoded(parameter, raster)


def _typed(parameter: Parameter, value: Any) -> object:
    if isinstance(value, bool):
        return value
    if _is_number(value):
        return float(value)
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    if not _is_many(value):
        return str(value)
    if all(map(_is_number, value)):
        return {"numbers": [float(item) for item in value]}
    rows = [_spelled(item) for item in value]
    if any(map(_is_many, value)) or (parameter.kind == "points_input" and "," in rows[0]):
        return ";".join(rows)
    return rows if parameter.kind == "list" else ",".join(rows)


def _is_number(value: Any) -> bool:
    """JSON has no NaN and no infinity, so those go as text, for the engine to refuse."""
    is_real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_real and bool(-sys.float_info.max <= value <= sys.float_info.max)


def _is_many(value: object) -> bool:
    return isinstance(value, (list, tuple))


def _spelled(value: Any) -> str:
    return ",".join(map(str, value)) if _is_many(value) else str(value)


def _path(parameter: Parameter, value: object) -> str:
    if isinstance(value, (str, os.PathLike)):
        return str(os.fspath(value))
    raise InputError(f"`{parameter.key}` must be a layer or a path, not {type(value).__name__}.")
