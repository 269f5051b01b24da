"""Terracast's tools in QGIS Processing."""

from qgis.core import QgsApplication
from qgis.gui import QgisInterface

from .provider import Provider


class Plugin:
    def __init__(self, iface: QgisInterface | None) -> None:
        self._iface = iface
        self._provider: Provider | None = None

    def initProcessing(self) -> None:
        if self._provider is None:
            self._provider = Provider()
            QgsApplication.processingRegistry().addProvider(self._provider)

    def initGui(self) -> None:
        """The desktop calls only this, and qgis_process only initProcessing()."""
        self.initProcessing()
        if self._iface and self._provider and (problem := self._provider.warningMessage()):
            self._iface.messageBar().pushCritical("Terracast", problem)

    def unload(self) -> None:
        if self._provider is not None:
            QgsApplication.processingRegistry().removeProvider("terracast")
            self._provider = None


def classFactory(iface: QgisInterface | None) -> Plugin:
    return Plugin(iface)
