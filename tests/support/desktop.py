"""For scripts that run inside the QGIS desktop."""

import json
import os
import traceback
from pathlib import Path

from qgis.core import (
    QgsApplication,
    QgsHillshadeRenderer,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QEventLoop, QTimer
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


def layer_of(path):
    if path.suffix != ".tif":
        return QgsVectorLayer(str(path), path.stem)
    terrain = QgsRasterLayer(str(path), "Terrain")
    terrain.setRenderer(QgsHillshadeRenderer(terrain.dataProvider(), 1, 315, 45))
    return terrain


def run(drive):
    """Loads the job's layers, and reports what `drive` gives."""

    def main():
        try:
            iface.mainWindow().setGeometry(0, 0, 1530, 950)
            for path in JOB["layers"]:
                QgsProject.instance().addMapLayer(layer_of(Path(path)))
            wait(500)
            report = drive()
        except Exception:
            report = {"error": traceback.format_exc()}
        (FOLDER / "report.json").write_text(json.dumps(report))
        QgsProject.instance().clear()  # Or a prompt to save it would wait for ever.
        iface.actionExit().trigger()

    QTimer.singleShot(1000, main)
