"""The ways to the engine's dialog: the Raster menu, and a notice while there is no engine."""

from __future__ import annotations

from qgis.core import Qgis
from qgis.gui import QgisInterface
from qgis.PyQt.QtGui import QAction
from qgis.PyQt.QtWidgets import QPushButton

from ..engine.errors import NoEngine
from ..engines import find_program
from .dialog import EngineDialog


class EngineMenu:
    def __init__(self, iface: QgisInterface) -> None:
        self._iface = iface
        self._dialog = EngineDialog(iface.mainWindow())
        self._action = QAction("Engine…", iface.mainWindow())
        self._action.setObjectName("TerracastEngineAction")
        self._action.triggered.connect(self._dialog.present)
        iface.addPluginToRasterMenu("Terracast", self._action)
        try:
            find_program()
        except NoEngine:
            self._invite()

    def unload(self) -> None:
        self._iface.removePluginRasterMenu("Terracast", self._action)
        self._action.deleteLater()
        self._dialog.reject()
        self._dialog.deleteLater()

    def _invite(self) -> None:
        bar = self._iface.messageBar()
        notice = bar.createMessage("Terracast", "The tools need their engine.")
        button = QPushButton("Install the Engine…", notice, objectName="TerracastInvitation")
        button.clicked.connect(self._dialog.present)
        button.clicked.connect(notice.dismiss)
        self._dialog.destroyed.connect(notice.dismiss)
        notice.layout().addWidget(button)
        bar.pushWidget(notice, Qgis.MessageLevel.Warning, 0)
