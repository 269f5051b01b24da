"""Every Qt name that the plugin uses exists in PyQt6, on which QGIS 4 runs.

It reads the source, so it cannot know the class of an argument such as an event.
"""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from dems import skip_unless_ci

ROOT = Path(__file__).parents[2]
SOURCES = sorted((ROOT / "plugin").rglob("*.py"))
MODULES = ["QtCore", "QtGui", "QtNetwork", "QtWidgets", "QtXml", "sip"]


def names_of(python, binding):
    command = [python, "-I", Path(__file__).with_name("qt_names.py"), binding, *MODULES]
    return set(json.loads(subprocess.check_output(command)))


@pytest.fixture(scope="module")
def missing_in():
    """Gives the names in some source that PyQt6 lacks."""
    python = ROOT / ".conda-qt6" / "bin" / "python"
    if not python.exists():
        skip_unless_ci("PyQt6 is absent. `make test` installs it.")
    new, old = names_of(python, "PyQt6"), names_of(sys.executable, "PyQt5")

    def missing(source):
        nodes = list(ast.walk(ast.parse(source)))
        imported = {
            alias.asname or alias.name: ".".join([*node.module.split(".")[2:], alias.name])
            for node in nodes
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("qgis.PyQt")
            for alias in node.names
        }
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        named = set(imported.values())
        for first, _, rest in (ast.unparse(node).partition(".") for node in attributes):
            if first in imported and all(map(str.isidentifier, rest.split("."))):
                named.add(f"{imported[first]}.{rest}")

        # An object's class is unknown, so a method counts if a dialog or an imported class lost it.
        classes = new & {"QtWidgets.QDialog", *imported.values()}
        parts = (name.rpartition(".") for name in old - new)
        lost = {method for owner, _, method in parts if owner in classes}
        called = {
            node.func.attr
            for node in nodes
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        }
        # QGIS's widgets inherit Qt's enums, whose members PyQt6 has only under the enum's name.
        unscoped = {name.split(".")[2] for name in old - new if name.count(".") == 2}
        inherited = {
            node.attr
            for node in attributes
            if node.attr[0].isupper() and re.fullmatch(r"self|Qgs\w+", ast.unparse(node.value))
        }
        return (named - new) | (called & lost) | (inherited & unscoped)

    return missing


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_the_plugin(source, missing_in):
    text = source.read_text()
    assert not re.search(r"PyQt5|import qgis\.PyQt|from qgis import", text)
    assert missing_in(text) == set()


def test_the_check_finds_what_qt6_dropped(missing_in):
    source = """
from qgis.PyQt.QtCore import Qt, QVariant
from qgis.PyQt.QtWidgets import QAction
Qt.UTC, Qt.TimeSpec.UTC, QVariant.Double, dialog.exec_(), dialog.exec()
QgsDockWidget.DockWidgetClosable
"""
    dropped = {"QtCore.Qt.UTC", "QtCore.QVariant.Double", "QtWidgets.QAction", "exec_"}
    assert missing_in(source) == dropped | {"DockWidgetClosable"}
