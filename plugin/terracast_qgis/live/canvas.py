"""The live viewshed's parts on the map canvas."""

from __future__ import annotations

from qgis.core import QgsPointXY
from qgis.gui import QgsMapCanvas, QgsMapCanvasItem, QgsMapMouseEvent, QgsMapTool, QgsVertexMarker
from qgis.PyQt.QtCore import QRectF, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QImage, QPainter

from .screen import Screen


class DragTool(QgsMapTool):
    dragged = pyqtSignal(QgsPointXY)

    def __init__(self, canvas: QgsMapCanvas) -> None:
        super().__init__(canvas)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def canvasPressEvent(self, event: QgsMapMouseEvent) -> None:
        self.canvasMoveEvent(event)

    def canvasMoveEvent(self, event: QgsMapMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit(event.mapPoint())


class Overlay(QgsMapCanvasItem):
    """A picture of one screen. It vanishes when the map moves, and never shows in a wrong place."""

    def __init__(self, canvas: QgsMapCanvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._picture: QImage | None = None
        self._screen: Screen | None = None

    def show_picture(self, picture: QImage | None, screen: Screen | None) -> None:
        self.prepareGeometryChange()
        self._picture, self._screen = picture, screen
        self.updatePosition()
        self.update()

    def updatePosition(self) -> None:
        self.setVisible(
            bool(self._picture) and self._screen == Screen.of(self._canvas.mapSettings())
        )

    def boundingRect(self) -> QRectF:
        return QRectF(self._picture.rect()) if self._picture else QRectF()

    def paint(self, painter: QPainter, *unused: object) -> None:
        if self._picture:
            painter.drawImage(0, 0, self._picture)


def observer_marker(canvas: QgsMapCanvas) -> QgsVertexMarker:
    marker = QgsVertexMarker(canvas)
    marker.setIconType(QgsVertexMarker.IconType.ICON_CIRCLE)
    marker.setIconSize(12)
    marker.setPenWidth(2)
    marker.setColor(QColor("white"))
    marker.setFillColor(QColor("#d7191c"))
    marker.hide()
    return marker
