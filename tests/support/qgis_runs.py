"""Runs the viewshed through Processing, inside the tests' own process."""

import processing
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProject,
    QgsRasterLayer,
)

from dems import OBSERVER_TEXT, read


class Log(QgsProcessingFeedback):
    def __init__(self):
        super().__init__()
        self.warnings = []

    def pushWarning(self, warning):
        self.warnings.append(warning)


def run(dem, feedback=None, project_crs="EPSG:4326", **parameters):
    project = QgsProject()
    project.setCrs(QgsCoordinateReferenceSystem(project_crs))
    context = QgsProcessingContext()
    context.setProject(project)
    source = dem if isinstance(dem, QgsRasterLayer) else str(dem)
    defaults = {"INPUT": source, "OBSERVER": OBSERVER_TEXT, "OUTPUT": "TEMPORARY_OUTPUT"}
    return processing.run(
        "terracast:viewshed", defaults | parameters, feedback=feedback, context=context
    )


def verdicts(dem, **parameters):
    return read(run(dem, **parameters)["OUTPUT"])
