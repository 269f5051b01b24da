"""Small made-up DEMs, written as users' files are."""

import os
import resource
import signal
import subprocess

import numpy as np
import pytest
from osgeo import gdal, gdal_array, osr

import terracast

gdal.UseExceptions()

UTM = "EPSG:32633"
TRANSFORM = (498_000.0, 30.0, 0.0, 5_001_500.0, 0.0, -30.0)


def centre_of(col, row, transform=TRANSFORM):
    return tuple(gdal.ApplyGeoTransform(transform, col + 0.5, row + 0.5))


def _hills():
    row, col = np.mgrid[:101, :133]
    waves = 90 * np.sin(col / 11) * np.cos(row / 8) + 25 * np.sin((col + 2 * row) / 4)
    return np.round(400 + waves).astype(np.float32)


HILLS = _hills()
"""Whole metres, so that every data type holds them."""
OBSERVER_CELL = (84, 52)
OBSERVER = centre_of(*OBSERVER_CELL)
OBSERVER_TEXT = "{},{}".format(*OBSERVER)


def level(side):
    return np.zeros((side, side), np.uint8)


def with_void(value, dtype=np.float32):
    heights = HILLS.astype(dtype)
    heights[45:60, 70:76] = value
    return heights


def write(
    path, heights, *, crs=UTM, transform=TRANSFORM, nodata=None, unit="", scale=None, **options
):
    dataset = gdal.GetDriverByName("MEM").CreateCopy("", gdal_array.OpenArray(heights))
    if transform:
        dataset.SetGeoTransform(transform)
    if crs:
        reference = osr.SpatialReference()
        reference.SetFromUserInput(crs)
        dataset.SetProjection(reference.ExportToWkt())
    band = dataset.GetRasterBand(1)
    band.SetUnitType(unit)
    if nodata is not None:
        band.SetNoDataValue(nodata)
    if scale:
        band.SetScale(scale[0])
        band.SetOffset(scale[1])
    gdal.Translate(str(path), dataset, **options).Close()
    return path


def read(path):
    with gdal.Open(str(path)) as dataset:
        return dataset.ReadAsArray()


def heights_from(dem, observer=OBSERVER, **options):
    """The required heights, which show any change of the ground or of its scale."""
    summary = terracast.viewshed(dem, observer, required_height=True, **options)
    return summary["required_height"].array


def plain_heights(heights=HILLS, **options):
    return heights_from(terracast.Raster(heights, TRANSFORM, UTM), **options)


def plain_verdicts(heights=HILLS, **options):
    raster = terracast.Raster(heights, TRANSFORM, UTM)
    return terracast.viewshed(raster, OBSERVER, **options)["output"].array


def assert_same(actual, expected, metres=0.0):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=metres, equal_nan=True)


def cut_off(path, keep=0.6):
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * keep)])
    return path


def skip_unless_ci(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def run_with_room(room, command):
    def small_files_only():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    return subprocess.run(
        command, preexec_fn=small_files_only, restore_signals=False, capture_output=True, text=True
    )
