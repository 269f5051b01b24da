"""Adds the plugin's parts to QGIS, and takes them away."""

from __future__ import annotations

from qgis.core import QgsApplication
from qgis.gui import QgisInterface

from .engines import ENGINES
from .live.tool import LiveViewshed
from .provider import Provider
from .setup.menu import EngineMenu


class Plugin:
    def __init__(self, iface: QgisInterface | None) -> None:
        self._iface = iface
        self._provider: Provider | None = None
        self._desktop: list[LiveViewshed | EngineMenu] = []

    def initProcessing(self) -> None:
        if self._provider is None:
            self._provider = Provider()
            QgsApplication.processingRegistry().addProvider(self._provider)

    def initGui(self) -> None:
        """The desktop calls only this, and qgis_process only initProcessing()."""
        self.initProcessing()
        self._desktop = [LiveViewshed(self._iface), EngineMenu(self._iface)]

    def unload(self) -> None:
        while self._desktop:
            self._desktop.pop().unload()
        if self._provider is not None:
            QgsApplication.processingRegistry().removeProvider("terracast")
            self._provider = None
        ENGINES.close_idle()
