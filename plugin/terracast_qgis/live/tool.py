"""Joins the toolbar's button, the dock, the canvas and the worker."""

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
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QAction, QFileDialog

import terracast

from ..layers import raster_argument
from ..messages import with_labels
from ..provider import FOLDER
from .canvas import DragTool, Overlay, observer_marker
from .dock import Dock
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
        self._was_opened = False
        self._overlay = Overlay(self._canvas)
        self._marker = observer_marker(self._canvas)
        self._worker = Worker()
        self._worker.answered.connect(self._take)

        self._dock = Dock()
        self._dock.report(INVITATION)
        self._dock.terrain_changed.connect(self._change_terrain)
        self._dock.settings_changed.connect(self._redraw)
        self._dock.keep.clicked.connect(self._keep)
        self._dock.save.clicked.connect(self._save)
        self._dock.closed.connect(self._close)
        iface.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self._dock)
        self._dock.hide()
        # QGIS shows the docks that were open when it last ended.
        iface.initializationCompleted.connect(self._dock.hide)

        self._action = QAction(QIcon(str(FOLDER / "terracast.svg")), "Live Viewshed", self)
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
        self._dock.terrain_changed.disconnect()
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
        self._ask(Screen.of(self._canvas.mapSettings()))

    def _keep(self) -> None:
        self._ask(None, output=QgsProcessingUtils.generateTempFilename("viewshed.tif"))

    def _save(self) -> None:
        path, _ = QFileDialog.getSaveFileName(self._dock, "Save Viewshed", "", "GeoTIFF (*.tif)")
        if path:  # The dialog has asked before it gives the name of an existing file.
            is_whole = path.lower().endswith((".tif", ".tiff"))
            self._ask(None, output=path if is_whole else f"{path}.tif", overwrite=is_whole)

    def _ask(self, screen: Screen | None, **output: object) -> None:
        layer = self._dock.dem.currentLayer()
        if self._observer is None:
            return
        if layer is None:
            self._dock.report("Add an elevation model to the project.")
            return
        try:
            terrain = self._terrain_of(layer)
        except QgsProcessingException as error:
            self._dock.report(str(error))
            return
        at = self._canvas.mapSettings().mapToLayerCoordinates(layer, self._observer)
        settings = {"observer": (at.x(), at.y()), "crop": True, **self._dock.settings(), **output}
        self._worker.ask(Request(terrain, settings, screen))

    def _terrain_of(self, layer: QgsRasterLayer) -> Terrain:
        """The user may have given the layer another source, CRS or nodata since it was read."""
        source = raster_argument(layer, QgsProcessingContext(), band=1)
        is_file = isinstance(source, terracast.RasterFile)
        if self._terrain is None or (is_file and source != self._terrain.source):
            self._dock.report("Reading the elevation model…")
            if self._terrain:
                self._terrain.feedback.cancel()
            self._terrain = Terrain(source, self._dock.z_unit.currentData())
        return self._terrain

    def _take(self, answer: Answer) -> None:
        tool = terracast.tools()["viewshed"]
        if answer.request.screen is None:
            if answer.failure:
                self._iface.messageBar().pushCritical(
                    "Terracast", with_labels(answer.failure, tool)
                )
            else:
                name = f"Viewshed from {answer.request.settings['observer_height']:g} m"
                QgsProject.instance().addMapLayer(QgsRasterLayer(answer.summary["output"], name))
            return

        self._overlay.show_picture(answer.picture, answer.request.screen)
        lines = [answer.failure]
        observer = QgsPointXY(*answer.request.settings["observer"])
        if answer.failure and not self._dock.dem.currentLayer().extent().contains(observer):
            lines = ["The observer is outside the DEM."]
        if summary := answer.summary:
            took = f"{1000 * summary['seconds']['compute']:.0f} ms on {summary['device']}"
            lines = [f"{summary['seen_km2']:.4g} km² seen, in {took}.", *summary["warnings"]]
        self._dock.report(with_labels("\n".join(lines), tool), has_result=not answer.failure)
