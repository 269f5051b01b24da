"""The provider. It lists the tools with or without an engine, so that models always open."""

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from .about import ICON, plugin_version
from .algorithm import Algorithm
from .engine.catalogue import tools
from .engine.errors import NoEngine
from .engines import find_program
from .messages import message_of


def _own_formats() -> list[str]:
    """The extensions of tables that a tool encodes itself, such as SEG-Y."""
    parameters = (each for tool in tools().values() for each in tool.parameters.values())
    return [name for each in parameters if each.kind == "table_output" for name in each.choices]


class Provider(QgsProcessingProvider):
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
        try:
            find_program()
        except NoEngine as error:
            return message_of(error)
        return ""

    def supportsNonFileBasedOutput(self) -> bool:
        return True

    def defaultRasterFileExtension(self) -> str:
        """The user's default, if it holds any number of bands of any precision."""
        preferred = str(super().defaultRasterFileExtension())
        return preferred if preferred in ("tif", "img") else "tif"

    def supportedOutputTableExtensions(self) -> list[str]:
        return [*super().supportedOutputTableExtensions(), *_own_formats()]

    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        """A dialog refuses any other, for a table too."""
        return [*super().supportedOutputVectorLayerExtensions(), *_own_formats()]

    def loadAlgorithms(self) -> None:
        for tool in tools().values():
            self.addAlgorithm(Algorithm(tool))
