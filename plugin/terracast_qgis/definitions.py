"""From the catalogue's parameters to Processing's."""

from qgis.core import (
    Qgis,
    QgsProcessingParameterBand,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterCrs,
    QgsProcessingParameterDateTime,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterDistance,
    QgsProcessingParameterEnum,
    QgsProcessingParameterExtent,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterMapLayer,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterNumber,
    QgsProcessingParameterPoint,
    QgsProcessingParameterRasterDestination,
    QgsProcessingParameterRasterLayer,
    QgsProcessingParameterString,
    QgsProcessingParameterVectorDestination,
)
from qgis.PyQt.QtCore import QDate, QDateTime, QTime

import terracast

SOURCES = Qgis.ProcessingSourceType

GEOMETRIES = {
    "point": SOURCES.VectorPoint,
    "line": SOURCES.VectorLine,
    "polygon": SOURCES.VectorPolygon,
    "table": SOURCES.Vector,
}

PLAIN_KINDS = {
    "flag": QgsProcessingParameterBoolean,
    "point": QgsProcessingParameterPoint,
    "extent": QgsProcessingParameterExtent,
    "crs": QgsProcessingParameterCrs,
    "list": QgsProcessingParameterString,
    "raster_input": QgsProcessingParameterRasterLayer,
}


def definition_for(parameter: terracast.Parameter) -> QgsProcessingParameterDefinition:
    definition = _of_kind(parameter)
    # QGIS's file dialogs have asked before they give the name of an existing file.
    definition.setDefaultValue(True if parameter.key == "overwrite" else parameter.default)
    definition.setHelp(parameter.help)
    flags = definition.flags()
    if parameter.advanced:
        flags |= Qgis.ProcessingParameterFlag.Advanced
    if parameter.default is None and not parameter.required:
        flags |= Qgis.ProcessingParameterFlag.Optional
    definition.setFlags(flags)
    return definition


def _of_kind(parameter: terracast.Parameter) -> QgsProcessingParameterDefinition:
    name, label = parameter.key.upper(), parameter.label
    is_main = parameter.key == "output"
    match parameter.kind:
        case "number" | "integer":
            types = Qgis.ProcessingNumberParameterType
            return QgsProcessingParameterNumber(
                name,
                f"{label} ({parameter.unit})" if parameter.unit else label,
                types.Integer if parameter.kind == "integer" else types.Double,
                minValue=parameter.minimum,
                maxValue=parameter.maximum,
            )
        case "distance":
            # With a parent layer it would arrive in that layer's feet or degrees.
            distance = QgsProcessingParameterDistance(
                name, label, minValue=parameter.minimum, maxValue=parameter.maximum
            )
            distance.setDefaultUnit(Qgis.DistanceUnit.Meters)
            return distance
        case "choice":
            # Saved models then hold names, which stay right when choices are added.
            return QgsProcessingParameterEnum(
                name, label, parameter.choices, usesStaticStrings=True
            )
        case "text":
            text = QgsProcessingParameterString(name, label)
            if parameter.choices:
                text.setMetadata({"widget_wrapper": {"value_hints": parameter.choices}})
            return text
        case "band":
            return QgsProcessingParameterBand(name, label, parentLayerParameterName="INPUT")
        case "time":
            time = QgsProcessingParameterDateTime(name, label)
            if parameter.required:  # Or else the dialog would offer the present second.
                time.setGuiDefaultValueOverride(_first_offer(parameter.key))
            return time
        case "mask_input":
            return QgsProcessingParameterMapLayer(
                name, label, types=[SOURCES.Raster, *map(GEOMETRIES.get, parameter.choices)]
            )
        case "layer_input" | "points_input":
            return QgsProcessingParameterFeatureSource(
                name, label, [GEOMETRIES[each] for each in parameter.choices]
            )
        case "tables_input":
            return QgsProcessingParameterMultipleLayers(name, label, SOURCES.Vector)
        case "models_input":  # The dialog refuses a word that fits no filter.
            words = f", or type {' or '.join(parameter.choices)}" if parameter.choices else ""
            return QgsProcessingParameterFile(
                name,
                f"{label} (a TOML file{words})",
                fileFilter="TOML files (*.toml);;All files (*)",
            )
        case "field":
            return QgsProcessingParameterField(
                name, label, parentLayerParameterName=parameter.choices[0].upper()
            )
        case "table_input":
            return QgsProcessingParameterFile(name, label, fileFilter="All files (*.*)")
        case "raster_output":
            return QgsProcessingParameterRasterDestination(name, label, createByDefault=is_main)
        case "table_output":
            return QgsProcessingParameterVectorDestination(
                name, label, SOURCES.Vector, createByDefault=is_main
            )
        case "layer_output":
            return QgsProcessingParameterVectorDestination(
                name, label, GEOMETRIES[parameter.choices[0]], createByDefault=is_main
            )
        case "page_output":
            return QgsProcessingParameterFileDestination(
                name, label, "HTML files (*.html)", createByDefault=is_main
            )
        case "plot_output":  # QGIS lists a page in its results viewer.
            return QgsProcessingParameterFileDestination(
                name, label, "HTML files (*.html);;SVG files (*.svg)", createByDefault=is_main
            )
    return PLAIN_KINDS[parameter.kind](name, label)


def _first_offer(key: str) -> QDateTime:
    """This year, or today at noon."""
    today = QDate.currentDate()
    new_year = QDateTime(QDate(today.year(), 1, 1), QTime(0, 0))
    return {"start": new_year, "end": new_year.addYears(1)}.get(key, QDateTime(today, QTime(12, 0)))
