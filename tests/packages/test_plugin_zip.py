"""The plugin's ZIP against the rules of QGIS's plugin repository, and on Python 3.9."""

import configparser
import hashlib
import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from dems import OBSERVER_TEXT, plain_verdicts
from released import ROOT, only

TOOLS = ROOT / ".conda-packaging/bin"
REQUIRED = ["name", "description", "version", "qgisMinimumVersion", "author", "email", "about"]
ADDRESSES = ["homepage", "repository", "tracker"]


@pytest.fixture
def plugin(tmp_path):
    shutil.unpack_archive(only("terracast_qgis.zip"), tmp_path / "plugins")
    return tmp_path / "plugins/terracast_qgis"


def test_its_layout_and_metadata(plugin):
    assert only("terracast_qgis.zip").stat().st_size < 25e6
    with zipfile.ZipFile(only("terracast_qgis.zip")) as archive:
        assert archive.testzip() is None
        files = [each for each in archive.infolist() if not each.is_dir()]
        for file in files:
            assert re.fullmatch(r"terracast_qgis(/\w[\w.]*)+", file.filename)
            assert "__pycache__" not in file.filename
            assert not file.external_attr >> 16 & 0o111
            assert b"\0" not in archive.read(file)
    metadata = configparser.ConfigParser(interpolation=None)
    metadata.read(plugin / "metadata.txt", encoding="utf-8")
    general = metadata["general"]
    assert all(general[key] for key in REQUIRED)
    assert re.fullmatch(r"[^@ ]+@[^@ ]+\.\w+", general["email"])
    assert all(general[key].startswith("https://") for key in ADDRESSES)
    assert "separate program" in general["about"]
    assert all((plugin / name).exists() for name in ("__init__.py", "LICENSE", general["icon"]))


def test_it_lists_both_archives(plugin):
    archives = [only("terracast-*-linux-*.tar.xz"), only("terracast-*-windows-*.zip")]
    assert (plugin / "archives.sha256").read_text().splitlines() == [
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}" for path in archives
    ]


def test_bandit_finds_nothing_and_nothing_above_low_is_waived(plugin):
    for options in ([], ["--ignore-nosec", "--severity-level=medium"]):
        subprocess.run([TOOLS / "bandit", "--quiet", *options, "-r", plugin], check=True)


def test_every_module_loads_on_python_3_9(plugin):
    """With stand-ins for QGIS, whose classes, like the real ones, make no unions on 3.9."""
    script = """
import importlib, pkgutil, sys, types
assert sys.version_info[:2] == (3, 9)
class Anything(type):
    __getattr__ = lambda cls, name: Anything(name, (), {"__init__": lambda *a, **k: None})
class Module(types.ModuleType):
    __getattr__ = Anything.__getattr__
for name in "osgeo qgis qgis.core qgis.gui qgis.PyQt".split():
    sys.modules[name] = Module(name)
for name in "QtCore QtGui QtNetwork QtWidgets QtXml".split():
    sys.modules["qgis.PyQt." + name] = Module(name)
for module in pkgutil.walk_packages(["terracast_qgis"], "terracast_qgis."):
    print(importlib.import_module(module.name).__name__)
"""
    loaded = subprocess.check_output([TOOLS / "python", "-c", script], cwd=plugin.parent, env={})
    assert len(loaded.split()) == len(list(plugin.rglob("*.py"))) - 1


def test_python_3_9_installs_the_archive_and_drives_it(plugin, dem, tmp_path):
    arguments = {"input": str(dem), "observer": OBSERVER_TEXT, "output": True}
    jobs = tmp_path / "jobs.json"
    jobs.write_text(json.dumps([{"tool": "viewshed", "arguments": arguments}]))
    command = [TOOLS / "python", Path(__file__).with_name("drive_client.py"), plugin.parent]
    command += [only("terracast-*-linux-*.tar.xz"), tmp_path / "home", jobs]
    [summary] = json.loads(subprocess.check_output(command, env={}))
    assert summary["output"] == plain_verdicts().ravel().tolist()
