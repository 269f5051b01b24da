"""Finds the engine's program, and keeps a process ready for the next run."""

from __future__ import annotations

import contextlib
import os
import sysconfig
import threading
from collections.abc import Iterator
from pathlib import Path

from qgis.core import QgsApplication, QgsProjUtils, QgsSettings

from .about import plugin_version
from .engine import archive
from .engine.client import Engine
from .engine.errors import NoEngine

SETTING = "terracast/engine"


def profile_folder() -> Path:
    return Path(QgsApplication.qgisSettingsDirPath(), "terracast")


def chosen_program() -> str:
    return str(QgsSettings().value(SETTING, ""))


def find_program() -> Path:
    """The one that is set, or else the profile's, or else the first on the PATH."""
    if chosen := chosen_program():
        if Path(chosen).is_file():
            return Path(chosen).absolute()
        raise NoEngine(f"The engine that was chosen, '{chosen}', is missing.")
    # A QGIS from conda may have been started without its environment's PATH.
    folders = [sysconfig.get_path("scripts"), *os.get_exec_path()]
    on_path = (Path(folder, archive.PROGRAM) for folder in folders if Path(folder).is_absolute())
    for program in (archive.program_in(profile_folder()), *on_path):
        if os.path.isfile(program):  # noqa: PTH113 (a folder on the PATH may be unreadable)
            return program
    raise NoEngine(f"The engine of Terracast {plugin_version()} is not installed.")


def start_engine() -> Engine:
    return Engine(find_program(), QgsProjUtils.searchPaths())


class Engines:
    """Each running job has a process of its own. One stays up, which keeps its GPU started."""

    def __init__(self) -> None:
        self._idle: Engine | None = None
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def borrowed(self) -> Iterator[Engine]:
        engine = self._swap(None)
        if not (engine and engine.process.is_running() and engine.program == find_program()):
            engine = start_engine()
        try:
            yield engine
        finally:
            if other := self._swap(engine):
                other.close()

    def close_idle(self) -> None:
        """Waits for its end, since Windows cannot replace a program that is running."""
        if engine := self._swap(None):
            engine.close()
            engine.process.wait(seconds=5)

    def _swap(self, engine: Engine | None) -> Engine | None:
        with self._lock:
            self._idle, engine = engine, self._idle
        return engine


ENGINES = Engines()
