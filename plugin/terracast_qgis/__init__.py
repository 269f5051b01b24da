"""Terracast's tools in QGIS Processing, and the live viewshed."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from qgis.gui import QgisInterface

    from .plugin import Plugin


def classFactory(iface: QgisInterface | None) -> Plugin:
    from .plugin import Plugin  # Not at the top, so that `engine` can be imported without QGIS.

    return Plugin(iface)
