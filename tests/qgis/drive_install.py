"""Runs inside the QGIS desktop: installs by the dialogs, and then clicks a viewshed."""

import sys

import processing
from qgis.core import QgsApplication, QgsProject
from qgis.gui import QgsFileWidget
from qgis.PyQt.QtCore import QEvent, QPointF, Qt, QTimer
from qgis.PyQt.QtGui import QMouseEvent
from qgis.PyQt.QtWidgets import (
    QAction,
    QApplication,
    QDialog,
    QLabel,
    QListWidget,
    QMessageBox,
    QPushButton,
    QToolButton,
)
from qgis.utils import iface

from desktop import JOB, photograph, run, wait

WINDOW = iface.mainWindow()


def agree():
    """To the warning about plugins from untrusted sources."""
    box = QApplication.activeModalWidget()
    if isinstance(box, QMessageBox):
        box.button(QMessageBox.StandardButton.Yes).click()


def install_plugin():
    def in_the_manager():
        manager = WINDOW.findChild(QDialog, "QgsPluginManagerBase")
        pages = manager.findChild(QListWidget, "mOptionsListWidget")
        pages.setCurrentItem(pages.findItems("ZIP", Qt.MatchFlag.MatchContains)[0])
        manager.findChild(QgsFileWidget, "mZipFileWidget").setFilePath(JOB["plugin"])
        photograph("plugin.png")
        QTimer.singleShot(500, agree)
        manager.findChild(QPushButton, "buttonInstallFromZip").click()
        manager.close()

    QTimer.singleShot(1500, in_the_manager)
    iface.pluginManagerInterface().showPluginManager()


def install_engine():
    """Gives what the dialog says at first, and after each archive."""
    if invitation := WINDOW.findChild(QPushButton, "TerracastInvitation"):
        photograph("invitation.png")
        invitation.click()
    else:
        WINDOW.findChild(QAction, "TerracastEngineAction").trigger()
    dialog = WINDOW.findChild(QDialog, "TerracastEngineDialog")
    status, button = dialog.findChild(QLabel, "status"), dialog.findChild(QPushButton, "install")

    def settled():
        while status.text().endswith("…"):
            wait(100)
        return status.text()

    said = [settled()]
    photograph("engine.png")
    for source in JOB["archives"]:
        dialog.findChild(QgsFileWidget, "archive").setFilePath(source)
        button.click()
        said.append(settled())
    photograph("installed.png")
    dialog.close()
    return said, bool(invitation)


def click_viewshed():
    dialog = processing.createAlgorithmDialog("terracast:viewshed", JOB["parameters"])
    dialog.show()
    wait(500)
    observer = dialog.mainWidget().wrappers["OBSERVER"].wrappedWidget()
    observer.findChild(QToolButton).click()
    canvas = iface.mapCanvas()
    middle, left = QPointF(canvas.width() // 2, canvas.height() // 2), Qt.MouseButton.LeftButton
    for kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
        event = QMouseEvent(kind, middle, left, left, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(canvas.viewport(), event)
    clicked = dialog.createProcessingParameters()["OBSERVER"]
    dialog.runButton().click()
    wait(60_000, dialog.algorithmFinished)
    results = dialog.results()
    dialog.move(700, 420)
    photograph("viewshed.png")
    dialog.close()
    return clicked, results


def drive():
    install_plugin()
    said, invited = install_engine()
    observer, results = click_viewshed()
    [layer] = [
        each for each in QgsProject.instance().mapLayers().values() if each.name() != "Terrain"
    ]
    provider = QgsApplication.processingRegistry().providerById("terracast")
    return {
        "plugin": sys.modules["terracast_qgis"].__file__,
        "invited": invited,
        "said": said,
        "warning": provider.warningMessage(),
        "observer": observer,
        "seen": results["SEEN_CELLS"],
        "legend": [each.label for each in layer.renderer().classes()],
    }


run(drive)
