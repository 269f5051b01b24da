"""Runs a tool by its name."""

import json
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import _engine
from ._arguments import argument_for
from ._catalogue import tools
from ._engine import InputError
from ._raster import raster_of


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
    given = {key: argument_for(each, arguments.get(key)) for key, each in parameters.items()}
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
    summary |= {key: raster_of(result) for key, result in rasters.items()}
    for key, columns in tables.items():
        summary[key] = {column: np.array(values) for column, values in columns.items()}
    if style:
        for key, qml in styles.items():
            style(summary[key], qml)
    return summary


def _issue_warning(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=4)
