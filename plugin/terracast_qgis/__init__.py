"""Terracast's tools in QGIS Processing, and the live viewshed."""

from typing import TYPE_CHECKING

from qgis.core import QgsApplication
from qgis.gui import QgisInterface

from .provider import Provider

if TYPE_CHECKING:
    from .live.tool import LiveViewshed


class Plugin:
    def __init__(self, iface: QgisInterface | None) -> None:
        self._iface = iface
        self._provider: Provider | None = None
        self._live: LiveViewshed | None = None

    def initProcessing(self) -> None:
        if self._provider is None:
            self._provider = Provider()
            QgsApplication.processingRegistry().addProvider(self._provider)

    def initGui(self) -> None:
        """The desktop calls only this, and qgis_process only initProcessing()."""
        self.initProcessing()
        if not (self._iface and self._provider):
            return
        if problem := self._provider.warningMessage():
            self._iface.messageBar().pushCritical("Terracast", problem)
            return

        from .live.tool import LiveViewshed  # It needs the engine.

        self._live = LiveViewshed(self._iface)

    def unload(self) -> None:
        if self._live is not None:
            self._live.unload()
            self._live = None
        if self._provider is not None:
            QgsApplication.processingRegistry().removeProvider("terracast")
            self._provider = None


def classFactory(iface: QgisInterface | None) -> Plugin:
    return Plugin(iface)
