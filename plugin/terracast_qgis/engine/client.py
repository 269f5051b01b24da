"""Requests to one `terracast serve`, whose protocol is in the manual."""

from __future__ import annotations

import os
import time
import weakref
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..about import plugin_version
from .catalogue import Tool
from .errors import Cancelled, EngineError, InputError, NoEngine
from .process import Process
from .values import encoded

# They point at QGIS's GDAL and PROJ, whose versions are not the engine's.
HOST_VARIABLES = ("PROJ_DATA", "PROJ_LIB", "GDAL_DATA", "GDAL_DRIVER_PATH")

POLL_SECONDS = 0.05
START_SECONDS = 60  # A virus scanner reads every library at the first start.
CANCEL_SECONDS = 10  # An engine that takes longer waits for a network, and is killed.

ERRORS = {"bad_input": InputError, "cancelled": Cancelled}


class Feedback(NamedTuple):
    """Both are called on the thread that made the request."""

    goes_on: Callable[[float], bool] = lambda share: True
    """Takes the share done, many times a second, and cancels by returning False."""
    warn: Callable[[str], object] = lambda message: None


class Raster(NamedTuple):
    cols: int
    rows: int
    transform: list[float]
    crs: str
    cells: bytes


class Engine:
    """It serves one request at a time, and its process ends when it is closed or dropped."""

    def __init__(self, program: Path, grid_folders: Iterable[str] = ()) -> None:
        self.program = program
        command = [str(program), "serve", *(f"--grids={folder}" for folder in grid_folders)]
        environment = {key: each for key, each in os.environ.items() if key not in HOST_VARIABLES}
        try:
            self.process = Process(command, environment)
        except OSError as error:
            raise NoEngine(f"'{program}' cannot be started: {error.strerror}.") from error
        self.close = weakref.finalize(self, self.process.close)
        greeting = self.process.receive(START_SECONDS)
        if greeting is None:
            ending = self.process.how_it_ended()
            self.close()
            raise NoEngine(
                f"'{program}' did not start as the engine of Terracast {plugin_version()} "
                f"({ending})."
            )
        if (version := greeting.get("version", "unknown")) != plugin_version():
            self.process.kill()
            raise NoEngine(
                f"'{program}' has the version {version}, and the plugin needs {plugin_version()}."
            )

    def run(self, tool: Tool, arguments: Mapping[str, object], feedback: Feedback) -> Any:
        """Returns the `summary`, with any raster in memory, and the `styles` by outputs' keys."""
        return self._ask({"run": tool.name, "arguments": encoded(tool, arguments)}, feedback)

    def prepare(self, tool: Tool, arguments: Mapping[str, object], feedback: Feedback) -> None:
        """Reads a DEM and keeps it for viewshed(). The arguments are some of that `tool`'s."""
        self._ask({"prepare": encoded(tool, arguments)}, feedback)

    def viewshed(self, tool: Tool, arguments: Mapping[str, object], feedback: Feedback) -> Any:
        return self._ask({"viewshed": encoded(tool, arguments)}, feedback)

    def recognises(self, source: str, feedback: Feedback) -> bool:
        """Whether it can reach that file or address, and has a driver for it."""
        return bool(self._ask({"recognises": source}, feedback))

    def unreadable_parts(self, raster: str, feedback: Feedback) -> list[str]:
        """The raster itself, or some sources of a mosaic, if it cannot open them."""
        return list(self._ask({"unreadable": raster}, feedback))

    def redacted(self, text: str) -> str:
        """Without passwords and tokens."""
        return str(self._ask({"redact": text}, Feedback()))

    def _ask(self, request: dict[str, object], feedback: Feedback) -> Any:
        self.process.send({**request, **_working_folder(), "wait": True})
        try:
            reply, rasters = self._await_reply(feedback)
        except BaseException:
            self.close()  # The rest of this reply would be taken for the next one.
            raise
        if reply.get("restart"):
            self.close()
        if "error" in reply:
            raise ERRORS.get(reply["error"], EngineError)(reply["message"])
        if rasters:
            reply["result"]["summary"].update(rasters)
        return reply["result"]

    def _await_reply(self, feedback: Feedback) -> tuple[dict[str, Any], dict[str, Raster]]:
        rasters: dict[str, Raster] = {}
        share = 0.0
        deadline = None
        while (message := self.process.receive(POLL_SECONDS)) is not None:
            if "result" in message or "error" in message:
                return message, rasters
            if "warning" in message:
                feedback.warn(message["warning"])
            if "raster" in message:
                rasters[message["raster"]] = Raster(*(message[key] for key in Raster._fields))
            share = message.get("progress", share)
            if deadline is None and not feedback.goes_on(share):
                self.process.send({"cancel": True})
                deadline = time.monotonic() + CANCEL_SECONDS
            if deadline is None and message.get("progress", 0) >= 1:
                self.process.send({"proceed": True})
            if deadline is not None and time.monotonic() > deadline:
                self.process.kill()
                raise Cancelled
        raise EngineError(
            f"Terracast's engine stopped unexpectedly ({self.process.how_it_ended()}). "
            "The next run starts a new one."
        )


def _working_folder() -> dict[str, str]:
    """For relative paths. A script may have changed it, or deleted it."""
    try:
        return {"folder": str(Path.cwd())}
    except FileNotFoundError:
        return {}
