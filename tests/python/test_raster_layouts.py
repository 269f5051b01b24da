"""DEMs as they are downloaded: NetCDF in any order, archives, and lists of points."""

import gzip
import random
import tarfile
import zipfile

import numpy as np
import pytest
from osgeo import gdal

import terracast
from dems import HILLS, TRANSFORM, UTM, assert_same, heights_from, plain_heights, with_void, write
from terracast import InputError


def slopes(dem, **options):
    return terracast.slope_aspect(dem, **options)["output"].array


def netcdf(path, heights, axes):
    """`axes` are each a name, its values and its unit, in the order of the array's."""
    with gdal.GetDriverByName("netCDF").CreateMultiDimensional(str(path)) as file:
        group, real = file.GetRootGroup(), gdal.ExtendedDataType.Create(gdal.GDT_Float64)
        dimensions = []
        for name, values, unit in axes:
            dimensions.append(group.CreateDimension(name, None, None, len(values)))
            axis = group.CreateMDArray(name, dimensions[-1:], real)
            axis.WriteArray(np.ascontiguousarray(values))
            axis.SetUnit(unit)
        variable = group.CreateMDArray("z", dimensions, real)
        variable.WriteArray(np.ascontiguousarray(heights, float))
        del group, dimensions, axis, variable
    return path


TALL = np.tile(HILLS, (3, 3))
EASTINGS = TRANSFORM[0] + 15 + 30 * np.arange(TALL.shape[1])
NORTHINGS = TRANSFORM[3] - 15 - 30 * np.arange(TALL.shape[0])


@pytest.mark.parametrize(("unit", "metres"), [("", 1), ("km", 1000)])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("down", [1, -1])
@pytest.mark.parametrize("across", [1, -1])
def test_netcdf_in_any_order(tmp_path, across, down, order, unit, metres):
    axes = [("y", NORTHINGS[::down] / metres, unit), ("x", EASTINGS[::across] / metres, unit)]
    stored = TALL[::down, ::across]
    path = netcdf(tmp_path / "d.nc", stored if order == 1 else stored.T, axes[::order])
    for extent in (None, (499_000, 503_000, 4_993_000, 5_000_000)):
        ours = terracast.slope_aspect(path, crs=UTM, extent=extent, aspect=True)["aspect"]
        clean = terracast.slope_aspect(
            terracast.Raster(TALL, TRANSFORM, UTM), extent=extent, aspect=True
        )
        assert ours.transform == pytest.approx(clean["aspect"].transform)
        assert_same(np.cos(np.radians(ours.array)), np.cos(np.radians(clean["aspect"].array)), 1e-5)


def test_netcdf_with_uneven_steps_is_refused(tmp_path):
    latitudes = 45 + np.linspace(0, 0.3, 101) ** 1.5
    axes = [
        ("lat", latitudes, "degrees_north"),
        ("lon", 15 + np.arange(133) / 1200, "degrees_east"),
    ]
    with pytest.raises(InputError, match="uneven steps along 'lat'"):
        slopes(netcdf(tmp_path / "d.nc", HILLS, axes))


@pytest.mark.parametrize(
    "unit", ["masl", "m a.s.l.", "meters above sea level", "m (MSL)", "m ü. NN"]
)
def test_heights_above_a_datum_are_metres(tmp_path, unit):
    assert_same(heights_from(write(tmp_path / "d.tif", HILLS, unit=unit)), plain_heights())


@pytest.mark.parametrize("unit", ["m s-1", "m below sea level", "m2"])
def test_other_words_after_metres_are_refused(tmp_path, unit):
    with pytest.raises(InputError, match="no known length"):
        slopes(write(tmp_path / "d.tif", HILLS, unit=unit))


def test_an_archive_stands_for_its_one_dem(dem, tmp_path):
    preview = write(tmp_path / "preview.png", HILLS.astype(np.uint8), transform=None, crs=None)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(dem, "data/dem.tif")
        archive.write(preview, "preview.png")
        archive.writestr("README.txt", "Licence")
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.add(dem, "dem.tif")
    (tmp_path / "a.tif.gz").write_bytes(gzip.compress(dem.read_bytes()))
    for name in ("a.zip", "a.tar.gz", "a.tif.gz"):
        assert_same(heights_from(tmp_path / name), plain_heights())
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.write(dem, "data/mask.tif")
    with pytest.raises(
        InputError, match=r"several rasters. Name one, such as '/vsizip/.*data/dem.tif'"
    ):
        slopes(tmp_path / "a.zip")


@pytest.mark.parametrize("line", ["{} {} {}\n", "{},{},{}\n", "{};{};{}\r\n"])
def test_xyz_points_in_any_order(tmp_path, line):
    heights = with_void(np.nan)
    cells = [
        (EASTINGS[col], NORTHINGS[row], z) for (row, col), z in np.ndenumerate(heights) if z > 0
    ]
    random.Random(1).shuffle(cells)
    path = tmp_path / "d.xyz"
    path.write_text(line.format("x", "y", "z") + "".join(line.format(*cell) for cell in cells))
    assert_same(heights_from(path, crs=UTM), plain_heights(heights))
    path.write_text(path.read_text() + line.format(EASTINGS[3] + 0.37, NORTHINGS[3] + 0.41, 5))
    with pytest.raises(InputError, match="regular grid"):
        slopes(path, crs=UTM)
