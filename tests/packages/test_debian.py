"""Debian 13's QGIS 3.40, with no conda: the plugin's ZIP and the archive as users get them."""

import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

import qgis_profile
import terracast
from released import ROOT, accented_job, assert_as_here, in_root, only
from sample_site import TOOLS

DEBIAN = in_root(ROOT / "build/debian13", "/tmp", ROOT / "dist", ROOT / "tests")
SCREENSHOTS = ROOT / "build/screenshots"
DEM = "bigtujunga_srtm30m_utm11.tif"


def on_the_desktop(variables, script, folder, **job):
    variables = variables | {
        "QT_QPA_PLATFORM": "xcb",
        "PYTHONPATH": str(ROOT / "tests/support"),
        "TERRACAST_DESKTOP_JOB": json.dumps(job | {"folder": str(folder)}),
    }
    command = ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24", *DEBIAN, "qgis", "--nologo"]
    command += ["--noversioncheck", "--code", ROOT / "tests/qgis" / script]
    subprocess.run(command, env=variables, timeout=300, check=True)
    SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    for picture in folder.glob("*.png"):
        shutil.copy(picture, SCREENSHOTS)
    report = json.loads((folder / "report.json").read_text())
    assert "error" not in report, report["error"]
    return report


@pytest.fixture(scope="module")
def installed(tmp_path_factory, real_dems):
    """The variables of a profile in which both were installed by their dialogs, and the report."""
    folder = tmp_path_factory.mktemp("debian")
    variables = qgis_profile.variables_without_plugin(folder / "home")
    variables |= {"PATH": "/usr/sbin:/usr/bin", "LANG": "C.UTF-8"}
    job = {
        "tool": "debian",
        "plugin": str(only("terracast_qgis.zip")),
        "archives": [str(only("terracast-*-linux-*.tar.xz"))],
        "layers": [shutil.copy(real_dems / DEM, folder)],
        "parameters": {"OBSERVER_HEIGHT": 100},
    }
    return variables, on_the_desktop(variables, "drive_install.py", folder, **job)


def test_it_installs_by_the_dialogs_and_a_click_gives_a_viewshed(installed, real_dems):
    variables, report = installed
    assert report["invited"]
    assert report["said"][0].endswith("is not installed.")
    assert f"is ready: {variables['HOME']}" in report["said"][1]
    assert report["warning"] == ""
    assert report["legend"] == ["Seen", "Hidden"]
    expected = terracast.viewshed(real_dems / DEM, report["observer"], observer_height=100)
    assert report["seen"] == expected["seen_cells"] > 1000


def test_the_live_viewshed(installed, real_dems, tmp_path):
    dem = shutil.copy(real_dems / DEM, tmp_path)
    report = on_the_desktop(installed[0], "drive_live.py", tmp_path, tool="debian", layers=[dem])
    expected = terracast.viewshed(dem, report["observer"], observer_height=100, max_distance=10_000)
    assert report["status"].startswith(f"{expected['seen_km2']:.4g} km² seen")


@pytest.mark.parametrize("tool", TOOLS)
def test_every_tool_through_qgis_process(tool, installed, site, plain, tmp_path):
    job = accented_job(tool, site, tmp_path)
    words = [f"{key.upper()}={value}" for key, value in job.items()]
    command = [*DEBIAN, "qgis_process", "run", f"terracast:{tool}", "--", *words]
    subprocess.run(command, env=installed[0], check=True)
    assert_as_here(tool, job, plain(tool))


def test_the_model_that_the_first_release_saved(installed, tmp_path):
    with tarfile.open(ROOT / "tests/promises/release_0.1.0.tar.xz") as stored:
        stored.extractall(tmp_path, filter="data")
    outputs = [
        tmp_path / job["output"]
        for job in json.loads((tmp_path / "jobs.json").read_text())["model"].values()
    ]
    assert not any(map(Path.exists, outputs))
    command = [*DEBIAN, "env", f"--chdir={tmp_path}", "qgis_process", "run", "every_tool.model3"]
    subprocess.run(command, env=installed[0], check=True)
    assert all(map(Path.exists, outputs))
