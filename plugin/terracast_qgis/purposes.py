"""Finds a tool's parameters by what they are for, so that the plugin knows none by name."""

from .engine.catalogue import Tool


def key_for(purpose: str, tool: Tool) -> str:
    """The key of the parameter with that purpose, or "" if the tool has none."""
    return next((key for key, each in tool.parameters.items() if each.purpose == purpose), "")


def band_key_for(raster: str, tool: Tool) -> str:
    """The key of the parameter that chooses a band of `raster`, or "" if there is no choice."""
    bands = (each for each in tool.parameters.values() if each.kind == "band")
    return next((each.key for each in bands if each.choices == [raster]), "")


def crs_key(tool: Tool) -> str:
    """The key of the parameter that assigns the results' CRS, or ""."""
    return next((key for key, each in tool.parameters.items() if each.kind == "crs"), "")
