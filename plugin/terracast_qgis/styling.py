"""Styles results as they are loaded. Processing ignores the .qml beside a result."""

from qgis.core import (
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
)
from qgis.PyQt import sip
from qgis.PyQt.QtXml import QDomDocument


class Styler(QgsProcessingLayerPostProcessorInterface):
    def __init__(self, style: str) -> None:
        super().__init__()
        self._style = style

    def postProcessLayer(
        self, layer: QgsMapLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        document = QDomDocument()
        document.setContent(self._style)
        layer.importNamedStyle(document)
        layer.triggerRepaint()


# QGIS owns each styler, but it never runs unless Python holds it too.
_held: list[Styler] = []


def style_when_loaded(context: QgsProcessingContext, path: str, style: str) -> None:
    if not context.willLoadLayerOnCompletion(path):
        return
    _held[:] = [styler for styler in _held if not sip.isdeleted(styler)]
    _held.append(Styler(style))
    context.layerToLoadOnCompletionDetails(path).setPostProcessor(_held[-1])
