"""Computes and draws viewsheds off the main thread."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from qgis.core import QgsProcessingFeedback
from qgis.PyQt.QtCore import QObject, Qt, pyqtSignal
from qgis.PyQt.QtGui import QImage

import terracast

from ..layers import LayerExport
from .parameters import HEIGHT_UNIT, OUTPUT
from .screen import Screen


@dataclass(eq=False)
class Terrain:
    """A DEM that is read when it is first used. Only the worker's thread uses it."""

    source: terracast.RasterFile | LayerExport
    z_unit: str | None
    stamp: object
    """It changes with the file."""
    feedback: QgsProcessingFeedback = field(default_factory=QgsProcessingFeedback)
    """Cancel it to stop the pictures of this terrain."""
    _dem: terracast.PreparedDem | None = None
    _warnings: list[str] = field(default_factory=list)

    def viewshed(self, settings: dict[str, Any]) -> dict[str, Any]:
        progress = None if OUTPUT.key in settings else self._goes_on
        if self._dem is None:
            if isinstance(self.source, LayerExport):
                self.source = self.source.write(self.feedback)
            self._warnings.clear()
            unit: dict[str, Any] = {HEIGHT_UNIT.key: self.z_unit}
            self._dem = terracast.PreparedDem(
                self.source, **unit, progress=progress, warn=self._warnings.append
            )
        warnings = list(self._warnings)
        summary = self._dem.viewshed(**settings, progress=progress, warn=warnings.append)
        return summary | {"warnings": warnings}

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
        except terracast.Cancelled:
            pass
        except Exception as error:  # A future would keep it to itself.
            self._done.emit(Answer(request, failure=str(error) or type(error).__name__))

    def _pass_on(self, answer: Answer) -> None:
        if not (answer.request.screen and answer.request.terrain.feedback.isCanceled()):
            self.answered.emit(answer)
