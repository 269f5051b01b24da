"""The map_algebra tool: its examples, its grids, and real files."""

import re

import numpy as np
import pyproj
import pytest
from osgeo import gdal
from rule_runs import algebra
from scipy import ndimage, stats

import terracast
from dems import HILLS, TRANSFORM, UTM, read, write
from ranks import on_ranks
from split_jobs import summary_of, words_for
from terracast import InputError, InputWarning, Raster

GEOD = pyproj.Geod(ellps="WGS84")


def test_the_julia_set():
    counts = algebra(None, example="julia", cols=1024)
    assert (counts.sum(), (counts == 1001).sum()) == (288_101_550, 256_431)


def test_sobel_beside_real_voids_is_scipys(real_dems):
    heights = read(f"/vsizip/{real_dems}/N42E001.hgt.zip/N42E001.hgt").astype(float)
    heights[heights == -32768] = np.nan
    parts = (ndimage.sobel(np.nan_to_num(heights), axis) for axis in (0, 1))
    expected = np.floor(np.sqrt(sum(part**2 for part in parts)))
    expected[ndimage.maximum_filter(np.isnan(heights), 3, mode="constant", cval=1)] = np.nan
    found = algebra(None, real_dems / "N42E001.hgt.zip", example="sobel")
    np.testing.assert_array_equal(found, expected)


def test_the_bands_of_a_photograph(real_data):
    red, green, _ = read(real_data / "imagery/yell_train.tif").astype(float)
    found = algebra("(a@2 - a@1) / (a@2 + a@1 + 1)", real_data / "imagery/yell_train.tif")
    np.testing.assert_array_equal(found, (green - red) / (green + red + 1))


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:4326", (10, 0.01, 0, 70, 0, -0.01)),
        ("EPSG:3857", (1e6, 100, 0, 9e6, 0, -100)),
        ("EPSG:3413", (5e5, 8, 6, 4e5, 6, -8)),
    ],
)
def test_places_and_distances_are_those_of_geodesics(crs, transform):
    text = (
        "x, y, longitude, latitude, cell_width, cell_height, cell_area, max(distance), max(azimuth)"
    )
    grid = Raster(np.ones((300, 400)), transform, crs)
    found = algebra(text, grid, neighbourhood="1,-1")[:, 277, 333]
    degrees = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform

    def place(down, right):
        return degrees(*gdal.ApplyGeoTransform(transform, 333.5 + right, 277.5 + down))

    def across(down, right):
        return GEOD.inv(*place(-down / 2, -right / 2), *place(down / 2, right / 2))[2]

    corners = [place(*each) for each in [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)]]
    area = abs(GEOD.polygon_area_perimeter(*zip(*corners, strict=True))[0])
    azimuth = GEOD.inv(*place(0, 0), *place(0.01, -0.01))[0] % 360
    expected = [*gdal.ApplyGeoTransform(transform, 333.5, 277.5), *place(0, 0)]
    expected += [across(0, 1), across(1, 0), area, across(1, -1), azimuth]
    np.testing.assert_allclose(found, expected, rtol=2e-6)


def test_neighbours_reach_across_the_antimeridian():
    cells = np.arange(18 * 36.0).reshape(18, 36)
    found = algebra("a[0, -1]", Raster(cells, (-180, 10, 0, 90, 0, -10), "EPSG:4326"))
    np.testing.assert_array_equal(found, np.roll(cells, 1, axis=1))


@pytest.mark.parametrize("resampling", ["nearest", "bilinear", "average"])
def test_a_raster_in_another_crs_is_aligned_as_by_gdalwarp(real_dems, resampling, tmp_path):
    dem = f"/vsizip/{real_dems}/N42E001.hgt.zip/N42E001.hgt"
    options = {"dstSRS": "EPSG:32631", "outputBounds": (320e3, 4700e3, 380e3, 4740e3)}
    options |= {"xRes": 100, "yRes": 100, "outputType": gdal.GDT_Float64, "dstNodata": np.nan}
    options |= {"errorThreshold": 0, "warpOptions": ["XSCALE=1", "YSCALE=1"]}
    warped = tmp_path / "warped.tif"
    gdal.Warp(warped, dem, resampleAlg=resampling, workingType=gdal.GDT_Float64, **options).Close()
    with pytest.warns(InputWarning) as warnings:
        found = terracast.map_algebra([warped, dem], "b", resampling=resampling)["output"].array
    partial, aligned = (str(each.message) for each in warnings)
    covered = int(re.search(r"covers about (\d+)%", partial)[1])
    assert covered == pytest.approx(100 * np.isfinite(found).mean(), abs=3)  # By 20 x 20 samples.
    assert "aligned by `resampling`" in aligned
    np.testing.assert_allclose(found, read(warped), rtol=1e-9)


def test_a_raster_that_lines_up_is_copied_and_is_nodata_elsewhere():
    shifted = Raster(HILLS[10:, :50] + 0.1, (TRANSFORM[0], 30, 0, TRANSFORM[3] - 300, 0, -30), UTM)
    found = algebra("b", Raster(HILLS, TRANSFORM, UTM), shifted, resampling="bilinear")
    np.testing.assert_array_equal(found[10:, :50], shifted.array)
    assert np.isfinite(found).sum() == shifted.array.size


def test_longitudes_from_0_to_360_meet_those_from_minus_180():
    cells = np.arange(18 * 36.0).reshape(18, 36)
    west, east = (Raster(cells, (x, 10, 0, 90, 0, -10), "EPSG:4326") for x in (-180, 0))
    np.testing.assert_array_equal(algebra("b", west, east), np.roll(cells, 18, axis=1))


def test_random_numbers_are_even_unrelated_and_repeatable():
    text = "p = 0; repeat 2 { p, q = random(), p }; p, q, random(), random()"
    first, other = (algebra(text, cols=300, seed=seed) for seed in (1, 2))
    np.testing.assert_array_equal(algebra(text, cols=300, threads=1), first)
    series = [*first, other[0], np.roll(first[0], 1, 0), np.roll(first[0], 1, 1)]
    assert abs(np.corrcoef([each.ravel() for each in series]) - np.eye(7)).max() < 0.012
    assert stats.kstest(first.ravel(), "uniform").pvalue > 0.001


def test_the_same_bits_in_tiles_and_on_ranks(real_dems, tmp_path, out):
    dem = real_dems / "N42E001.hgt.zip"
    other = tmp_path / "other.tif"
    gdal.Warp(other, f"/vsizip/{dem}/N42E001.hgt", dstSRS="EPSG:32631", xRes=150, yRes=150).Close()
    job = {"inputs": f"{dem},{other}", "resampling": "bilinear", "radius_cells": 2}
    job["expression"] = "max((a - b[0, 0]) / distance) + random() * y"
    for name, limit in [("whole", None), ("tiled", 12)]:
        settings = job | {"inputs": [dem, other], "memory_limit": limit}
        summary = terracast.run(
            "map_algebra", settings | {"output": out / f"{name}.tif"}, warn=print
        )
    assert summary["parts"]["all"] > 3
    summary_of(on_ranks(3, *words_for("map_algebra", job | {"output": out / "ranks.tif"})))
    for name in ("tiled.tif", "ranks.tif"):
        np.testing.assert_array_equal(read(out / name), read(out / "whole.tif"), strict=True)


def test_values_that_a_type_cannot_hold():
    cells = Raster(np.array([[1e-320, 0.004, 0.4, -1, np.nan]]))
    with pytest.warns(InputWarning) as warnings:
        result = terracast.map_algebra(cells, "1 / a + 5", data_type="uint8")["output"]
    assert (result.array.tolist(), result.nodata) == ([[255, 254, 8, 4, 255]], 255)
    assert [str(each.message)[:17] for each in warnings] == [
        "1 values were too",
        "1 values lay beyo",
    ]
    assert algebra("a * 1e7 + 1", np.array([[999]], np.int16)).item() == 9_990_000_001


def test_names_markers_and_unused_inputs(tmp_path):
    paths = [write(tmp_path / name, np.array([[-9999, 5.0]])) for name in ("x, y.tif", "z.tif")]
    with pytest.warns(InputWarning) as warnings:
        summary = terracast.map_algebra(paths, "a")
    assert summary["names"] == f"a = '{paths[0]}', b = '{paths[1]}'"
    assert "z.tif', is not used" in str(warnings[0].message)
    assert "set `nodata` to -9999" in str(warnings[1].message)
    np.testing.assert_array_equal(algebra("a + b", *paths, nodata=-9999), [[np.nan, 10]])


@pytest.mark.parametrize(
    "marker", [np.int32(2**31 - 1), np.uint32(2**32 - 1), np.float32(-3.4e38), np.finfo(float).min]
)
def test_the_advice_on_a_marker_works(marker):
    cells = np.array([[marker, 1_689_140]], type(marker))
    with pytest.warns(InputWarning) as warnings:
        terracast.map_algebra(Raster(cells), "a")
    (advice,) = (re.search(r"`nodata` to (.*)\.$", str(each.message))[1] for each in warnings)
    np.testing.assert_array_equal(algebra("a", cells, nodata=advice), [[np.nan, 1_689_140]])


def test_a_result_may_be_empty():
    with pytest.warns(InputWarning, match="only nodata"):
        summary = terracast.map_algebra(Raster(HILLS), "if(a > 9000, 1, nodata)")
    assert np.isnan(summary["output"].array).all()
    assert summary["maximum"] is None


def test_degrees_are_exact_on_a_raster_in_degrees():
    world = Raster(np.zeros((721, 1440), "f4"), (-0.125, 0.25, 0, 90.125, 0, -0.25), "EPSG:4326")
    longitude, latitude = algebra("longitude, latitude", world)
    assert (latitude == np.linspace(90, -90, 721)[:, None]).all()
    assert (longitude == np.r_[0:180.1:0.25, -179.75:0:0.25]).all()
    paris = Raster(np.zeros((1, 1)), (-0.5, 1, 0, 50.5, 0, -1), "EPSG:4807")  # In grads.
    assert algebra("longitude, latitude", paris).ravel() == pytest.approx([2.33722917, 45])


def test_counts_keep_their_total():
    people = np.random.default_rng(1).uniform(0, 9, (700, 700))
    fine = Raster(people, (TRANSFORM[0] + 31, 7, 0, TRANSFORM[3] - 45, 0, -7), UTM)
    found = algebra("b", Raster(np.ones((600, 600)), TRANSFORM, UTM), fine, resampling="sum")
    assert np.nansum(found) == pytest.approx(people.sum(), rel=1e-6)


def test_a_fourth_band_that_gdal_took_for_alpha(tmp_path):
    with gdal.GetDriverByName("GTiff").Create(tmp_path / "rgbn.tif", 3, 3, 4) as image:
        image.WriteArray(np.array([1, 2, 30, 90]).repeat(9).reshape(4, 3, 3))
    assert (algebra("(a@4 - a@3) / (a@4 + a@3)", tmp_path / "rgbn.tif") == 0.5).all()


def test_feet_beside_metres_get_a_warning(real_dems):
    with pytest.warns(InputWarning, match="For feet"):
        terracast.map_algebra(real_dems / "muncie_channel_5ftUS.tif", "max(a / distance)")


def test_a_long_loop_can_be_cancelled():
    text = "k = 0; repeat 1e7 { k = sin(k + col) }"
    calls = iter(range(99))
    with pytest.raises(terracast.Cancelled):
        algebra(text, cols=2000, progress=lambda share: share < 0.2 or next(calls) < 3)


FAR = Raster(HILLS, (0, 30, 0, 0, 0, -30), UTM)


@pytest.mark.parametrize(
    ("text", "inputs", "options", "message"),
    [
        (None, [], {}, "Type the `expression`, or choose an `example`"),
        ("1", [], {"example": "julia"}, "not both"),
        (None, [], {"example": "sobel"}, "add `inputs`"),
        ("a", [HILLS] * 21, {}, "limit is 20"),
        ("a", [HILLS], {"cols": 9}, "no `inputs`"),
        ("a + b", [HILLS, HILLS.T], {}, "of one size"),
        ("a + b", [Raster(HILLS, TRANSFORM, UTM), FAR], {}, "do not overlap"),
        ("cell_area", [Raster(HILLS, (7, 1e-3, 0, 44, 0, -1e-3))], {}, "look like degrees"),
        ("sum(a)", [HILLS], {"neighbourhood": "queen"}, "must be moore"),
        ("sum(a)", [HILLS], {"neighbourhood": "0,1;0,1"}, "twice"),
        ("sum(a)", [HILLS], {"neighbourhood": "hexagonal"}, "for automaton"),
        ("1", [], {"cols": 1e6}, "limit"),
    ],
)
def test_refusals(text, inputs, options, message):
    with pytest.raises(InputError, match=message):
        algebra(text, *inputs, **options)
