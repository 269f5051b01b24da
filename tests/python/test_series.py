"""Rasters of many bands and of any type: in memory, and as series in NetCDF and Zarr."""

import contextlib
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from osgeo import gdal

import terracast
from dems import HILLS, TRANSFORM, UTM, read
from terracast import InputError, Raster

MORNING = {"start": "2024-06-21T08:00+02:00", "end": "2024-06-21T10:00+02:00", "step": 60}
HOURS = [datetime(2024, 6, 21, hour, tzinfo=UTC) for hour in (6, 7, 8)]
BOTH_FORMATS = pytest.mark.parametrize("suffix", [".nc", ".zarr"])


def unchanged(raster, **options):
    return terracast.convolve(raster, kernel="1", **options)["output"]


@pytest.mark.parametrize(
    "dtype", ["u1", "i1", "u2", "i2", ">i2", "u4", "i4", "i8", "f2", "f4", "f8"]
)
def test_an_array_of_any_type_and_layout(dtype):
    pixels = np.random.default_rng(1).integers(0, 120, (7, 9, 3)).astype(dtype)
    bands_first = np.moveaxis(pixels, 2, 0)
    layouts = (
        bands_first,
        bands_first[::-1, ::-2, ::-1],
        pixels[:, :, 1].T,
        np.broadcast_to(pixels[0, :, 0], (4, 9)),
    )
    for cells in layouts:
        result = unchanged(Raster(cells))
        np.testing.assert_array_equal(result.array, cells)
        assert result.transform is None


def test_a_dem_may_be_one_band_of_an_array_but_needs_a_place():
    stack = Raster(np.stack([0 * HILLS, HILLS]), TRANSFORM, UTM)
    np.testing.assert_array_equal(
        terracast.slope_aspect(stack, band=2)["output"].array,
        terracast.slope_aspect(Raster(HILLS, TRANSFORM, UTM))["output"].array,
    )
    with pytest.raises(InputError, match="no valid position"):
        terracast.slope_aspect(Raster(HILLS))


def test_times_pass_through_arrays_and_geotiff(dem, out):
    light = terracast.irradiance(dem, **MORNING)["output"]
    assert light.times == tuple((hour, hour + timedelta(hours=1)) for hour in HOURS)
    assert unchanged(unchanged(light, output=out / "a.tif")).times == light.times
    with pytest.raises(InputError, match="time zone"):
        unchanged(Raster(HILLS, times=[(datetime(2024, 1, 1), None)]))
    with pytest.raises(InputError, match="a time for each"):
        unchanged(Raster(HILLS, times=light.times))


@BOTH_FORMATS
def test_a_series_has_a_time_axis_in_utc(suffix, dem, out):
    path = out / f"light{suffix}"
    expected = terracast.irradiance(dem, **MORNING)["output"]
    assert terracast.irradiance(dem, **MORNING, output=path)["warnings"] == []
    with gdal.OpenEx(path, gdal.OF_MULTIDIM_RASTER) as file:
        group = file.GetRootGroup()
        cube, time = group.OpenMDArray("output"), group.OpenMDArray("time")
        assert [each.GetName() for each in cube.GetDimensions()] == ["time", "y", "x"]
        assert (cube.GetUnit(), cube.GetSpatialRef().GetAuthorityCode(None)) == ("W/m2", UTM[5:])
        assert time.GetUnit() == "seconds since 1970-01-01 00:00:00"
        assert time.ReadAsArray().tolist() == [hour.timestamp() for hour in HOURS]
        np.testing.assert_array_equal(cube.ReadAsArray(), expected.array)
        del group, cube, time
    again = unchanged(path)
    np.testing.assert_array_equal(again.array, expected.array)
    assert [start for start, _ in again.times] == HOURS
    assert again.transform == pytest.approx(expected.transform)


@BOTH_FORMATS
def test_bands_without_times_and_in_integers(suffix, out):
    cells = np.ma.masked_greater(np.stack([HILLS, -HILLS]).round(), HILLS.mean())
    path = unchanged(Raster(cells, TRANSFORM, UTM), data_type="int16", output=out / f"a{suffix}")
    np.testing.assert_array_equal(read(path), cells.filled(-32768).astype("i2"), strict=True)
    assert unchanged(path).times == ()


@BOTH_FORMATS
def test_a_series_is_replaced_only_with_overwrite(suffix, dem, out):
    path = terracast.horizon(dem, directions=3, output=out / f"a{suffix}")["output"]
    with pytest.raises(InputError, match="`overwrite`"):
        terracast.horizon(dem, directions=2, output=path)
    variable = f'NETCDF:"{path}":output' if suffix == ".nc" else f'ZARR:"{path}":/output'
    for source in (path, variable):
        with pytest.raises(InputError, match="also an input"):
            unchanged(source, output=path, overwrite=True)
    terracast.horizon(dem, directions=2, output=path, overwrite=True)
    assert len(read(path)) == 2
    assert not list(out.glob(".*"))


def test_a_zarr_store_that_holds_anything_else_is_kept(dem, out):
    terracast.horizon(dem, directions=3, output=out / "a.zarr")
    (out / "a.zarr/notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds more than a result"):
        terracast.horizon(dem, directions=2, output=out / "a.zarr", overwrite=True)
    assert (out / "a.zarr/notes.txt").read_text() == "mine"


@BOTH_FORMATS
def test_a_rotated_grid_is_refused_before_the_work(suffix, out):
    turned = Raster(np.stack([HILLS, HILLS]), (5e5, 8, 6, 5e6, 6, -8), UTM)
    with pytest.raises(InputError, match="north up"):
        unchanged(turned, output=out / f"a{suffix}", progress=lambda share: share < 0.2)


@pytest.mark.parametrize("driver", ["netCDF", "Zarr"])
@pytest.mark.parametrize(("calendar", "days"), [("gregorian", [1, 2]), ("noleap", [])])
def test_another_programs_time_axis(driver, calendar, days, tmp_path):
    path = tmp_path / ("a.nc" if driver == "netCDF" else "a.zarr")
    with gdal.GetDriverByName(driver).CreateMultiDimensional(path) as file:
        group, number = file.GetRootGroup(), gdal.ExtendedDataType.Create(gdal.GDT_Float64)
        axes = [group.CreateDimension(name, None, None, 2) for name in ("t", "y", "x")]
        time = group.CreateMDArray("t", axes[:1], number)
        time.Write(np.array([48.0, 72.0]))
        time.SetUnit("hours since 2024-02-28 00:00:00.0")
        time.CreateAttribute("calendar", [], gdal.ExtendedDataType.CreateString()).Write(calendar)
        group.CreateMDArray("rain", axes, number).Write(np.ones((2, 2, 2)))
        del group, axes, time
    assert unchanged(path).times == tuple(
        (datetime(2024, 3, day, tzinfo=UTC), None) for day in days
    )


@pytest.mark.parametrize(("name", "options"), [("a.nc", []), ("a.zarr", ["FORMAT=ZARR_V3"])])
def test_a_series_of_several_chunks_beyond_180_degrees(name, options, out):
    cells = np.random.default_rng(1).random((2, 300, 1100), np.float32)
    series = Raster(cells, (200, 0.01, 0, 44, 0, -0.01), 4326)
    path = unchanged(series, output=out / name, creation_options=options)
    np.testing.assert_array_equal(read(path), cells)


def test_times_in_the_descriptions_of_real_rain(real_data):
    times = unchanged(real_data / "tracking/mrms_rain_20190610.tif").times
    assert {start.date().isoformat() for start, _ in times} == {"2019-06-10"}


def test_no_part_of_a_netcdf_files_name_is_run(dem, out, monkeypatch):
    monkeypatch.chdir(out)
    name = "a;touch marker;.nc"
    terracast.horizon(dem, directions=2, output="plain.nc")
    with contextlib.suppress(InputError):
        terracast.horizon(dem, directions=2, output=name)
    (out / "plain.nc").rename(name)
    with contextlib.suppress(InputError):
        terracast.slope_aspect(name)
    assert not (out / "marker").exists()
