"""Runs a tool by its name."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from . import _engine
from ._catalogue import Parameter, tools
from ._engine import InputError
from ._raster import Raster, RasterFile, crs_text


class InputWarning(UserWarning):
    """The result may be other than expected, and the message says why."""


def run(
    name: str,
    arguments: Mapping[str, object],
    *,
    progress: Callable[[float], bool | None] | None = None,
    warn: Callable[[str], object] | None = None,
    style: Callable[[str, str], object] | None = None,
) -> dict[str, Any]:
    """Runs a tool and gives its summary. The tools' own functions come here.

    `progress` takes the share done, from 0 to 1, and cancels by returning False. `warn` takes the
    warnings, which are otherwise issued as InputWarning. `style` takes the path and the QML of each
    layer that was written. All are called on the calling thread.
    """
    if name not in tools():
        raise InputError(f"There is no tool named {name!r}. There are: {', '.join(tools())}.")
    given = engine_arguments(name, with_main_output(name, arguments))
    return summary_of(_engine.run(name, given, *engine_feedback(progress, warn)), style)


def with_main_output(name: str, arguments: Mapping[str, object]) -> Mapping[str, object]:
    """It comes back in memory if it has no path, and is required or the only output."""
    parameters = tools()[name].parameters
    if arguments.get("output") is None and (
        parameters["output"].required
        or not any(arguments.get(key) for key, each in parameters.items() if each.is_output)
    ):
        return {**arguments, "output": True}
    return arguments


def engine_arguments(name: str, arguments: Mapping[str, object]) -> "_engine._Arguments":
    parameters = tools()[name].parameters
    if unknown := arguments.keys() - parameters.keys():
        raise InputError(f"{name} has no parameter `{min(unknown)}`.")
    given = {key: _argument(each, arguments.get(key)) for key, each in parameters.items()}
    return {key: argument for key, argument in given.items() if argument is not None}


def engine_feedback(
    progress: Callable[[float], bool | None] | None, warn: Callable[[str], object] | None
) -> "tuple[_engine._Progress, _engine._Warn]":
    def goes_on(share: float) -> bool:
        answer = progress(share) if progress else None
        return answer is None or bool(answer)

    return goes_on, warn or _issue_warning


def summary_of(
    answer: "_engine._Answer", style: Callable[[str, str], object] | None = None
) -> dict[str, Any]:
    text, rasters, tables, styles = answer
    summary: dict[str, Any] = json.loads(text)
    for key, (array, transform, crs, nodata, unit, bands) in rasters.items():
        cells = array.reshape(len(bands), -1, array.shape[1]) if len(bands) > 1 else array
        summary[key] = Raster(cells, tuple(transform), crs or None, nodata, unit, tuple(bands))
    for key, columns in tables.items():
        summary[key] = {column: np.array(values) for column, values in columns.items()}
    if style:
        for key, qml in styles.items():
            style(summary[key], qml)
    return summary


def _issue_warning(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=4)


def _argument(parameter: Parameter, value: object) -> str | _engine.Input | _engine.Output | None:
    if parameter.is_output:
        if value is True:
            return _engine.Output.in_memory()
        return None if value in (None, False) else _path(parameter, value, "True")
    if value is None:
        return None
    if isinstance(value, Raster | RasterFile):
        return value._as_input()
    if parameter.kind in ("raster_input", "mask_input"):
        return _path(parameter, value, "a terracast.Raster")
    if parameter.kind in ("tables_input", "models_input") and isinstance(value, list | tuple):
        return "".join(_path(parameter, item, "a list of them") + "\n" for item in value)
    if parameter.kind in ("layer_input", "table_input", "tables_input", "models_input"):
        return _path(parameter, value, "text")
    if parameter.kind == "points_input" and isinstance(value, Iterable) and not _is_scalar(value):
        items = list(value)
        if not items:
            raise InputError(f"`{parameter.key}` is empty.")
        return _text(items) if all(map(_is_scalar, items)) else ";".join(map(_text, items))
    return crs_text(value) if parameter.kind == "crs" else _text(value)


def _path(parameter: Parameter, value: object, alternative: str) -> str:
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    raise InputError(
        f"`{parameter.key}` must be a path or {alternative}, not {type(value).__name__}."
    )


def _text(value: object) -> str:
    """As a shell user would type it, since the engine parses and checks all front ends' values."""
    if isinstance(value, Mapping):
        return ",".join(f"{key}={item}" for key, item in value.items())
    if isinstance(value, Iterable) and not _is_scalar(value):
        return ",".join(str(item) for item in value)
    return str(value)


def _is_scalar(value: object) -> bool:
    is_many = isinstance(value, Iterable) and getattr(value, "ndim", None) != 0
    return isinstance(value, str) or not is_many
