"""Draws one result of each family from the demo's projects: picture.py DEMO_FOLDER IMAGE"""

import sys
from pathlib import Path

from qgis.core import (
    QgsApplication,
    QgsCoordinateTransform,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProject,
)
from qgis.PyQt.QtCore import QRect, QSize, Qt
from qgis.PyQt.QtGui import QColor, QFont, QImage, QPainter

SIDE, GAP, CAPTION = 400, 8, 34
"""In pixels."""

# The caption, the project, the share of the first layer that is shown, and the layers.
PANELS = [
    (
        "Blade tips in sight",
        "wind_farm",
        0.7,
        ["Blade tips in sight", "Made-up turbines", "Terrain"],
    ),
    ("A winter day's sunlight", "demo", 0.4, ["Irradiation on 21 December", "Terrain"]),
    (
        "Airport risk (made-up model)",
        "airport",
        0.4,
        ["Individual risk (illustrative)", "Risk contours (illustrative)"],
    ),
    ("A landslide's peak thickness", "slide", 0.6, ["Peak thickness", "Terrain"]),
]


def map_of(path: Path, share: float, names: list[str]) -> QImage:
    project = QgsProject()
    project.read(str(path))
    layers = [project.mapLayersByName(name)[0] for name in names]
    to_map = QgsCoordinateTransform(layers[0].crs(), project.crs(), project)
    view = to_map.transformBoundingBox(layers[0].extent())
    view.scale(share)

    settings = QgsMapSettings()
    settings.setLayers([each for each in project.layerTreeRoot().layerOrder() if each in layers])
    settings.setDestinationCrs(project.crs())
    settings.setOutputSize(QSize(SIDE, SIDE))
    settings.setExtent(view)
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    return job.renderedImage()


def main(demo: Path, path: Path) -> None:
    application = QgsApplication([], False)
    application.initQgis()
    width = len(PANELS) * (SIDE + GAP) - GAP
    picture = QImage(width, SIDE + CAPTION, QImage.Format.Format_RGB32)
    picture.fill(QColor("white"))
    painter = QPainter(picture)
    painter.setFont(QFont("DejaVu Sans", 15))
    for index, (caption, project, share, names) in enumerate(PANELS):
        left = index * (SIDE + GAP)
        painter.drawImage(left, 0, map_of(demo / f"{project}.qgz", share, names))
        painter.drawText(QRect(left, SIDE, SIDE, CAPTION), Qt.AlignmentFlag.AlignCenter, caption)
    painter.end()
    if not picture.save(str(path), quality=88):
        sys.exit(f"{path} cannot be written.")
    application.exitQgis()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
