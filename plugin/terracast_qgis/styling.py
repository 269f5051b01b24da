"""Styles and names results as they are loaded. Processing ignores the .qml beside a result."""

from qgis.core import (
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
)
from qgis.PyQt import sip
from qgis.PyQt.QtXml import QDomDocument


class Styler(QgsProcessingLayerPostProcessorInterface):
    def __init__(self, style: str, caveat: str) -> None:
        super().__init__()
        self._style = style
        self._caveat = caveat

    def postProcessLayer(
        self, layer: QgsMapLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        if self._caveat and self._caveat not in layer.name():
            layer.setName(f"{layer.name()} ({self._caveat})")
        if not self._style:
            return
        document = QDomDocument()
        document.setContent(self._style)
        layer.importNamedStyle(document)
        layer.triggerRepaint()


# QGIS owns each styler, but it never runs unless Python holds it too.
_held: list[Styler] = []


def style_when_loaded(
    context: QgsProcessingContext, path: str, style: str, caveat: str, height: int
) -> None:
    if not context.willLoadLayerOnCompletion(path):
        return
    _held[:] = [styler for styler in _held if not sip.isdeleted(styler)]
    _held.append(Styler(style, caveat))
    details = context.layerToLoadOnCompletionDetails(path)
    details.setPostProcessor(_held[-1])
    details.layerSortKey = height
