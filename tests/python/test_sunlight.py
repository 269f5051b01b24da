"""shadow, irradiance, irradiation and spectrum as whole tools, under a clear sky."""

import datetime
import functools
import json

import numpy as np
import pandas as pd
import pvlib
import pytest
from osgeo import gdal

import terracast
from dems import HILLS, TRANSFORM, UTM, assert_same, centre_of, read, write
from sunny import broadband, by_pvlib, middle, plane

DEM = terracast.Raster(HILLS, TRANSFORM, UTM)
MORNING = "2024-12-21T09:30+01:00"
PARTS = {"direct": True, "diffuse": True, "reflected": True}


def light(dem=DEM, **options):
    return terracast.irradiance(dem, **{"time": MORNING, **options})["output"].array


def day(dem, date, zone, **options):
    start = datetime.date.fromisoformat(date)
    end = start + datetime.timedelta(days=1)
    return terracast.irradiation(dem, start, end, utc_offset=zone, sun_hours=True, **options)


@pytest.mark.parametrize(
    ("lon", "lat", "start", "ground"),
    [
        (-105.2, 39.7, "2023-10-17T00:00-07:00", {"slope": 37, "aspect": 180, "height": 1830}),
        (7.5, 46, "2024-02-29T00:00+01:00", {"slope": 55, "aspect": 100, "height": 4000}),
        (170.1, -43.6, "2024-12-31T00:00+13:00", {"slope": 25, "aspect": 340}),
        (180, -16.8, "2024-06-21T00:00+12:00", {"slope": 10, "aspect": 270}),
        (35.5, 31.5, "2024-06-21T00:00+03:00", {"height": -430}),
    ],
    ids=["colorado", "leap day", "southern day 366", "date line", "dead sea"],
)
def test_a_tilted_plane_is_within_a_watt_of_pvlib(lon, lat, start, ground):
    times = pd.date_range(start, periods=72, freq="20min")
    dem = plane(lon, lat, **ground)
    ours = terracast.irradiance(dem, start=times[0], end=times[-1], step=20, **PARTS)
    theirs = by_pvlib(times, lon, lat, **ground)
    for key, name in [
        ("output", "poa_global"),
        ("direct", "poa_direct"),
        ("diffuse", "poa_sky_diffuse"),
        ("reflected", "poa_ground_diffuse"),
    ]:
        assert_same(middle(ours, key), broadband(theirs, name), 1)

    half_step = pd.Timedelta("10min")
    summed = terracast.irradiation(dem, times[0] - half_step, times[-1] + half_step, step=20)
    assert middle(summed) == pytest.approx(broadband(theirs).sum() / 3000, rel=1e-3)

    spectrum = terracast.spectrum(dem, (lon, lat), times[36])["output"]
    assert_same(spectrum["wavelength"], theirs["wavelength"])
    assert_same(spectrum["global"], theirs["poa_global"][:, 36], 1e-3)


def test_a_panel_and_the_horizontal_on_level_ground():
    times = pd.date_range("2024-04-01T05:00Z", periods=14, freq="h")
    series = {"start": times[0], "end": times[-1]}
    for tilt, azimuth in [(35, 160), (90, 270)]:
        panel = {"receiver": "panel", "panel_tilt": tilt, "panel_azimuth": azimuth}
        ours = terracast.irradiance(plane(5, 52), **series, **panel)
        assert_same(middle(ours), broadband(by_pvlib(times, 5, 52, slope=tilt, aspect=azimuth)), 1)
    on_slope = terracast.irradiance(plane(5, 52, slope=3), **series, receiver="horizontal")
    assert_same(middle(on_slope)[2:-2], broadband(by_pvlib(times, 5, 52))[2:-2], 1)


def test_the_measured_alamosa_day(real_data):
    measured = pd.read_csv(real_data / "solar/measured_alamosa_2016-01-01.csv")
    times = pd.to_datetime(measured["time_utc_end"])
    summary = terracast.irradiation(
        plane(-105.92, 37.70, height=2317),
        times.iloc[0] - pd.Timedelta("1min"),
        times.iloc[-1],
        step=1,
        pressure=100 * measured["pressure_hPa"].mean() / (1 - 2317 / 44331.5) ** 5.25588,
        water=measured["water_cm"].mean(),
        aod500=0.02,
        water_scale_height=1e9,
        aerosol_scale_height=1e9,
        ozone=0.3,
        albedo=0.186,
    )
    assert middle(summary) == pytest.approx(measured["ghi"].sum() / 60_000, rel=0.05)
    assert middle(summary) == pytest.approx(measured["pvlib_ghi"].sum() / 60_000, rel=0.005)


@pytest.mark.parametrize("aspect", [0, 90, 200])
def test_one_slope_gets_the_same_energy_in_every_grid(aspect):
    grids = [{}, {"crs": "EPSG:32745", "cell": 10}, {"crs": "EPSG:3031", "cell": 10}]
    dems = [plane(90, -75, slope=30, aspect=aspect, **grid) for grid in grids]
    energy = [middle(day(dem, "2024-03-01", 6)) for dem in dems]
    assert np.ptp(energy) < 0.005 * energy[0]


def test_longitudes_from_paris():
    """NTF (Paris) counts grads from 2.337 degrees east."""
    morning = {"time": "2024-06-21T06:00Z"}
    from_paris = terracast.shadow(plane(3, 47, crs="EPSG:27572", cell=10), **morning)
    expected = terracast.shadow(plane(3, 47), **morning)["sun_elevation"]
    assert from_paris["sun_elevation"] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("lat", "date", "hours"),
    [
        (80, "2024-06-21", 24),
        (80, "2024-12-21", 0),
        (-80, "2024-06-21", 0),
        (-80, "2024-12-21", 24),
        (0, "2024-03-20", 12.1),
    ],
)
def test_polar_day_and_night(lat, date, hours):
    summary = day(plane(15, lat), date, 1, step=1)
    assert middle(summary, "sun_hours") == pytest.approx(hours, abs=0.05)
    assert (middle(summary) > 5) if hours else (middle(summary) == 0)


def test_every_cell_around_a_pole_gets_the_same_day():
    dem = terracast.Raster(np.zeros((11, 11)), (-55, 10, 0, 55, 0, -10), "EPSG:3031")
    energy = day(dem, "2024-12-21", 0)["output"].array
    assert energy.min() > 9
    assert np.ptp(energy) < 1e-3


def test_the_date_line_is_no_seam():
    east, west = (
        day(plane(lon, -17, slope=20, aspect=90), "2024-05-05", 12) for lon in (180, -180)
    )
    assert_same(east["output"].array, west["output"].array, 1e-4)
    assert np.ptp(east["output"].array[3:8, 3:8]) < 0.01


def test_days_and_months_add_up_to_a_leap_year():
    year = {"start": "2024-01-01", "end": "2025-01-01", "utc_offset": "+01:00", "sun_hours": True}
    dem = plane(15, 45, slope=20)
    total, months, days = (
        terracast.irradiation(dem, **year, interval=each) for each in ("total", "month", "day")
    )
    assert total["days"] == 366
    assert months["output"].bands[1] == "2024-02"
    assert (days["output"].bands[59], days["output"].bands[365]) == ("2024-02-29", "2024-12-31")
    for key in ("output", "sun_hours"):
        assert middle(months, key).sum() == pytest.approx(middle(total, key), rel=1e-5)
        # Days take a ray for each step, and longer bands one for each bin of azimuth.
        assert middle(days, key).sum() == pytest.approx(middle(total, key), rel=2e-4)
        assert middle(days, key)[31:60].sum() == pytest.approx(middle(months, key)[1], rel=1e-3)
    assert months["mean_kwh_m2"] == pytest.approx(total["mean_kwh_m2"], rel=1e-5)


def test_a_last_short_step_counts_for_its_length():
    noon = {"start": "2024-06-21T11:00Z", "end": "2024-06-21T11:40Z", "sun_hours": True}
    assert middle(terracast.irradiation(plane(15, 45), **noon), "sun_hours") == pytest.approx(2 / 3)


def test_a_shadow_at_a_time_is_that_of_its_sun():
    at_time = terracast.shadow(DEM, time=MORNING)
    sun = pvlib.solarposition.spa_python(pd.DatetimeIndex([MORNING]), 45.1534, 14.99995, 400, 96600)
    assert at_time["sun_azimuth"] == pytest.approx(sun["azimuth"].item(), abs=0.01)
    assert at_time["sun_elevation"] == pytest.approx(sun["apparent_elevation"].item(), abs=0.01)
    given = terracast.shadow(
        DEM, sun_azimuth=at_time["sun_azimuth"], sun_elevation=at_time["sun_elevation"]
    )
    lit = at_time["output"].array
    assert (lit != given["output"].array).mean() < 0.002
    assert 0.3 < at_time["shaded_cells"] / lit.size < 0.7
    assert (
        terracast.irradiance(DEM, time=MORNING, direct=True)["direct"].array[lit == 0] == 0
    ).all()


def test_spectra_sum_to_the_map_in_sun_and_shade():
    cells = [(col, 40) for col in range(5, 130, 9)]
    summary = terracast.spectrum(DEM, [centre_of(*cell) for cell in cells], MORNING, plot=True)
    table = {key: column.reshape(len(cells), 122) for key, column in summary["output"].items()}
    assert 0 < (table["direct"].sum(axis=1) == 0).sum() < len(cells)
    mapped = light()
    sums = np.trapezoid(table["global"], table["wavelength"])
    assert_same(sums, [mapped[row, col] for col, row in cells], 0.1)
    assert summary["plot"].count("Irradiance (W/m2/nm)") == len(cells)


def test_ranges_of_wavelength():
    noon = "2024-06-21T12:00Z"
    summary = terracast.irradiance(plane(0, 50), time=noon, wavelengths=["uv", "par", "700-4000"])
    assert summary["output"].bands[1] == "2024-06-21T12:00:00Z PAR 400-700 nm"
    theirs = by_pvlib([noon], 0, 50)
    assert middle(summary)[1] == pytest.approx(broadband(theirs, low=400, high=700)[0], abs=0.1)
    assert middle(summary).sum() == pytest.approx(broadband(theirs)[0], abs=0.1)
    summed = day(plane(0, 50), "2024-06-21", 0, wavelengths="uv,par")
    assert (len(summed["output"].bands), len(summed["sun_hours"].bands)) == (2, 1)


def test_a_series_is_its_instants(out):
    hours = {"start": "2024-12-21T08:30", "end": "2024-12-21T11:45", "utc_offset": 1}
    terracast.irradiance(DEM, **hours, output=out / "series.tif")
    assert_same(read(out / "series.tif")[1], light())
    with gdal.Open(str(out / "series.tif")) as file:
        assert file.RasterCount == 4
        assert file.GetRasterBand(4).GetDescription() == "2024-12-21T11:30:00+01:00"


def test_a_time_in_every_form():
    zone = datetime.timezone(datetime.timedelta(hours=-3.5))
    for options in [
        {"time": "2024-12-21T08:30Z", "utc_offset": 9},
        {"time": datetime.datetime(2024, 12, 21, 5, tzinfo=zone)},
        {"time": np.datetime64("2024-12-21T14:15"), "utc_offset": 5.75},
        {"time": "2024-12-21 05:00", "utc_offset": "-03:30"},
    ]:
        assert_same(light(**options), light())


def test_a_sky_view_made_earlier(out):
    panel = {"receiver": "panel", "panel_tilt": 30, "panel_azimuth": 170}
    terracast.sky_view(DEM, **panel, output=out / "sky.tif")
    assert_same(light(**panel, sky_view=out / "sky.tif"), light(**panel))
    light(sky_view=terracast.sky_view(DEM, directions=16)["output"])
    for other in [panel, {"definition": "solid_angle"}, {"max_distance": 30}]:
        with pytest.warns(terracast.InputWarning, match="differs from this DEM's own"):
            light(sky_view=terracast.sky_view(DEM, **other)["output"])
    with pytest.raises(terracast.InputError, match="must be from 0 to 1"):
        light(sky_view=DEM)


def test_an_albedo_raster(tmp_path):
    own_albedo = functools.partial(light, reflection="open")
    snow = np.where(HILLS > 400, 0.85, 0.1)
    mapped = own_albedo(albedo_raster=terracast.Raster(snow, TRANSFORM, UTM))
    assert_same(mapped, np.where(HILLS > 400, own_albedo(albedo=0.85), own_albedo(albedo=0.1)), 0.1)
    assert_same(own_albedo(albedo=write(tmp_path / "snow.tif", snow)), mapped)

    west = terracast.Raster(np.full((4, 2), 0.6), (498_000, 900, 0, 5_001_500, 0, -900), UTM)
    with pytest.warns(terracast.InputWarning, match="which take `albedo`"):
        mapped = own_albedo(albedo_raster=west)
    assert_same(mapped[:, :55], own_albedo(albedo=0.6)[:, :55], 0.1)
    assert_same(mapped[:, 65:], own_albedo()[:, 65:], 0.1)


@pytest.mark.parametrize("west", [-180.5, -0.5])
@pytest.mark.parametrize(
    ("lon", "grid"),
    [
        (lon, grid)
        for lon in (-70, -0.5, 179.5, 180)
        for grid in ({}, {"crs": "EPSG:3031", "cell": 10})
    ],
)
def test_a_geoid_turns_ellipsoidal_heights_into_altitudes(tmp_path, lon, grid, west):
    world = (west, 1, 0, 90.5, 0, -1)
    geoid = write(
        tmp_path / "geoid.gtx",
        np.full((181, 360), 80, np.float32),
        transform=world,
        crs="EPSG:4326",
    )
    noon = {"time": "2024-03-20T12:00", "utc_offset": round(lon / 15)}
    expected = light(plane(lon, -17, height=920, **grid), **noon)
    above_ellipsoid = plane(lon, -17, height=1000, **grid)
    assert_same(light(above_ellipsoid, **noon, geoid=geoid), expected, 0.01)
    assert (light(above_ellipsoid, **noon) > expected + 1).all()


def test_a_mask_as_a_raster_or_as_polygons(tmp_path):
    roofs = np.zeros(HILLS.shape, np.uint8)
    roofs[30:40, 50:70] = 7
    (left, top), (right, bottom) = centre_of(49.5, 29.5), centre_of(69.5, 39.5)
    ring = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    (tmp_path / "roofs.json").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    layer = tmp_path / "roofs.gpkg"
    gdal.VectorTranslate(layer, tmp_path / "roofs.json", srcSRS=UTM, dstSRS="EPSG:4326")

    expected = np.where(roofs, light(), np.nan)
    sky = terracast.sky_view(DEM)["output"]
    for mask in [terracast.Raster(roofs, TRANSFORM, UTM), layer]:
        assert_same(light(mask=mask), expected)
        assert_same(light(mask=mask, sky_view=sky), expected)
    (tmp_path / "curved.csv").write_text(
        'WKT,id\n"CURVEPOLYGON(CIRCULARSTRING(499000 5000000,499600 5000000,499000 5000000))",1\n'
    )
    assert np.isfinite(light(mask=tmp_path / "curved.csv")).sum() == pytest.approx(314, abs=5)
    (tmp_path / "line.csv").write_text('WKT,id\n"LINESTRING(499000 5000000,499600 5000000)",1\n')
    with pytest.raises(terracast.InputError, match="must hold polygons"):
        light(mask=tmp_path / "line.csv")
    with pytest.raises(terracast.InputError, match="`mask` marks no cell"):
        light(mask=terracast.Raster(0 * roofs, TRANSFORM, UTM))


NOON = {"time": "2024-06-21T12:00Z"}
JUNE = {"start": "2024-06-01T00:00Z", "end": "2024-07-01T00:00Z"}


@pytest.mark.parametrize(
    ("tool", "options", "message"),
    [
        ("shadow", {"time": "2024-06-21T12:00"}, "names no time zone. Set `utc_offset`"),
        ("shadow", {"time": "21/06/2024 12:00"}, "written as in 2024-06-21T12:00"),
        ("shadow", {"sun_azimuth": 90}, "Give either `time`, or both"),
        ("shadow", {**NOON, "sun_azimuth": 90, "sun_elevation": 9}, "Give either"),
        ("shadow", {**NOON, "utc_offset": 5.3}, "quarters of an hour"),
        ("shadow", {**NOON, "crs": "local"}, "only a local CRS. Assign"),
        ("irradiance", {}, "Give either `time`, or both `start` and `end`"),
        ("irradiance", {**NOON, "albedo": "0,8"}, "`albedo` must be a number"),
        ("irradiance", {**NOON, "pressure": 1013}, "`pressure` must be from 50000 to 120000 Pa"),
        ("irradiance", {**NOON, "wavelengths": "0.4-0.7"}, "such as 400-700"),
        ("irradiance", {**JUNE, "step": 0.1}, "Take a longer `step`"),
        ("irradiance", {"start": JUNE["end"], "end": JUNE["start"]}, "is before `start`.*Swap"),
        ("irradiation", {"start": JUNE["end"], "end": JUNE["start"]}, "is before `start`.*Swap"),
        ("irradiation", {**JUNE, "end": JUNE["start"]}, "end on the next: 2024-06-02"),
        ("irradiation", {**JUNE, "end": "2024-07-01"}, "`end` .* names no time zone"),
        ("irradiation", {**JUNE, "end": "2999-01-01T00:00Z"}, "steps, and the limit is"),
        ("spectrum", {"time": "2024-06-21", "points": centre_of(1, 1)}, "names no time zone"),
    ],
)
def test_refusals(tool, options, message):
    with pytest.raises(terracast.InputError, match=message):
        terracast.run(tool, {"input": DEM, **options})


@pytest.mark.filterwarnings("ignore:.*has no CRS, so")
def test_only_the_real_sun_needs_a_crs():
    nowhere = terracast.Raster(HILLS, TRANSFORM)
    assert terracast.shadow(nowhere, sun_azimuth=90, sun_elevation=10)["shaded_cells"] > 0
    for tool, options in [("shadow", NOON), ("irradiance", NOON), ("irradiation", JUNE)]:
        with pytest.raises(terracast.InputError, match=r"has no CRS\. Assign its CRS with `crs`"):
            terracast.run(tool, {"input": nowhere, **options})


def test_warnings():
    with pytest.warns(terracast.InputWarning, match="below the horizon"):
        assert (light(time="2024-06-21T00:00Z") == 0).all()
    with pytest.warns(terracast.InputWarning, match="To include that day, set `end` to 2024-07-01"):
        terracast.irradiation(plane(0, 0), "2024-06-01", "2024-06-30", utc_offset=0)
