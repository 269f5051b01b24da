"""Says which engine is in use, and installs or chooses another."""

from __future__ import annotations

import contextlib
import os
import threading

from qgis.core import QgsApplication, QgsSettings
from qgis.gui import QgsFileWidget
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QPushButton,
    QWidget,
)

from ..about import plugin_version, releases_address
from ..engine.archive import archive_name
from ..engine.errors import NoEngine
from ..engines import ENGINES, SETTING, chosen_program, profile_folder, start_engine
from .task import InstallTask

CHECKING = "Starting the engine…"


class EngineDialog(QDialog):
    _checked = pyqtSignal(str, str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, objectName="TerracastEngineDialog")
        self.setWindowTitle("Terracast's Engine")
        self.setMinimumWidth(760)
        self._task: InstallTask | None = None

        self._status = QLabel(objectName="status", wordWrap=True)
        self._status.setTextFormat(Qt.TextFormat.PlainText)
        self._status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._checked.connect(self._show_check)
        self._archive = QgsFileWidget(objectName="archive")
        self._archive.setFilter("Archives (*.tar.xz *.zip)")
        self._archive.setFilePath(f"{releases_address()}/{archive_name()}")
        self._install = QPushButton("Install", objectName="install")
        self._install.clicked.connect(self._begin)
        self._progress = QProgressBar(visible=False)
        self._program = QgsFileWidget(objectName="program")
        self._program.setFilePath(chosen_program())
        self._program.lineEdit().setPlaceholderText("The installed engine, or else one on the PATH")
        self._program.fileChanged.connect(self._choose)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)

        source = QHBoxLayout()
        source.addWidget(self._archive, 1)
        source.addWidget(self._install)
        form = QFormLayout(self)
        form.addRow(self._status)
        form.addRow("Archive (a file or an address)", source)
        form.addRow(self._progress)
        form.addRow("Or a program of your own", self._program)
        form.addRow(close)

    def present(self) -> None:
        if self._task is None:
            self._check()
        self.show()
        self.raise_()

    def reject(self) -> None:
        if self._task is not None:
            self._task.cancel()
        super().reject()

    def _check(self) -> None:
        """On a thread, since a program may take a minute to answer."""

        def check(program: str) -> None:
            try:
                engine = start_engine()
            except NoEngine as error:
                status = str(error)
            else:
                status = f"Terracast {plugin_version()} is ready: {engine.program}"
                engine.close()
                engine.process.wait(seconds=5)
            with contextlib.suppress(RuntimeError):  # The dialog has been deleted.
                self._checked.emit(program, status)

        self._status.setText(CHECKING)
        threading.Thread(target=check, args=[chosen_program()], daemon=True).start()

    def _show_check(self, program: str, status: str) -> None:
        if program == chosen_program() and self._task is None:
            self._status.setText(status)

    def _choose(self, program: str) -> None:
        """It is called at each keystroke."""
        if program.strip() and not os.path.isfile(program.strip()):  # noqa: PTH113 (may be no path)
            self._status.setText(f"'{program}' is no file, so it is not chosen.")
            return
        QgsSettings().setValue(SETTING, program.strip())
        self._check()

    def _begin(self) -> None:
        ENGINES.close_idle()
        self._task = InstallTask(self._archive.filePath().strip(), profile_folder())
        self._task.progressChanged.connect(self._show_progress)
        self._task.taskCompleted.connect(self._succeed)
        self._task.taskTerminated.connect(self._fail)
        self._status.setText("Installing…")
        self._progress.setRange(0, 0)
        self._set_busy(True)
        QgsApplication.taskManager().addTask(self._task)

    def _show_progress(self, percent: float) -> None:
        self._progress.setRange(0, 100)
        self._progress.setValue(int(percent))

    def _succeed(self) -> None:
        self._task = None
        self._set_busy(False)
        self._program.setFilePath("")  # A program that was chosen would come before this one.
        self._choose("")

    def _fail(self) -> None:
        self._status.setText(self._task.failure if self._task else "")
        self._task = None
        self._set_busy(False)

    def _set_busy(self, is_busy: bool) -> None:
        self._progress.setVisible(is_busy)
        self._install.setEnabled(not is_busy)
