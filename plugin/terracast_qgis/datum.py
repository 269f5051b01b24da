"""The datum shifts that the user has chosen in the project. The engine would take PROJ's own."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
)

from .engine.catalogue import Tool
from .purposes import crs_key


class ChosenShifts:
    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        tool: Tool,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
    ) -> None:
        self._operations = context.transformContext()
        self._grid = QgsCoordinateReferenceSystem()
        if self._operations.coordinateOperations():
            self._grid = _crs_of_grid(algorithm, tool, parameters, context)

    def __bool__(self) -> bool:
        return bool(self._grid.isValid())

    def to_grid(self, crs: QgsCoordinateReferenceSystem) -> QgsCoordinateTransform | None:
        """Nothing unless the project has an operation between that CRS and the results'."""
        if self and self._operations.hasTransform(crs, self._grid):
            return QgsCoordinateTransform(crs, self._grid, self._operations)
        return None


def _crs_of_grid(
    algorithm: QgsProcessingAlgorithm,
    tool: Tool,
    parameters: dict[str, Any],
    context: QgsProcessingContext,
) -> QgsCoordinateReferenceSystem:
    """The one that is assigned, or else that of the main input."""
    assigned = algorithm.parameterAsCrs(parameters, crs_key(tool).upper(), context)
    main = algorithm.parameterDefinitions()[0]
    if assigned.isValid():
        return assigned
    if main.type() == "raster":
        layer = algorithm.parameterAsRasterLayer(parameters, main.name(), context)
        return layer.crs() if layer else assigned
    if main.type() == "multilayer":
        layers = algorithm.parameterAsLayerList(parameters, main.name(), context)
        return layers[0].crs() if layers else assigned
    source = algorithm.parameterAsSource(parameters, main.name(), context)
    return assigned if source is None else source.sourceCrs()
