"""The provider, which loads even when the engine does not, and then says why."""

import sys

from qgis.core import Qgis, QgsMessageLog, QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from .about import ICON, plugin_version


def engine_problem() -> str:
    """Why the engine cannot be used, or nothing."""
    remedy = (
        f"Install terracast {plugin_version()} into the Python that QGIS uses ({sys.prefix}), "
        "from its conda package or its wheel, and start QGIS again."
    )
    try:
        import terracast
    except ImportError as error:
        return f"Terracast's engine cannot be loaded: {error}. {remedy}"
    if terracast.__version__ != plugin_version():
        return f"Terracast's engine has the version {terracast.__version__}. {remedy}"
    return ""


class Provider(QgsProcessingProvider):
    def __init__(self) -> None:
        super().__init__()
        self._problem = engine_problem()

    def id(self) -> str:
        return "terracast"

    def name(self) -> str:
        return "Terracast"

    def versionInfo(self) -> str:
        return plugin_version()

    def svgIconPath(self) -> str:
        return ICON

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def warningMessage(self) -> str:
        return self._problem

    def supportsNonFileBasedOutput(self) -> bool:
        return True

    def defaultRasterFileExtension(self) -> str:
        """The user's default, if it holds any number of bands of any precision."""
        preferred = str(super().defaultRasterFileExtension())
        return preferred if preferred in ("tif", "img") else "tif"

    def loadAlgorithms(self) -> None:
        if self._problem:
            QgsMessageLog.logMessage(self._problem, "Terracast", Qgis.MessageLevel.Critical)
            if sys.stderr:  # qgis_process shows no log.
                print(self._problem, file=sys.stderr)
            return

        import terracast

        from .algorithm import Algorithm

        for tool in terracast.tools().values():
            self.addAlgorithm(Algorithm(tool))
