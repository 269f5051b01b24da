"""The viewshed's parameters that the live viewshed sets, found by their kinds and purposes."""

from ..engine.catalogue import Parameter, tools
from ..purposes import key_for

TOOL = tools()["viewshed"]


def _required(kind: str) -> Parameter:
    return next(each for each in TOOL.parameters.values() if each.kind == kind and each.required)


def _for(purpose: str) -> Parameter:
    return TOOL.parameters[key_for(purpose, TOOL)]


DEM = _required("raster_input")
OBSERVER = _required("point")
OUTPUT = _required("raster_output")
HEIGHT_UNIT = _for("height_unit")
EYE_HEIGHT = _for("eye_height")
TARGET_HEIGHT = _for("target_height")
RANGE = _for("range")
CROP = _for("crop")
OVERWRITE = _for("overwrite")
