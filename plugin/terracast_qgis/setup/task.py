"""Downloads and installs the engine's archive, off the main thread."""

from __future__ import annotations

import tempfile
from pathlib import Path

from qgis.core import QgsBlockingNetworkRequest, QgsFeedback, QgsTask
from qgis.PyQt.QtCore import Qt, QUrl
from qgis.PyQt.QtNetwork import QNetworkRequest

from ..engine import archive
from ..engine.errors import EngineError


class InstallTask(QgsTask):
    def __init__(self, source: str, home: Path) -> None:
        super().__init__("Installing Terracast's engine")
        self._source = source
        self._home = home
        self._feedback = QgsFeedback()
        self.failure = "Cancelled."

    def cancel(self) -> None:
        self._feedback.cancel()
        super().cancel()

    def run(self) -> bool:
        try:
            archive.expected_digest()  # Without one, a download would be of no use.
            if QUrl(self._source).scheme() in ("http", "https", "file"):
                with tempfile.TemporaryDirectory() as folder:
                    archive.install(self._download_into(Path(folder)), self._home)
            elif Path(self._source).is_file():
                archive.install(Path(self._source), self._home)
            else:
                raise EngineError(f"'{self._source}' is no file. Choose {archive.archive_name()}.")
        except OSError as error:
            failure = f"The engine was not installed into '{self._home}': {error}"
        except EngineError as error:
            failure = str(error)
        else:
            return True
        if not self.isCanceled():
            self.failure = failure
        return False

    def _download_into(self, folder: Path) -> Path:
        """Through QGIS, which knows the user's proxy."""
        request = QgsBlockingNetworkRequest()
        request.downloadProgress.connect(self._show, Qt.ConnectionType.DirectConnection)
        status = request.get(QNetworkRequest(QUrl(self._source)), True, self._feedback)
        if status != QgsBlockingNetworkRequest.ErrorCode.NoError or self.isCanceled():
            raise EngineError(
                f"The download failed: {request.errorMessage()}. You can also download "
                f"{archive.archive_name()} yourself, and choose that file."
            )
        path = folder / archive.archive_name()
        path.write_bytes(request.reply().content().data())
        return path

    def _show(self, received: int, total: int) -> None:
        if total > 0:
            self.setProgress(90 * received / total)
