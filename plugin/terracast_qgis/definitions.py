"""From the catalogue's parameters to Processing's."""

from decimal import Decimal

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
    QgsProcessingParameterFeatureSink,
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

USUAL_DECIMALS = 6  # Those of QGIS's number fields.


def definition_for(parameter: terracast.Parameter) -> QgsProcessingParameterDefinition:
    definition = _of_kind(parameter)
    if parameter.is_output:
        definition.setCreateByDefault(parameter.required or parameter.suggested)
    if parameter.kind in ("number", "distance"):
        definition.setMetadata({"widget_wrapper": {"decimals": _decimals_for(parameter)}})
    # QGIS's file dialogs have asked before they give the name of an existing file.
    definition.setDefaultValue(True if parameter.purpose == "overwrite" else parameter.default)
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
    match parameter.kind:
        case "number" | "integer":
            types = Qgis.ProcessingNumberParameterType
            # QGIS marks the offset as optional, which it is only for whole days and for text.
            is_offset = parameter.purpose == "utc_offset"
            unit = "hours; a time of day needs it" if is_offset else parameter.unit
            return QgsProcessingParameterNumber(
                name,
                f"{label} ({unit})" if unit else label,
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
            return QgsProcessingParameterBand(
                name, label, parentLayerParameterName=parameter.choices[0].upper()
            )
        case "time":
            time = QgsProcessingParameterDateTime(name, label)
            if parameter.required:  # Or else the dialog would offer the present second.
                time.setGuiDefaultValueOverride(QDateTime(QDate.currentDate(), QTime(12, 0)))
            return time
        case "mask_input":
            return QgsProcessingParameterMapLayer(
                name, label, types=[SOURCES.Raster, *map(GEOMETRIES.get, parameter.choices)]
            )
        case "layer_input" | "points_input":
            # Beside any geometry, QGIS would offer no plain table. Alone, it offers every layer.
            kinds = ["table"] if "table" in parameter.choices else parameter.choices
            return QgsProcessingParameterFeatureSource(
                name, label, [GEOMETRIES[each] for each in kinds]
            )
        case "tables_input":
            return QgsProcessingParameterMultipleLayers(name, label, SOURCES.Vector)
        case "models_input":  # The dialog refuses a word that fits no filter.
            words = f", or type {', '.join(parameter.choices)}" if parameter.choices else ""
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
            return QgsProcessingParameterFeatureSource(name, label, [SOURCES.Vector])
        case "raster_output":
            return QgsProcessingParameterRasterDestination(name, label)
        case "table_output":
            return QgsProcessingParameterFeatureSink(name, label, SOURCES.Vector)
        case "layer_output":
            return QgsProcessingParameterFeatureSink(name, label, GEOMETRIES[parameter.choices[0]])
        case "page_output":
            return QgsProcessingParameterFileDestination(name, label, "HTML files (*.html)")
        case "model_output":
            return QgsProcessingParameterFileDestination(name, label, "TOML files (*.toml)")
        case "plot_output":  # QGIS lists a page in its results viewer.
            return QgsProcessingParameterFileDestination(
                name, label, "HTML files (*.html);;SVG files (*.svg)"
            )
    return PLAIN_KINDS[parameter.kind](name, label)


def _decimals_for(parameter: terracast.Parameter) -> int:
    """A number field rounds its default and its limits to the decimals that it shows."""
    numbers = (parameter.default, parameter.minimum, parameter.maximum)
    exponents = (Decimal(str(each)).as_tuple().exponent for each in numbers if each is not None)
    return max(USUAL_DECIMALS, *(-int(exponent) for exponent in exponents))
