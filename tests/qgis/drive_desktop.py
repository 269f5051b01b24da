"""Runs inside the QGIS desktop: fills in a tool's dialog as a user would, and reports."""

import json
import os
import traceback
from pathlib import Path

import processing
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsHillshadeRenderer,
    QgsInterval,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QEventLoop, QTimer
from qgis.PyQt.QtWidgets import QAbstractButton, QDockWidget, QGroupBox, QScrollArea, QTabWidget
from qgis.utils import iface

JOB = json.loads(os.environ["TERRACAST_DESKTOP_JOB"])
FOLDER = Path(JOB["folder"])


def wait(milliseconds, signal=None):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    if signal:
        signal.connect(loop.quit)
    loop.exec()


def photograph(name):
    wait(1000)
    QgsApplication.primaryScreen().grabWindow(0).save(str(FOLDER / f"{JOB['tool']}_{name}"))


def bands_played(layer):
    """The bands of the temporal controller's first frames, after "Set to Full Range"."""
    if not layer.temporalProperties().isActive():
        return []
    dock = iface.mainWindow().findChild(QDockWidget, "Temporal Controller")
    buttons = {button.toolTip().lower(): button for button in dock.findChildren(QAbstractButton)}
    for words in ("animated", "full range"):
        next(button for tip, button in buttons.items() if words in tip).click()
    controller = iface.mapCanvas().temporalController()
    controller.setFrameDuration(QgsInterval(1, Qgis.TemporalUnit[JOB["frame"]]))
    frames = [controller.dateTimeRangeForFrameNumber(frame) for frame in range(3)]
    return [layer.temporalProperties().bandForTemporalRange(layer, frame) for frame in frames]


def layer_of(path):
    if path.suffix != ".tif":
        return QgsVectorLayer(str(path), path.stem)
    terrain = QgsRasterLayer(str(path), "Terrain")
    terrain.setRenderer(QgsHillshadeRenderer(terrain.dataProvider(), 1, 315, 45))
    return terrain


def legend_of(layer):
    if isinstance(layer, QgsRasterLayer):
        return [label for label, _ in layer.legendSymbologyItems()]
    return [item.label() for item in layer.renderer().legendSymbolItems()]


def drive():
    iface.mainWindow().setGeometry(0, 0, 1530, 950)
    for path in JOB["layers"]:
        QgsProject.instance().addMapLayer(layer_of(Path(path)))
    wait(500)

    dialog = processing.createAlgorithmDialog(f"terracast:{JOB['tool']}")
    dialog.setGeometry(560, 40, 930, 880)
    dialog.show()
    dialog.setParameters(JOB["parameters"])
    photograph("dialog.png")
    [advanced] = [box for box in dialog.findChildren(QGroupBox) if "Advanced" in box.title()]
    advanced.setProperty("collapsed", False)
    wait(300)
    dialog.mainWidget().findChild(QScrollArea).verticalScrollBar().setValue(250)
    photograph("advanced.png")

    QTimer.singleShot(0, dialog.runButton().click)
    wait(120_000, dialog.algorithmFinished)
    assert dialog.findChild(QTabWidget).currentIndex() == 1, "the log is not shown"
    photograph("log.png")
    dialog.close()
    iface.mapCanvas().zoomToFullExtent()
    iface.mapCanvas().zoomByFactor(JOB["zoom"])
    photograph("result.png")

    return {
        layer.name(): {
            "source": layer.source(),
            "name": layer.name(),
            "renderer": layer.isSpatial() and layer.renderer().type(),
            "plays": bands_played(layer),
            "legend": layer.isSpatial() and legend_of(layer),
            "labelled": isinstance(layer, QgsVectorLayer) and layer.labelsEnabled(),
        }
        for layer in QgsProject.instance().mapLayers().values()
    }


def main():
    try:
        report = {"layers": drive()}
    except Exception:
        report = {"error": traceback.format_exc()}
    (FOLDER / "report.json").write_text(json.dumps(report))
    QgsProject.instance().clear()  # Or a prompt to save it would wait for ever.
    iface.actionExit().trigger()


QTimer.singleShot(1000, main)
