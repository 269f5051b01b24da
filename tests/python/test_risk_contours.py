"""Contours of any risk grid, and what is counted inside them."""

import math

import numpy as np
import pytest
from osgeo import gdal, ogr

import terracast
from airports import RD, X, Y, box, point, read_features, write_layer, write_table
from dems import write

GRID = (X - 1000, 10, 0, Y + 1000, 0, -10)
ROW, COL = (np.mgrid[:200, :200] - 99.5) * 10
CONE = np.maximum(0, 2e-6 * (1 - np.hypot(ROW, COL) / 700))
"""1e-6 at 350 m from its middle."""


def contours(array=CONE, **options):
    grid = terracast.Raster(array, GRID, RD)
    return terracast.run("risk_contours", {"input": grid} | options, warn=lambda message: None)


def test_the_risk_itself_is_interpolated():
    table = contours()["output"]
    assert list(table["label"]) == ["1e-8", "1e-7", "1e-6"]
    radii = np.array([696.5, 665, 350]) / 1000
    np.testing.assert_allclose(table["area_km2"], math.pi * radii**2, rtol=2e-3)
    ramp = contours((COL + 1000) * 1e-11, levels=1.2345e-8)["output"]
    assert ogr.CreateGeometryFromWkt(ramp["wkt"][0]).GetEnvelope()[0] == pytest.approx(
        X + 234.5, abs=1e-3
    )
    assert (ramp["label"][0], ramp["cut_off"][0]) == ("1.2345e-8", 1)


@pytest.mark.parametrize("seed", range(20))
def test_polygons_are_valid_with_holes_voids_and_values_on_the_level(seed):
    noise = np.random.default_rng(seed).choice([0, 1e-7, 1e-6, 1e-5, np.nan], (30, 30))
    table = contours(noise)["output"]
    for level, wkt, km2 in zip(table["level"], table["wkt"], table["area_km2"], strict=True):
        shape = ogr.CreateGeometryFromWkt(wkt)
        assert shape.IsValid()
        assert shape.GetArea() / 1e6 == pytest.approx(km2)
        prepared = shape.CreatePreparedGeometry()
        for (row, col), value in np.ndenumerate(noise):
            centre = ogr.CreateGeometryFromWkt(point(10 * col - 995, 995 - 10 * row))
            assert prepared.Contains(centre) == (value > level)
    assert list(table["area_km2"]) == sorted(table["area_km2"], reverse=True)
    assert table["area_km2"][0] < 0.01**2 * np.isfinite(noise).sum()


def test_the_weather_margin_widens_only_the_1e5_contour():
    plain = contours(10 * CONE)["output"]
    wider = contours(10 * CONE, weather_margin=20)["output"]
    assert list(wider["margin"]) == [0, 0, 0, 20]
    assert list(wider["area_km2"][:3]) == list(plain["area_km2"][:3])
    assert wider["area_km2"][3] == pytest.approx(contours(12 * CONE)["output"]["area_km2"][3])
    with pytest.raises(terracast.InputError, match="is a percentage, so give 20"):
        contours(weather_margin=0.2)


def test_buildings_and_people_are_counted_inside_each(tmp_path):
    houses = [(box(x, -5, 10, 10), 1) for x in (0, 335, 348, 600, 900)]
    homes = [(point(349, 0), 3), (point(351, 0), 40), (box(-900, -900, 1800, 900), 1.62e6)]
    table = contours(
        buildings=write_layer(tmp_path / "houses.gpkg", ["id"], houses, "EPSG:4326"),
        population=write_layer(tmp_path / "homes.gpkg", ["people"], homes),
        night_population=terracast.Raster(
            np.full((30, 30), 77.0**2), (X - 999, 77, 0, Y + 999, 0, -77), RD
        ),
    )["output"]
    assert list(table["buildings"]) == [4, 4, 2]
    np.testing.assert_allclose(table["people"] - table["area_km2"] * 5e5, [43, 43, 3], atol=0.01)
    np.testing.assert_allclose(table["at_night"], table["area_km2"] * 1e6, rtol=1e-9)


def test_areas_are_on_the_ground_in_any_crs():
    mercator = terracast.Raster(CONE, (0, 20, 0, 8_401_738, 0, -20), "EPSG:3857")  # At 60 N.
    assert contours(input=mercator)["output"]["area_km2"][2] == pytest.approx(0.385, rel=0.01)


@pytest.mark.parametrize("suffix", ["gpkg", "shp", "geojson", "fgb"])
def test_each_format_holds_the_polygons_and_can_be_replaced(out, suffix):
    path = out / f"zones.{suffix}"
    contours(10 * CONE, output=path)
    contours(output=path, overwrite=True)
    features = read_features(path)
    assert [each["level"] for each in features] == [1e-8, 1e-7, 1e-6]
    assert features[2]["shape"].GetArea() / 1e6 == pytest.approx(features[2]["area_km2"])
    assert features[2]["shape"].GetSpatialReference().GetAuthorityCode(None) == "28992"


def test_the_risk_tools_give_the_same_contours_and_pass_the_caveat_on(airport, out):
    summary = airport.run(output=out / "risk.tif", contours=out / "risk.gpkg")
    assert "no style beside it" in summary["warnings"][-1]
    assert "rasterrenderer" in (out / "risk.qml").read_text()
    airport.run(output=out / "other.nc")
    assert contours(input=out / "other.nc")["caveat"] == "illustrative"
    for grid in (out / "risk.tif", airport.run()["output"]):
        again = contours(input=grid)
        assert again["caveat"] == "illustrative"
        areas = [each["area_km2"] for each in read_features(out / "risk.gpkg")]
        assert list(again["output"]["area_km2"]) == areas
    added = contours(10 * CONE, output=out / "risk.gpkg", overwrite=True)["output"]
    assert str(added) == f"{out}/risk.gpkg|layername=risk_contours"
    assert [each["area_km2"] for each in read_features(out / "risk.gpkg")] == areas
    with gdal.OpenEx(out / "risk.gpkg") as package:
        assert package.GetLayerByName("risk_contours").GetFeatureCount() == 4


def test_doubtful_grids_are_named(tmp_path):
    assert "nowhere above 1e-8" in contours(0 * CONE)["warnings"][0]
    marked = write(tmp_path / "risk.tif", np.where(CONE > 0, CONE, 9999), crs=RD, transform=GRID)
    assert "holds 9999" in contours(input=marked)["warnings"][0]
    assert contours(input=marked, nodata=9999)["warnings"] == []
    half = contours(np.where(COL < 0, CONE, np.nan))
    assert list(half["output"]["cut_off"]) == [1, 1, 1]
    assert "meets nodata" in half["warnings"][0]
    elsewhere = write_table(tmp_path / "houses.csv", [[5.4, 52.1]], ["x", "y"])
    assert "None of `buildings`" in contours(buildings=elsewhere)["warnings"][0]
    with pytest.raises(terracast.InputError, match=r"must end in \.gpkg"):
        contours(output=tmp_path / "zones.tif")
