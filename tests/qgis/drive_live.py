"""Runs inside the QGIS desktop: drags the live viewshed as a user would, and reports."""

import os
import shutil
import signal
import threading

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem, QgsProject
from qgis.PyQt.QtCore import QEvent, QPoint, QPointF, Qt
from qgis.PyQt.QtGui import QImage, QMouseEvent
from qgis.PyQt.QtWidgets import QApplication, QDockWidget, QDoubleSpinBox, QLabel
from qgis.utils import iface, unloadPlugin

from desktop import FOLDER, photograph, run, wait
from terracast_qgis.engine.client import Engine

CANVAS = iface.mapCanvas()
LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def mouse(kind, x, y):
    button = NONE if kind == QEvent.Type.MouseMove else LEFT
    held = NONE if kind == QEvent.Type.MouseButtonRelease else LEFT
    event = QMouseEvent(kind, QPointF(x, y), button, held, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(CANVAS.viewport(), event)


def save_canvas(name):
    """Where it is yellow, which only the colour of seen cells is."""
    wait(1500)
    image = CANVAS.viewport().grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.frombuffer(image.bits().asstring(image.sizeInBytes()), np.uint8)
    red, green, blue, _ = pixels.reshape(image.height(), -1, 4).astype(int).transpose(2, 0, 1)
    np.save(FOLDER / name, (red > blue + 100) & (green > blue + 60))


def watch_threads():
    """Gives the threads that asked for viewsheds, and the engines' processes."""
    threads, processes, viewshed = set(), [], Engine.viewshed

    def watched(engine, *arguments):
        threads.add(threading.current_thread().name)
        processes.append(engine.process)
        return viewshed(engine, *arguments)

    Engine.viewshed = watched
    return threads, processes


def drive():
    threads, processes = watch_threads()
    [dem] = QgsProject.instance().mapLayers().values()
    [action] = [each for each in iface.pluginToolBar().actions() if "Live" in each.text()]
    action.trigger()
    dock = iface.mainWindow().findChild(QDockWidget, "TerracastLiveViewshed")
    dock.findChild(QDoubleSpinBox, "observer_height").setValue(100)
    QgsProject.instance().setCrs(QgsCoordinateReferenceSystem("EPSG:3857"))
    wait(500)
    CANVAS.zoomToFullExtent()
    CANVAS.setRotation(20)
    save_canvas("before")

    x, y = CANVAS.width() // 2, CANVAS.height() // 2
    mouse(QEvent.Type.MouseButtonPress, x - 150, y)
    save_canvas("pressed")
    os.kill(processes[-1].pid, signal.SIGKILL)  # The drag must start another.
    for step in range(-150, 101, 5):
        mouse(QEvent.Type.MouseMove, x + step, y)
        wait(5)
    save_canvas("dragged")
    mouse(QEvent.Type.MouseButtonRelease, x + 100, y)
    photograph("dragged.png")
    at = CANVAS.getCoordinateTransform().toMapCoordinates(QPoint(x + 100, y))
    at = CANVAS.mapSettings().mapToLayerCoordinates(dem, at)
    report = {"observer": (at.x(), at.y()), "status": dock.findChild(QLabel, "status").text()}

    dock.keep.click()
    wait(10_000, QgsProject.instance().layersAdded)
    [kept] = set(QgsProject.instance().mapLayers().values()) - {dem}
    mouse(QEvent.Type.MouseButtonPress, 2, 2)
    mouse(QEvent.Type.MouseButtonRelease, 2, 2)
    save_canvas("kept")
    report["off_the_dem"] = dock.findChild(QLabel, "status").text()
    photograph("kept.png")
    shutil.copy(kept.source(), FOLDER / "kept.tif")
    mouse(QEvent.Type.MouseButtonPress, x, y)
    wait(1500)
    dock.keep.click()
    dock.close()
    wait(10_000, QgsProject.instance().layersAdded)
    report["layers_after_closing"] = QgsProject.instance().count()

    action.trigger()
    dock.z_unit.setCurrentIndex(2)
    mouse(QEvent.Type.MouseButtonPress, x, y)
    QgsProject.instance().removeMapLayer(dem)
    wait(1000)
    report["without_its_dem"] = [dock.z_unit.currentIndex(), dock.keep.isEnabled()]
    report["unloaded"] = unloadPlugin("terracast_qgis") and CANVAS.mapTool() is None
    return report | {
        "engines_left": sum(each.is_running() for each in processes),
        "threads": sorted(threads),
        "legend": [label for label, _ in kept.legendSymbologyItems()],
    }


run(drive)
