"""Any tool of the catalogue as a Processing algorithm."""

import difflib
import html
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsApplication,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
    QgsProcessingOutputVariant,
)
from qgis.PyQt.QtCore import QCoreApplication
from qgis.PyQt.QtGui import QIcon

import terracast

from .arguments import ArgumentReader, is_unset
from .definitions import definition_for
from .layers import LayerExport
from .messages import with_labels
from .provider import FOLDER
from .styling import style_when_loaded


class Algorithm(QgsProcessingAlgorithm):
    def __init__(self, tool: terracast.Tool) -> None:
        super().__init__()
        self._tool = tool
        self._arguments: dict[str, object] = {}
        self._refusal: Exception | None = None
        self._layer_names: dict[str, str] = {}
        self._layer_files: set[Path] = set()
        self._styles: dict[str, str] = {}
        self._caveat = ""

    def createInstance(self) -> "Algorithm":
        return Algorithm(self._tool)

    def name(self) -> str:
        return self._tool.name

    def displayName(self) -> str:
        return self._tool.label

    def group(self) -> str:
        return self._tool.group

    def groupId(self) -> str:
        return self._tool.group.lower().replace(" ", "_")

    def tags(self) -> list[str]:
        return self._tool.tags

    def svgIconPath(self) -> str:
        return str(FOLDER / "terracast.svg")

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def shortDescription(self) -> str:
        return self._tool.summary

    def shortHelpString(self) -> str:
        """QGIS makes a paragraph of each line."""
        lines = [html.escape(text, quote=False) for text in (self._tool.summary, self._tool.help)]
        for parameter in self._tool.parameters.values():
            if not parameter.advanced:
                lines.append(
                    f"<b>{parameter.label}</b>: {html.escape(parameter.help, quote=False)}"
                )
        lines.append("Point at an advanced parameter to see its help.")
        return "\n".join(lines)

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        for parameter in self._tool.parameters.values():
            self.addParameter(definition_for(parameter))
        for figure in self._tool.figures:
            self.addOutput(QgsProcessingOutputNumber(figure.key.upper(), figure.label))
        self.addOutput(QgsProcessingOutputString("DEVICE", "Device used"))
        self.addOutput(QgsProcessingOutputVariant("SECONDS", "Seconds to read, compute and write"))

    def checkParameterValues(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> tuple[bool, str]:
        """Values are left to the engine, whose messages give the cause and the valid range."""
        known = [key.upper() for key in self._tool.parameters]
        if unknown := parameters.keys() - set(known):
            name = min(unknown)
            close = difflib.get_close_matches(name.upper(), known, n=1)
            return False, f"There is no parameter {name}." + (
                f" Did you mean {close[0]}?" if close else ""
            )
        for key, parameter in self._tool.parameters.items():
            if parameter.required and is_unset(parameters.get(key.upper())):
                return False, self._in_qgis_terms(f"`{key}` is required.")
        return True, ""

    def prepareAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> bool:
        """Layers may be touched only here, on the main thread."""
        reader = ArgumentReader(self, parameters, context)
        self._layer_names, self._layer_files = reader.layer_names, reader.layer_files
        try:
            self._arguments = {
                key: reader.read(parameter)
                for key, parameter in self._tool.parameters.items()
                if not parameter.is_output
            }
        except QgsProcessingException as error:
            self._refusal = error  # Raised here, its message would not reach a script.
        return True

    def processAlgorithm(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> dict[str, Any]:
        if self._refusal:
            raise self._refusal
        headless = QgsApplication.platform() == "qgis_process"

        def progress(share: float) -> bool:
            feedback.setProgress(100 * share)
            if headless:  # Ctrl-C arrives as an event, and no loop is running.
                QCoreApplication.processEvents()
            return not feedback.isCanceled()

        arguments = {
            key: value.write(feedback) if isinstance(value, LayerExport) else value
            for key, value in self._arguments.items()
        }
        # Only an output that is resolved in the worker's context gets loaded afterwards.
        reader = ArgumentReader(self, parameters, context)
        for key in self._tool.parameters.keys() - arguments.keys():
            arguments[key] = path = reader.read(self._tool.parameters[key])
            if isinstance(path, str) and Path(path).resolve() in self._layer_files:
                refusal = f"`{key}` '{path}' is also an input. Give it another name."
                raise QgsProcessingException(self._in_qgis_terms(refusal))
        try:
            summary = terracast.run(
                self._tool.name,
                arguments,
                progress=progress,
                warn=lambda message: feedback.pushWarning(self._in_qgis_terms(message)),
                style=self._styles.__setitem__,
            )
        except (terracast.InputError, terracast.Cancelled, RuntimeError, MemoryError) as error:
            failure = self._in_qgis_terms(str(error))
        else:
            times = ", ".join(f"{step} {time:.2f} s" for step, time in summary["seconds"].items())
            feedback.pushInfo(f"Ran on {summary['device']}: {times}")
            if parts := summary.get("parts"):
                resumed = f", of which {parts['resumed']} were resumed" if parts["resumed"] else ""
                feedback.pushInfo(f"In {parts['all']} parts{resumed}")
            self._caveat = summary.get("caveat", "")
            for export in self._layer_names:
                Path(export).unlink(missing_ok=True)
            for key, parameter in self._tool.parameters.items():
                if parameter.kind == "table_output" and key in summary:
                    self._styles[summary[key]] = ""  # It has no style, but takes the caveat.
            keys = [output.name() for output in self.outputDefinitions()]
            return {key: summary[key.lower()] for key in keys if key.lower() in summary}
        raise QgsProcessingException(failure)

    def postProcessAlgorithm(
        self, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        for path, style in self._styles.items():
            style_when_loaded(context, path, style, self._caveat)
        return {}

    def _in_qgis_terms(self, message: str) -> str:
        """The engine names layers by their files."""
        message = with_labels(message, self._tool)
        for path, layer in self._layer_names.items():
            message = message.replace(path, layer)
        return message
