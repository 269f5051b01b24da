"""A year in bins of azimuth, against the same year day by day, which takes a ray for each step."""

import datetime
from pathlib import Path

import numpy as np
import pvlib
import pytest
from osgeo import gdal

import terracast
from dems import HILLS, TRANSFORM, UTM, read
from sunny import middle, plane

YEAR = {"start": "2023-01-01", "end": "2024-01-01", "utc_offset": 0}


def some_cells_of(dem, count):
    """Runs of cells, scattered all over the DEM."""
    with gdal.Open(str(dem)) as file:
        mask = np.zeros((file.RasterYSize, file.RasterXSize), np.uint8)
        random = np.random.default_rng(1)
        for _ in range(count // 8):
            row, col = (random.integers(side // 16) * 16 for side in mask.shape)
            mask[row, col : col + 8] = 1
        return terracast.Raster(mask, file.GetGeoTransform(), file.GetProjection())


def assert_is_its_days(dem, mask):
    job = {**YEAR, "mask": mask, "sun_hours": True, "reflection": "none"}
    year, days = (terracast.irradiation(dem, **job, interval=each) for each in ("total", "day"))
    energy = year["output"].array / days["output"].array.sum(axis=0) - 1
    hours = year["sun_hours"].array - days["sun_hours"].array.sum(axis=0)
    assert np.nanpercentile(np.abs(energy), 99) < 0.003
    assert np.nanpercentile(np.abs(hours), 99) < 6


def test_a_year_in_a_city(real_dems):
    dem = real_dems / "gothenburg_dsm_1m.tif"
    assert_is_its_days(dem, some_cells_of(dem, 800))


@pytest.mark.parametrize(
    "bounds", [None, (-123, 50, -113, 40)], ids=["as it is", "ten degrees wide"]
)
def test_a_year_in_mountains(real_dems, tmp_path, bounds):
    dem = tmp_path / "part.tif"
    # Heights grow with the cells, as far as the highest mountains.
    wide = {"outputBounds": bounds, "outputSRS": "EPSG:4326", "scaleParams": [[0, 1, 0, 4]]}
    source = real_dems / "bigtujunga_srtm30m_utm11.tif"
    gdal.Translate(dem, source, srcWin=(500, 200, 256, 256), **(wide if bounds else {})).Close()
    assert_is_its_days(dem, some_cells_of(dem, 400))


@pytest.mark.parametrize("lat", [0, 45, 78])
def test_twenty_years_are_their_years(lat):
    dem = plane(15, lat, slope=40, aspect=100)
    job = {"utc_offset": 1, "sun_hours": True}
    whole = terracast.irradiation(dem, "2000-01-01", "2020-01-01", **job)
    years = [
        terracast.irradiation(dem, f"{year}-01-01", f"{year + 1}-01-01", **job)
        for year in range(2000, 2020)
    ]
    for key in ("output", "sun_hours"):
        assert middle(whole, key) == pytest.approx(
            sum(middle(each, key) for each in years), rel=3e-4
        )


@pytest.mark.parametrize("end", ["2025-12-22", "2025-12-24"], ids=["steps", "bins"])
@pytest.mark.parametrize("has_weather", [False, True])
def test_a_peak_has_the_sun_below_the_level(tmp_path, end, has_weather):
    y, x = np.mgrid[-300:301, -300:301] * 1000.0
    transform = (-300500, 1000, 0, 300500, 0, -1000)
    peak = terracast.Raster(
        np.maximum(0, 6190 - 0.3 * np.hypot(x, y)),
        transform,
        "+proj=aeqd +lat_0=63.07 +datum=WGS84",
    )
    job = {"extent": (-1, 1, -1, 1), "receiver": "panel", "panel_tilt": 90, "panel_azimuth": 180}
    if has_weather:
        job["weather"] = tmp_path / "weather.csv"
        rows = (f"2025-12-{day}T00:00Z,4,2\n" for day in range(21, 26))
        job["weather"].write_text("time,ghi,dhi\n" + "".join(rows))
    day = terracast.irradiation(peak, "2025-12-21", end, sun_hours=True, **job)
    # 5.47 h by the horizon of -2.33 degrees alone, and refraction adds a little.
    assert 5.47 < day["sun_hours"].array.item() / day["days"] < 5.75
    dawn = terracast.irradiance(peak, time="2025-12-21T09:35Z", direct=True, **job)
    assert dawn["direct"].array.item() > 1


def test_a_plateau_has_no_sun_below_the_level():
    high, low = (
        terracast.irradiation(plane(15, 45, height=each), **YEAR, sun_hours=True)
        for each in (4000, 0)
    )
    # Thin air refracts less.
    assert 0 < middle(low, "sun_hours") - middle(high, "sun_hours") < 20


def test_the_period_of_a_typical_year():
    dem = plane(-79.95, 36.1)
    job = {"weather": f"{pvlib.__path__[0]}/data/723170TYA.CSV", "interval": "month"}
    for offset in (None, 0):
        assert len(terracast.irradiation(dem, **job, utc_offset=offset)["output"].bands) == 12
    with pytest.raises(terracast.InputError, match=r"typical year.*Give both"):
        terracast.irradiation(dem, **job, end="2024-06-01")
    part = Path(__file__).parents[1] / "conformance/cases/pvgis.epw"
    assert terracast.irradiation(plane(10.4, 46.1), weather=part)["days"] == pytest.approx(4, abs=1)


def test_a_clear_sky_says_so(out):
    dem = terracast.Raster(HILLS[:9, :9], TRANSFORM, UTM)
    summary = terracast.irradiation(dem, output=out / "year.tif")
    assert (summary["sky"], summary["caveat"], summary["warnings"]) == (
        "clear sky",
        "clear sky",
        [],
    )
    metadata = gdal.Info(str(out / "year.tif"), format="json")["metadata"][""]
    assert "no clouds" in metadata["TERRACAST_CAVEAT"]
    # With no period, it takes this year, on the clock of its longitude.
    year = datetime.datetime.now(datetime.UTC).year
    assert metadata["TERRACAST_START"] == f"{year}-01-01T00:00:00+01:00"
    same = terracast.irradiation(dem, f"{year}-01-01", f"{year + 1}-01-01")
    np.testing.assert_array_equal(same["output"].array, read(out / "year.tif"))
