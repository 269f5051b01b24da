"""Joins the toolbar's button, the dock, the canvas and the worker."""

from __future__ import annotations

from osgeo import gdal
from qgis.core import (
    QgsPointXY,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingUtils,
    QgsProject,
    QgsRasterLayer,
)
from qgis.gui import QgisInterface
from qgis.PyQt.QtCore import QObject, Qt
from qgis.PyQt.QtGui import QAction, QIcon
from qgis.PyQt.QtWidgets import QFileDialog

from ..about import ICON
from ..engine.values import RasterFile
from ..layers import raster_argument
from ..messages import with_labels
from .canvas import DragTool, Overlay, observer_marker
from .dock import UNIT_LABEL, Dock
from .parameters import CROP, EYE_HEIGHT, HEIGHT_UNIT, OBSERVER, OUTPUT, OVERWRITE, TOOL
from .screen import Screen
from .worker import Answer, Request, Terrain, Worker

INVITATION = "Click or drag on the map to place the observer."


class LiveViewshed(QObject):
    def __init__(self, iface: QgisInterface) -> None:
        super().__init__()
        self._iface = iface
        self._canvas = iface.mapCanvas()
        self._observer: QgsPointXY | None = None
        """In the canvas's CRS."""
        self._terrain: Terrain | None = None
        self._dem_id = ""
        self._was_opened = False
        self._overlay = Overlay(self._canvas)
        self._marker = observer_marker(self._canvas)
        self._worker = Worker()
        self._worker.answered.connect(self._take)

        self._dock = Dock()
        self._dock.report(INVITATION)
        self._dock.dem.layerChanged.connect(self._forget_dem)
        QgsProject.instance().layersRemoved.connect(self._notice_removal)
        self._dock.z_unit.currentIndexChanged.connect(self._change_terrain)
        self._dock.settings_changed.connect(self._redraw)
        self._dock.keep.clicked.connect(self._keep)
        self._dock.save.clicked.connect(self._save)
        self._dock.closed.connect(self._close)
        iface.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self._dock)
        self._dock.hide()
        # QGIS shows the docks that were open when it last ended.
        iface.initializationCompleted.connect(self._dock.hide)

        self._action = QAction(QIcon(ICON), "Live Viewshed", self)
        self._action.setObjectName("TerracastLiveViewshedAction")  # For shortcuts.
        self._action.setCheckable(True)
        self._action.triggered.connect(self._open)
        iface.addToolBarIcon(self._action)
        iface.addPluginToRasterMenu("Terracast", self._action)

        self._tool = DragTool(self._canvas)
        self._tool.setAction(self._action)
        self._tool.dragged.connect(self._move_to)
        self._canvas.extentsChanged.connect(self._redraw)
        self._canvas.destinationCrsChanged.connect(self._clear)

    def unload(self) -> None:
        self._canvas.extentsChanged.disconnect(self._redraw)
        self._canvas.destinationCrsChanged.disconnect(self._clear)
        self._close()
        self._worker.stop()
        self._iface.removeToolBarIcon(self._action)
        self._iface.removePluginRasterMenu("Terracast", self._action)
        self._iface.removeDockWidget(self._dock)
        self._dock.dem.layerChanged.disconnect()
        QgsProject.instance().layersRemoved.disconnect(self._notice_removal)
        self._dock.deleteLater()
        for item in (self._overlay, self._marker):
            self._canvas.scene().removeItem(item)

    def _open(self) -> None:
        if not self._was_opened and isinstance(self._iface.activeLayer(), QgsRasterLayer):
            self._dock.dem.setLayer(self._iface.activeLayer())
        self._was_opened = True
        self._dock.setUserVisible(True)
        self._canvas.setMapTool(self._tool)
        self._action.setChecked(True)

    def _close(self) -> None:
        self._canvas.unsetMapTool(self._tool)
        self._clear()

    def _notice_removal(self, layer_ids: list[str]) -> None:
        """The list of layers may move on to another with no signal."""
        if self._dem_id in layer_ids:
            self._forget_dem()

    def _forget_dem(self) -> None:
        self._clear()
        self._dock.z_unit.setCurrentIndex(0)

    def _clear(self) -> None:
        self._observer = None
        self._marker.hide()
        self._dock.report(INVITATION)
        self._change_terrain()

    def _change_terrain(self) -> None:
        """Gives the DEM's memory back. The next request reads it anew."""
        if self._terrain:
            self._terrain.feedback.cancel()
        self._terrain = None
        self._overlay.show_picture(None, None)
        self._redraw()

    def _move_to(self, observer: QgsPointXY) -> None:
        self._observer = QgsPointXY(observer)
        self._marker.setCenter(observer)
        self._marker.show()
        self._dock.setUserVisible(True)
        self._redraw()

    def _redraw(self) -> None:
        self._ask(Screen.of(self._canvas.mapSettings()), {})

    def _keep(self) -> None:
        self._ask(None, {OUTPUT.key: QgsProcessingUtils.generateTempFilename("viewshed.tif")})

    def _save(self) -> None:
        dialog = QFileDialog(self._dock, "Save Viewshed", "", "GeoTIFF (*.tif)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("tif")
        if dialog.exec():  # It asks before it gives the name of an existing file.
            self._ask(None, {OUTPUT.key: dialog.selectedFiles()[0], OVERWRITE.key: True})

    def _ask(self, screen: Screen | None, output: dict[str, object]) -> None:
        layer = self._dock.dem.currentLayer()
        if self._observer is None:
            return
        if layer is None:
            self._dock.report("Add an elevation model to the project.")
            return
        self._dem_id = layer.id()
        try:
            terrain = self._terrain_of(layer)
        except QgsProcessingException as error:
            self._dock.report(str(error))
            return
        at = self._canvas.mapSettings().mapToLayerCoordinates(layer, self._observer)
        settings = {OBSERVER.key: (at.x(), at.y()), CROP.key: True} | self._dock.settings() | output
        self._worker.ask(Request(terrain, settings, screen))

    def _terrain_of(self, layer: QgsRasterLayer) -> Terrain:
        """The file, or the layer's CRS or nodata, may have changed since it was read."""
        source = raster_argument(layer, QgsProcessingContext(), band=1)
        stamp: object = layer.source()
        if isinstance(source, RasterFile):
            file = gdal.VSIStatL(source.path)
            stamp = (source, file and (file.size, file.mtime))
        if self._terrain is None or stamp != self._terrain.stamp:
            self._dock.report("Reading the elevation model…")
            if self._terrain:
                self._terrain.feedback.cancel()
            self._terrain = Terrain(source, self._dock.z_unit.currentData(), stamp)
        return self._terrain

    def _take(self, answer: Answer) -> None:
        if answer.request.screen is None:
            if answer.failure:
                self._iface.messageBar().pushCritical(
                    "Terracast", with_labels(answer.failure, TOOL)
                )
            else:
                name = f"Viewshed from {answer.request.settings[EYE_HEIGHT.key]:g} m"
                QgsProject.instance().addMapLayer(QgsRasterLayer(answer.summary[OUTPUT.key], name))
            return

        self._overlay.show_picture(answer.picture, answer.request.screen)
        lines = [answer.failure]
        observer = QgsPointXY(*answer.request.settings[OBSERVER.key])
        if answer.failure and not self._dock.dem.currentLayer().extent().contains(observer):
            lines = ["The observer is outside the DEM."]
        if summary := answer.summary:
            took = f"{1000 * summary['seconds']['compute']:.0f} ms on {summary['device']}"
            lines = [f"{summary['seen_km2']:.4g} km² seen, in {took}.", *summary["warnings"]]
        text = "\n".join(lines).replace(f"`{HEIGHT_UNIT.key}`", f'"{UNIT_LABEL}"')
        self._dock.report(with_labels(text, TOOL), has_result=not answer.failure)
