"""Computes and draws viewsheds off the main thread."""

from __future__ import annotations

import contextlib
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from qgis.core import QgsProcessingFeedback
from qgis.PyQt.QtCore import QObject, Qt, pyqtSignal
from qgis.PyQt.QtGui import QImage

from ..copies import Copies
from ..engine.client import Engine, Feedback
from ..engine.errors import Cancelled
from ..engine.values import IN_MEMORY, RasterFile
from ..engines import start_engine
from ..layers import LayerExport
from ..messages import message_of
from .parameters import DEM, HEIGHT_UNIT, OUTPUT, TOOL
from .screen import Screen


@dataclass(eq=False)
class Terrain:
    """A DEM that an engine of its own reads at the first use. Only the worker's thread uses it."""

    source: RasterFile | LayerExport
    z_unit: str | None
    stamp: object
    """It changes with the file."""
    feedback: QgsProcessingFeedback = field(default_factory=QgsProcessingFeedback)
    """Cancel it to stop the pictures of this terrain."""
    _engine: Engine | None = None
    _warnings: list[str] = field(default_factory=list)

    def viewshed(self, settings: dict[str, Any]) -> dict[str, Any]:
        # A file that was asked for is written even after the dock has closed.
        feedback = Feedback() if OUTPUT.key in settings else Feedback(self._goes_on)
        if self._engine is None or not self._engine.process.is_running():
            self._warnings.clear()
            self._engine = self._prepare(feedback._replace(warn=self._warnings.append))
        result = self._engine.viewshed(TOOL, {OUTPUT.key: IN_MEMORY, **settings}, feedback)
        summary: dict[str, Any] = result["summary"]
        return summary | {"warnings": self._warnings + summary["warnings"]}

    def _prepare(self, feedback: Feedback) -> Engine:
        if isinstance(self.source, LayerExport):
            self.source = self.source.write(self.feedback)
        engine = start_engine()
        with contextlib.closing(Copies(engine, feedback)) as copies:
            dem = copies.within_reach(DEM, self.source)
            engine.prepare(TOOL, {DEM.key: dem, HEIGHT_UNIT.key: self.z_unit}, feedback)
        return engine

    def _goes_on(self, share: float) -> bool:
        return not self.feedback.isCanceled()


@dataclass(frozen=True)
class Request:
    terrain: Terrain
    settings: dict[str, Any]
    screen: Screen | None
    """None for a result that goes to a file."""


@dataclass(frozen=True)
class Answer:
    request: Request
    summary: dict[str, Any] = field(default_factory=dict)
    picture: QImage | None = None
    failure: str = ""


class Worker(QObject):
    """Of the pictures that wait, it draws only the latest. Files are all written."""

    answered = pyqtSignal(Answer)
    _done = pyqtSignal(Answer)

    def __init__(self) -> None:
        super().__init__()
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._latest_picture: Future[None] | None = None
        self._done.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)

    def ask(self, request: Request) -> None:
        if request.screen and self._latest_picture:
            self._latest_picture.cancel()  # Which does nothing to one that has begun.
        future = self._thread.submit(self._work, request)
        if request.screen:
            self._latest_picture = future

    def stop(self) -> None:
        self._thread.shutdown()

    def _work(self, request: Request) -> None:
        try:
            summary = request.terrain.viewshed(request.settings)
            picture = request.screen.picture_of(summary[OUTPUT.key]) if request.screen else None
            self._done.emit(Answer(request, summary, picture))
        except Cancelled:
            pass
        except Exception as error:  # A future would keep it to itself.
            self._done.emit(Answer(request, failure=message_of(error)))

    def _pass_on(self, answer: Answer) -> None:
        if not (answer.request.screen and answer.request.terrain.feedback.isCanceled()):
            self.answered.emit(answer)
