"""Kinds of file that people bring, in `cases`. Their layouts are real, and their values made up."""

import json
import re
import subprocess
from pathlib import Path

import pytest

CASES = Path(__file__).with_name("cases")
# The cases' values are for half-hour steps, with open ground all round.
LIGHT = "irradiation --input site.tif --utc-offset 1 --step 30 --reflection open --weather {}"
JUNE = LIGHT + " --start 2023-06-12 --end 2023-06-16"
MARCH = LIGHT + " --start 2023-03-25 --end 2023-03-30"
WALL = " --receiver panel --panel-tilt 90 --panel-azimuth "
EAST_WALL = JUNE + WALL + "90"
SLOPE = "slope-aspect --input {}"
SEEN = "cumulative-viewshed --input dem.tif --observers {} --snap centre"
DEPTHS = "viewshed --input {} --observer=15.02042,45.08292 --observer-height 30"
RISK = (
    "individual-risk --runways runways.csv --crs EPSG:28992 --location-model illustrative "
    "--cell-size 100 --traffic {}"
)


def answer_to(command, file, out):
    words = [*command.format(file).split(), "--output", out / "a.tif", "--overwrite", "--json"]
    return subprocess.run(["terracast", *words], cwd=CASES, capture_output=True, text=True)


def summary_of(command, file, out):
    answer = answer_to(command, file, out)
    assert answer.returncode == 0, answer.stderr
    return json.loads(answer.stdout)


def weather(file, clean="weather_clean.csv", value=11.69, command=EAST_WALL, warning=None):
    return pytest.param(command, file, clean, "mean_kwh_m2", value, warning, id=file)


def points(file, command=SEEN):
    return pytest.param(command, file, "points_clean.csv", "seen_km2", 1.288, None, id=file)


def terrain(file, clean="degrees.tif", value=11.43, crs=""):
    return pytest.param(f"{SLOPE} {crs}", file, clean, "mean_slope", value, None, id=file)


@pytest.mark.parametrize(
    ("command", "file", "clean", "figure", "value", "warning"),
    [
        weather("pvgis.epw", "pvgis_clean.csv", 14.22),
        weather("pvgis_tmy.csv", "pvgis_clean.csv", 14.22),
        weather(
            "shifted.epw", "shifted_clean.csv", 14.1, JUNE + WALL + "270", "30 minutes earlier"
        ),
        weather(
            "summer_time.csv",
            "summer_time_clean.csv",
            7.972,
            MARCH + WALL + "90 --weather-zone Europe/Rome",
        ),
        weather("global_only.csv", value=21.24, command=JUNE, warning="diffuse share .* estimated"),
        *map(weather, ["open_meteo.csv", "dates.csv", "split_time.csv", "no_time_name.csv"]),
        *map(weather, ["date_cells.xlsx", "dates_1904.xlsx"]),
        *map(points, ["names.csv", "two_pairs.csv", "decimals.csv", "thousands.csv"]),
        *map(points, ["minutes.csv", "two_sheets.xlsx"]),
        terrain("lon_first.nc", crs="--crs EPSG:4326"),
        *map(terrain, ["no_mapping.nc", "unit_words.nc"]),
        terrain("xy_grid.grd", "dem.tif", 25.78, "--crs EPSG:32633"),
        terrain("tile.zip", "dem.tif", 25.78),
        terrain("points.xyz", "xyz_clean.tif", 23.22, "--crs EPSG:32633"),
        (DEPTHS, "depths.nc", "degrees.tif", "seen_cells", 680, None),
        (
            RISK,
            "total_row.csv",
            "traffic_clean.csv",
            "total_risk_weight_t",
            0.1718,
            "row 4 .*totals",
        ),
    ],
)
def test_it_gives_the_clean_files_result(command, file, clean, figure, value, warning, out):
    ours, theirs = (summary_of(command, each, out) for each in (file, clean))
    assert ours[figure] == pytest.approx(value, rel=5e-4)
    assert ours[figure] == pytest.approx(theirs[figure], rel=1e-4)
    further = [each for each in ours["warnings"] if each not in theirs["warnings"]]
    assert len(further) == (1 if warning else 0), further
    assert all(re.search(warning, each) for each in further)


def test_a_clock_that_goes_forward_is_named(out):
    answer = answer_to(MARCH, "summer_time.csv", out)
    assert answer.returncode == 2
    assert re.search("row 28.* summer time. Set `weather_zone`", answer.stderr)


def test_excels_plain_csv_needs_its_encoding(out):
    assert re.search(
        "not in UTF-8.*`encoding`.*Windows-1252", answer_to(SEEN, "excel.csv", out).stderr
    )
    summary = summary_of(
        f"{SEEN} --encoding Windows-1252 --areas {out}/areas.csv", "excel.csv", out
    )
    assert summary["seen_km2"] == pytest.approx(1.288, rel=5e-4)
    assert "Café Süd" in (out / "areas.csv").read_text()


@pytest.mark.parametrize(
    "named", ["", "--observer-height-field observ_hgt --max-distance-field radius"]
)
def test_the_fields_of_the_visibility_analysis_plugin(named, out):
    summary = summary_of(f"{SEEN} {named}", "plugin.geojson", out)
    assert summary["seen_km2"] == pytest.approx(0.8287, rel=5e-4)
    assert "'azim_1' as `azimuth_start`" in summary["warnings"][0]


def test_a_gpx_file_has_no_field_to_warn_of(out):
    summary = summary_of(SEEN, "marks.gpx", out)
    assert (summary["seen_km2"], summary["warnings"]) == (pytest.approx(1.074, rel=5e-4), [])


def test_a_mosaic_that_would_turn_a_netcdf_file_on_its_side_is_refused(tmp_path, out):
    mosaic = tmp_path / "turned.vrt"
    subprocess.run(
        ["gdal_translate", "-q", "-of", "VRT", CASES / "lon_first.nc", mosaic], check=True
    )
    assert "stores x before y" in answer_to(f"{SLOPE} --crs EPSG:4326", mosaic, out).stderr


def test_a_drone_may_fly_over_nodata(out):
    command = "viewshed --input {} --observer 500735,4999385 --observer-altitude 560"
    ours, clean = (summary_of(command, each, out) for each in ("void.tif", "void_clean.tif"))
    assert (ours["seen_cells"], clean["seen_cells"]) == (1134, 1135)
    assert ours["observer_ground"] is None


def test_a_flow_runs_in_degrees(out):
    command = "flow --input {} --source release.csv --friction-angle 15 --spreading slope"
    assert summary_of(command, "degrees.tif", out)["volume_released"] == pytest.approx(
        583_245, rel=0.01
    )
