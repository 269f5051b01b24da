"""The real desktop under Xvfb, where the tool runs on a worker thread."""

import json
import shutil
import subprocess
from pathlib import Path

import terracast
from dems import assert_same, read, skip_unless_ci

SCREENSHOTS = Path(__file__).parents[2] / "build" / "screenshots"


def test_the_dialog_runs_and_loads_styled_layers(qgis_environment, real_dems, tmp_path):
    if not shutil.which("xvfb-run"):
        skip_unless_ci("xvfb-run is not installed.")
    dem = shutil.copy(real_dems / "bigtujunga_srtm30m_utm11.tif", tmp_path)
    observer = "-118.15,34.32 [EPSG:4326]"
    parameters = {
        "OBSERVER": observer,
        "OBSERVER_HEIGHT": 100,
        "MAX_DISTANCE": 12000,
        "REQUIRED_HEIGHT": "TEMPORARY_OUTPUT",
        "OUTPUT": str(tmp_path / "seen.tif"),
    }
    job = {"dem": dem, "parameters": parameters, "folder": str(tmp_path)}
    command = [
        "xvfb-run",
        "-a",
        "-s",
        "-screen 0 1600x1000x24",
        "qgis",
        "--nologo",
        "--noversioncheck",
    ]
    command += ["--code", Path(__file__).with_name("drive_desktop.py")]
    environment = {"QT_QPA_PLATFORM": "xcb", "TERRACAST_DESKTOP_JOB": json.dumps(job)}
    subprocess.run(command, env=qgis_environment | environment, timeout=300, check=True)

    SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    for picture in tmp_path.glob("*.png"):
        shutil.copy(picture, SCREENSHOTS)
    report = json.loads((tmp_path / "report.json").read_text())
    assert "error" not in report, report["error"]
    layers = {Path(layer["source"]).stem.lower(): layer for layer in report["layers"].values()}
    assert layers["seen"]["legend"] == ["Seen", "Hidden"]
    # Layers that Processing loads ignore the style beside them.
    assert layers["required_height"]["renderer"] == "singlebandpseudocolor"
    assert "0 m: the ground is seen" in layers["required_height"]["legend"]
    expected = terracast.viewshed(dem, observer, observer_height=100, max_distance=12000)
    assert_same(read(tmp_path / "seen.tif"), expected["output"].array)
