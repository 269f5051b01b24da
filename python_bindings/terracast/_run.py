"""Runs a tool by its name."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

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
) -> dict[str, Any]:
    """Runs a tool and gives its summary. The tools' own functions come here.

    `progress` takes the share done, from 0 to 1, and cancels by returning False. `warn` takes the
    warnings, which are otherwise issued as InputWarning. Both are called on the calling thread.
    """
    if name not in tools():
        raise InputError(f"There is no tool named {name!r}. There are: {', '.join(tools())}.")
    parameters = tools()[name].parameters
    if unknown := arguments.keys() - parameters.keys():
        raise InputError(f"{name} has no parameter `{min(unknown)}`.")

    given = {}
    for key, parameter in parameters.items():
        argument = _argument(parameter, arguments.get(key))
        if argument is not None:
            given[key] = argument

    def goes_on(share: float) -> bool:
        answer = progress(share) if progress else None
        return answer is None or bool(answer)

    text, rasters = _engine.run(name, given, goes_on, warn or _issue_warning)
    summary: dict[str, Any] = json.loads(text)
    for key, (array, transform, crs, nodata, unit) in rasters.items():
        summary[key] = Raster(array, tuple(transform), crs or None, nodata, unit)
    return summary


def _issue_warning(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=4)


def _argument(parameter: Parameter, value: object) -> str | _engine.Input | _engine.Output | None:
    if parameter.kind == "raster_output":
        if value is True or (value is None and parameter.required):
            return _engine.Output.in_memory()
        return None if value in (None, False) else _path(parameter, value, "True")
    if value is None:
        return None
    if parameter.kind == "raster_input":
        if isinstance(value, Raster | RasterFile):
            return value._as_input()
        return _path(parameter, value, "a terracast.Raster")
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
    is_scalar = isinstance(value, str) or getattr(value, "ndim", None) == 0
    if isinstance(value, Iterable) and not is_scalar:
        return ",".join(str(item) for item in value)
    return str(value)
