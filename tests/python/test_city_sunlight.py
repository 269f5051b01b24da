"""Sunlight in Gothenburg, against separate ray tracers, pvlib and measurements."""

import numpy as np
import pandas as pd
import pytest
from osgeo import gdal

import terracast

YEAR = {"start": "1977-01-01", "end": "1978-01-01", "utc_offset": 1}
OPEN_GROUND = terracast.Raster(np.full((3, 3), 10.0), (147720, 1, 0, 6398780, 0, -1), 3007)
COURTYARD = (147837.5, 6398728.5)


@pytest.fixture(scope="module")
def dsm(real_dems):
    return real_dems / "gothenburg_dsm_1m.tif"


@pytest.fixture(scope="module")
def weather(real_data):
    return real_data / "city/gothenburg_weather_1977.csv"


def at(x, y):
    return (x - 0.1, x + 0.1, y - 0.1, y + 0.1)


def panel(tilt, azimuth):
    return {"receiver": "panel", "panel_tilt": tilt, "panel_azimuth": azimuth}


@pytest.mark.parametrize(("place", "traced"), [(COURTYARD, 25), ((147835.5, 6398660.5), 16)])
def test_reflected_light_in_streets(dsm, weather, place, traced):
    job = {**YEAR, "weather": weather, "extent": at(*place), "reflected": True}
    reflected = {
        kind: terracast.irradiation(dsm, **job, reflection=kind)["reflected"].array.item()
        for kind in ("terrain", "open", "none")
    }
    assert reflected["terrain"] == pytest.approx(traced, rel=0.25)
    assert reflected["open"] > 2 * traced
    assert reflected["none"] == 0


def test_the_measured_courtyard(dsm, real_data):
    table = real_data / "city/gothenburg_courtyard_2005-10-07.csv"
    job = {"weather": table, "weather_stamp": "middle", "utc_offset": 1}
    job |= {"start": "2005-10-07T08:37", "end": "2005-10-07T14:37"}
    north, south = (
        terracast.irradiance(
            dsm, **job, extent=at(*COURTYARD), receiver_height=1.1, **panel(90, azimuth)
        )["mean_w_m2"]
        for azimuth in (0, 180)
    )
    assert north == pytest.approx(pd.read_csv(table)["north"][1:7].mean(), rel=0.25)
    assert north > 2 * south > 0


def test_the_edge_of_a_flat_roof(dsm, weather):
    edge = at(147823.5, 6398693.5)
    assert terracast.slope_aspect(dsm, extent=edge)["mean_slope"] == pytest.approx(1, abs=0.5)
    assert terracast.slope_aspect(dsm, extent=edge, wall_slope=90)["mean_slope"] > 80
    light = terracast.irradiation(dsm, **YEAR, weather=weather, extent=edge)
    assert light["mean_kwh_m2"] == pytest.approx(969, rel=0.01)


def test_few_roof_cells_are_steep(dsm, real_data):
    with gdal.Translate("", dsm, format="MEM", scaleParams=[[0, 1, 0, 0]]) as roofs:
        gdal.Rasterize(roofs, real_data / "city/gothenburg_buildings.geojson", burnValues=[1])
        is_roof = roofs.ReadAsArray() == 1
    slopes = terracast.slope_aspect(dsm)["output"].array[is_roof]
    assert (slopes > 60).mean() == pytest.approx(0.011, abs=0.002)


@pytest.mark.parametrize(
    ("tilt", "azimuth", "measured", "monthly"),
    [(35, 180, 1119, 1162), (35, 0, 624, 603), (90, 180, 795, 861)],
)
def test_open_panels_under_weather_and_monthly_indices(weather, tilt, azimuth, measured, monthly):
    indices = [0.658, 0.661, 0.495, 0.555, 0.703, 0.676, 0.65, 0.624, 0.711, 0.406, 0.542, 0.444]
    job = {**YEAR, **panel(tilt, azimuth)}
    under_weather = terracast.irradiation(OPEN_GROUND, **job, weather=weather)
    assert under_weather["mean_kwh_m2"] == pytest.approx(measured, rel=0.002)
    by_month = terracast.irradiation(OPEN_GROUND, **job, clear_sky_index=indices)
    assert by_month["mean_kwh_m2"] == pytest.approx(monthly, rel=0.01)
    assert (under_weather["sky"], by_month["sky"]) == ("weather", "monthly indices")
    assert "caveat" not in under_weather | by_month


def test_an_hourly_series_gives_the_weather_back(weather):
    series = terracast.irradiance(OPEN_GROUND, weather=weather, utc_offset=1)["output"]
    assert series.bands[0] == "1977-01-01T00:00:00+01:00"
    measured = pd.read_csv(weather)["ghi"]
    np.testing.assert_allclose(series.array[:, 1, 1], measured, rtol=0, atol=0.5)
    noon = terracast.irradiance(
        OPEN_GROUND, time="1977-06-21T11:30+01:00", weather=weather, utc_offset=1
    )
    assert noon["mean_w_m2"] == pytest.approx(measured[171 * 24 + 11], rel=0.01)


def test_the_period_is_the_weathers(weather):
    job = {"weather": weather, "utc_offset": 1, "interval": "month"}
    whole = terracast.irradiation(OPEN_GROUND, **job)
    assert (whole["days"], len(whole["output"].bands)) == (365, 12)
    assert whole["mean_kwh_m2"] == pytest.approx(970.0, abs=0.1)
    assert terracast.irradiation(OPEN_GROUND, start="1977-12-01", **job)["days"] == 31
