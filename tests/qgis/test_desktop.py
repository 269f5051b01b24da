"""The real desktop under Xvfb, where the tool runs on a worker thread."""

import functools
import json
import shutil
import subprocess
from pathlib import Path

import pytest

import terracast
from airports import copy_example
from dems import assert_same, read, skip_unless_ci

SCREENSHOTS = Path(__file__).parents[2] / "build" / "screenshots"


@pytest.fixture
def on_the_desktop(qgis_environment, tmp_path):
    """Runs a tool from its dialog, and gives the project's layers by their files' names."""
    if not shutil.which("xvfb-run"):
        skip_unless_ci("xvfb-run is not installed.")
    return functools.partial(drive, qgis_environment, tmp_path)


def drive(qgis_environment, tmp_path, tool, layers, parameters, zoom=1, frame="Months"):
    job = {"tool": tool, "layers": layers, "parameters": parameters, "zoom": zoom}
    job |= {"frame": frame, "folder": str(tmp_path)}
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
    return {Path(layer["source"]).stem.lower(): layer for layer in report["layers"].values()}


def test_the_dialog_runs_and_loads_styled_layers(on_the_desktop, real_dems, tmp_path):
    dem = shutil.copy(real_dems / "bigtujunga_srtm30m_utm11.tif", tmp_path)
    observer = "-118.15,34.32 [EPSG:4326]"
    parameters = {
        "OBSERVER": observer,
        "OBSERVER_HEIGHT": 100,
        "MAX_DISTANCE": 12000,
        "REQUIRED_HEIGHT": "TEMPORARY_OUTPUT",
        "OUTPUT": str(tmp_path / "seen.tif"),
    }
    layers = on_the_desktop("viewshed", [dem], parameters)
    assert layers["seen"]["legend"] == ["Seen", "Hidden"]
    # Layers that Processing loads ignore the style beside them.
    assert layers["required_height"]["renderer"] == "singlebandpseudocolor"
    assert "0 m: the ground is seen" in layers["required_height"]["legend"]
    expected = terracast.viewshed(dem, observer, observer_height=100, max_distance=12000)
    assert_same(read(tmp_path / "seen.tif"), expected["output"].array)


def test_months_of_sunlight_arrive_ready_to_play(on_the_desktop, real_dems, tmp_path):
    dem = shutil.copy(real_dems / "gothenburg_dsm_1m.tif", tmp_path)
    year = {"start": "2024-01-01T00:00:00", "end": "2025-01-01T00:00:00", "utc_offset": 1}
    year |= {"interval": "month", "step": 60}
    outputs = {"OUTPUT": str(tmp_path / "months.tif"), "SUN_HOURS": "TEMPORARY_OUTPUT"}
    parameters = {key.upper(): value for key, value in year.items()} | outputs
    layers = on_the_desktop("irradiation", [dem], parameters)
    for name in ("months", "sun_hours"):
        assert layers[name]["renderer"] == "singlebandpseudocolor"
        assert layers[name]["plays"] == [1, 2, 3]
    assert_same(read(tmp_path / "months.tif"), terracast.irradiation(dem, **year)["output"].array)


def test_risk_arrives_with_labelled_contours_and_says_that_it_is_illustrative(
    on_the_desktop, tmp_path
):
    copy_example(tmp_path)
    files = [
        "made_up_population.geojson",
        "made_up_routes.csv",
        "runways.geojson",
        "made_up_traffic.csv",
    ]
    paths = [str(tmp_path / name) for name in files]
    parameters = dict(zip(["POPULATION", "ROUTES", "RUNWAYS"], paths, strict=False))
    parameters |= {"TRAFFIC": paths[3:], "LOCATION_MODEL": "illustrative"}
    parameters |= dict.fromkeys(["OUTPUT", "CONTOURS", "REPORT"], "TEMPORARY_OUTPUT")
    layers = on_the_desktop("individual_risk", paths, parameters, zoom=0.25)
    assert layers["output"]["name"] == "Individual risk (illustrative)"
    assert "1e-6 to 1e-5" in layers["output"]["legend"]
    assert layers["contours"]["name"] == "Risk contours (illustrative)"
    assert "1e-6 a year" in layers["contours"]["legend"]
    assert layers["contours"]["labelled"]


def test_a_flow_arrives_with_snapshots_that_play(on_the_desktop, real_data, tmp_path):
    dem, source = (
        shutil.copy(real_data / "flow" / f"tessina_{name}.tif", tmp_path)
        for name in ("dem", "source")
    )
    outputs = ["OUTPUT", "PEAK_THICKNESS", "FOOTPRINT", "SNAPSHOTS"]
    parameters = {"INPUT": dem, "SOURCE": source, "FRICTION_ANGLE": 6, "STEPS": 8000}
    layers = on_the_desktop(
        "flow", [dem], parameters | dict.fromkeys(outputs, "TEMPORARY_OUTPUT"), frame="Hours"
    )
    assert layers["snapshots"]["plays"] == [1, 2, 3]
    assert layers["peak_thickness"]["renderer"] == "singlebandpseudocolor"
    assert layers["peak_thickness"]["plays"] == []
    assert layers["footprint"]["renderer"] == "singleSymbol"
