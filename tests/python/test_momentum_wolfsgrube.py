"""The avalanche of Wolfsgrube, against the nine models of ISeeSnow (Wirbel et al. 2025)."""

import numpy as np
import pytest
from avalanches import assert_balanced
from osgeo import gdal, ogr

import terracast
from dems import read, write

SNOW = {"material": "snow", "threshold": 0.5}


@pytest.fixture(scope="module")
def case(real_data):
    return lambda name: real_data / f"flow/wolfsgrube_{name}"


@pytest.fixture(scope="module")
def as_given(case):
    job = {"source": case("release.tif"), "path": case("path.geojson"), "peak_speed": True}
    return terracast.momentum_flow(case("dem.tif"), **job, **SNOW)


def test_it_lies_within_every_band(case, as_given):
    footprint, majority = as_given["output"].array > 0.5, read(case("votes.tif")) >= 5
    speeds = as_given["peak_speed"].array[footprint]
    assert 2040 <= as_given["runout_m"] <= 2140
    assert 47e4 <= as_given["footprint_m2"] <= 62e4
    assert 23.5 <= speeds.mean() <= 29.5
    assert 38 <= np.percentile(speeds, 99) <= 48
    assert 16 <= as_given["greatest_thickness"] <= 31
    assert (footprint & majority).sum() / (footprint | majority).sum() >= 0.8
    assert as_given["volume_released"] == pytest.approx(259_084, rel=1e-3)
    assert (as_given["stop_reason"], as_given["density"]) == ("stop_fraction", 300)
    assert_balanced(as_given)


def turned(dem, path):
    """Cells of 5 m whose rows lie at 45 degrees to the map's."""
    with gdal.Open(dem) as given:
        x, y = gdal.ApplyGeoTransform(given.GetGeoTransform(), 245, 277)
        step = 5 / np.sqrt(2)
        grid = (x - 740 * step, step, step, y, step, -step)
        write(path, np.full((740, 740), np.nan, "f4"), crs=given.GetProjection(), transform=grid)
    with gdal.Open(path, gdal.GA_Update) as onto:
        gdal.Warp(onto, dem, resampleAlg="bilinear")


@pytest.mark.parametrize(
    "grid",
    ["turned", "-tr 2.5 2.5", "-tr 10 10", "-tr 5 7.3", "-t_srs EPSG:4326", "-t_srs EPSG:3857"],
)
def test_the_runout_holds_on_other_cells(case, as_given, grid, tmp_path):
    if grid == "turned":
        turned(case("dem.tif"), tmp_path / "dem.tif")
    else:
        gdal.Warp(tmp_path / "dem.tif", case("dem.tif"), options=f"{grid} -r bilinear").Close()
    job = {"source": case("release.tif"), "path": case("path.geojson")}
    found = terracast.momentum_flow(tmp_path / "dem.tif", **job, **SNOW)
    assert found["runout_m"] == pytest.approx(as_given["runout_m"], abs=20)
    assert found["volume_released"] == pytest.approx(259_084, rel=0.01)
    assert found["footprint_m2"] == pytest.approx(as_given["footprint_m2"], rel=0.05)
    assert_balanced(found)


def test_the_polygon_has_the_volume_of_com1dfa(case):
    job = {"source": case("release.geojson"), "duration": 1, "footprint": True}
    with pytest.warns(terracast.InputWarning, match="still moved after 1 s"):
        found = terracast.momentum_flow(case("dem.tif"), **job, **SNOW)
    assert found["volume_released"] == pytest.approx(247_827, rel=0.005)
    outline = ogr.CreateGeometryFromWkt(found["footprint"]["wkt"][0])
    assert outline.Area() == pytest.approx(found["footprint_m2"], rel=1e-3)
