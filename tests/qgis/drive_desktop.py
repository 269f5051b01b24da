"""Runs inside the QGIS desktop: fills in a tool's dialog as a user would, and reports."""

import processing
from qgis.core import (
    Qgis,
    QgsInterval,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
    QgsVectorLayerTemporalContext,
)
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QAbstractButton, QDockWidget, QGroupBox, QScrollArea, QTabWidget
from qgis.utils import iface

from desktop import JOB, photograph, run, wait


def bands_played(layer):
    """The band, or the count of features, in the first frames after "Set to Full Range"."""
    if not layer.temporalProperties().isActive():
        return []
    dock = iface.mainWindow().findChild(QDockWidget, "Temporal Controller")
    buttons = {button.toolTip().lower(): button for button in dock.findChildren(QAbstractButton)}
    for words in ("animated", "full range"):
        next(button for tip, button in buttons.items() if words in tip).click()
    controller = iface.mapCanvas().temporalController()
    controller.setFrameDuration(QgsInterval(1, Qgis.TemporalUnit[JOB["frame"]]))
    frames = [controller.dateTimeRangeForFrameNumber(frame) for frame in range(3)]
    if isinstance(layer, QgsRasterLayer):
        return [layer.temporalProperties().bandForTemporalRange(layer, frame) for frame in frames]
    for frame in (1, controller.totalFrameCount() // 2):
        controller.setCurrentFrameNumber(frame)
        photograph("first_frame.png" if frame == 1 else "later_frame.png")
    filters = (
        layer.temporalProperties().createFilterString(QgsVectorLayerTemporalContext(), frame)
        for frame in frames
    )
    return [len(list(layer.getFeatures(each))) for each in filters]


def legend_of(layer):
    if isinstance(layer, QgsRasterLayer):
        return [label for label, _ in layer.legendSymbologyItems()]
    return [item.label() for item in layer.renderer().legendSymbolItems()]


def drive():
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

    finished = []
    dialog.algorithmFinished.connect(lambda *_: finished.append(True))
    QTimer.singleShot(0, dialog.runButton().click)
    wait(500)
    assert dialog.findChild(QTabWidget).currentIndex() == 1, "the dialog refused to run"
    if not finished:
        wait(120_000, dialog.algorithmFinished)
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


run(drive)
