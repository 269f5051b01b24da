"""The focal_statistics tool, against SciPy, GRASS's values and geodesics, on real terrain."""

import numpy as np
import pyproj
import pytest
from osgeo import gdal
from scipy import ndimage

import terracast
from dems import HILLS, TRANSFORM, UTM, read, write
from ranks import on_ranks
from split_jobs import summary_of, words_for
from terracast import InputError, InputWarning, Raster

NAMES = "mean sum count min max range std median percentile majority minority variety"
ALL = NAMES.split()
GEOD = pyproj.Geod(ellps="WGS84")


def focal(source, statistics="mean", **options):
    source = Raster(source) if isinstance(source, np.ndarray) else source
    return terracast.focal_statistics(source, statistics=statistics, **options)["output"].array


def statistics_of(values, percentile=90):
    values = values[~np.isnan(values)]
    classes, counts = np.unique(values, return_counts=True)
    simple = [np.mean, np.sum, len, np.min, np.max, np.ptp, np.std, np.median]
    ties = [classes[counts.argmax()], classes[counts.argmin()]]
    return [
        *(each(values) for each in simple),
        np.percentile(values, percentile),
        *ties,
        len(classes),
    ]


def test_values_on_big_tujunga(real_dems):
    dem = real_dems / "bigtujunga_srtm30m_utm11.tif"
    found = dict(zip(ALL, focal(dem, ALL, radius_cells=5), strict=True))
    expected = {"count": 81, "mean": 1210.975309, "std": 36.101700, "min": 1136, "max": 1286}
    expected |= {"median": 1207, "majority": 1175, "variety": 65}
    assert {key: found[key][300, 600] for key in expected} == pytest.approx(expected, abs=1e-6)
    assert (found["count"][0, 0], found["median"][0, 0]) == (26, 944.5)
    np.testing.assert_array_equal(focal(dem, ALL, radius=150), list(found.values()))


@pytest.fixture(scope="module")
def pyrenees(real_dems):
    """A part of an SRTM tile that is rich in voids."""
    heights = read(f"/vsizip/{real_dems}/N42E001.hgt.zip/N42E001.hgt").astype(float)
    heights[heights == -32768] = np.nan
    voids = ndimage.uniform_filter(1.0 * np.isnan(heights), 60, mode="constant")
    row, col = np.clip(np.unravel_index(voids.argmax(), voids.shape), 40, 1160)
    part = heights[row - 25 : row + 25, col - 35 : col + 35]
    assert 100 < np.isnan(part).sum() < 2500
    return part


ROW, COL = np.mgrid[-7:8, -7:8]
AZIMUTH = np.degrees(np.arctan2(COL, -ROW)) % 360
SHAPES = {
    "circle": ({"radius_cells": 3}, np.hypot(ROW, COL) <= 3),
    "square": ({"radius_cells": 7}, ROW < 99),
    "annulus": ({"radius_cells": 7, "inner_radius": 2}, abs(np.hypot(ROW, COL) - 4.51) < 2.5),
    "wedge": (
        {"radius_cells": 7, "azimuths": (315, 90)},
        (np.hypot(ROW, COL) <= 7) & ((AZIMUTH >= 315) | (AZIMUTH <= 90) | (ROW**2 + COL**2 == 0)),
    ),
}


@pytest.mark.parametrize(
    ("shape", "edge"),
    [*zip(SHAPES, ["shrink", "nearest", "mirror", "wrap"], strict=True), ("square", "shrink")],
)
def test_every_statistic_beside_real_voids_is_scipys(pyrenees, shape, edge):
    options, footprint = SHAPES[shape]
    expected = []

    def note(values):
        expected.append([np.nan] * 12 if np.isnan(values).all() else statistics_of(values, 12.5))
        return 0

    mode = "constant" if edge == "shrink" else edge
    ndimage.generic_filter(pyrenees, note, footprint=footprint, mode=mode, cval=np.nan)
    expected = np.transpose(expected).reshape(12, *pyrenees.shape)
    options = options | {"shape": shape, "edge": edge, "percentile": 12.5}
    expected[2] = np.nan_to_num(expected[2])
    np.testing.assert_allclose(focal(pyrenees, ALL, holes="fill", **options), expected, rtol=1e-12)
    expected[:, np.isnan(pyrenees)] = np.nan
    np.testing.assert_allclose(focal(pyrenees, ALL, **options), expected, rtol=1e-12)
    expected[:, ndimage.correlate(1.0 * np.isnan(pyrenees), 1.0 * footprint, mode=mode) > 0] = (
        np.nan
    )
    np.testing.assert_allclose(
        focal(pyrenees, ALL, holes="spread", **options), expected, rtol=1e-12
    )


@pytest.mark.parametrize("edge", ["nearest", "mirror", "wrap"])
def test_a_window_wider_than_the_raster(edge):
    cells = HILLS[:3, :4].astype(float)
    padded = np.pad(cells, 9, {"nearest": "edge", "mirror": "reflect"}.get(edge, edge))
    expected = np.lib.stride_tricks.sliding_window_view(padded, (19, 19)).sum(axis=(2, 3))
    found = focal(cells, "sum", shape="square", radius_cells=9, edge=edge)
    np.testing.assert_array_equal(found, expected)


def test_no_digits_are_lost_to_height_or_to_a_distant_giant():
    rng = np.random.default_rng(1)
    cells = 3000 + 1e-6 * rng.random((30, 300))
    cells[:, :10], cells[:, 280:], cells[:, 200:250] = 1e18, 3000.25, 1e-15
    mean, std = focal(cells, "mean,std", shape="square", radius_cells=6)
    assert std[15, 100] == pytest.approx(np.std(cells[9:22, 94:107] - 3000), rel=1e-6)
    assert (std[:, 287:] == 0).all()
    assert mean[15, 225] == pytest.approx(1e-15, rel=1e-14)


PLACES = {
    "degrees": ("EPSG:4326", (10, 0.01, 0, 70, 0, -0.01), 6000),
    "degrees, south-up": ("EPSG:4326", (10, 0.5, 0, -80, 0, 0.25), 300_000),
    "the globe": ("EPSG:4326", (-180, 3, 0, 90, 0, -2), 900_000),
    "Web Mercator": ("EPSG:3857", (1e6, 100, 0, 9e6, 0, -100), 500),
    "feet": ("EPSG:2263", (1e6, 10, 0, 2e5, 0, -20), 40),
    "polar": ("EPSG:3413", (-6000, 100, 0, 4000, 0, -100), 750),
    "rotated": (UTM, (3e5, 8, 6, 5e6, 6, -8), 75),
}


@pytest.mark.parametrize("azimuths", [None, (100, 215)])
@pytest.mark.parametrize("place", PLACES)
def test_windows_hold_the_cells_that_geodesics_reach(place, azimuths):
    crs, transform, radius = PLACES[place]
    rng = np.random.default_rng(2)
    row, col = np.mgrid[:90, :120] + 0.5
    x = transform[0] + col * transform[1] + row * transform[2]
    y = transform[3] + col * transform[4] + row * transform[5]
    lon, lat = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform(x, y)
    values = 1 + rng.random(lon.shape)
    wedge = {"shape": "wedge", "azimuths": azimuths} if azimuths else {}
    sums = focal(Raster(values, transform, crs), "sum", radius=radius, **wedge)
    for cell in [(0, 0), (89, 119), (1, 118), *map(tuple, rng.integers((90, 120), size=(25, 2)))]:
        azimuth, _, metres = GEOD.inv(lon[cell] + 0 * lon, lat[cell] + 0 * lat, lon, lat)
        aside = abs((azimuth - 157.5 + 180) % 360 - 180) * (metres > 0) * bool(azimuths)
        least, most = (
            values[(metres <= radius * (1 + slack)) & (aside <= 57.5 + np.degrees(slack))].sum()
            for slack in (0.0005, 0.0015)
        )
        assert least - 1e-9 <= sums[cell] <= most + 1e-9, cell


def test_a_square_in_metres_lies_along_the_grid():
    cells = Raster(np.ones((40, 40)), (10, 0.001, 0, 60, 0, -0.001), "EPSG:4326")
    assert focal(cells, "count", shape="square", radius=340)[20, 20] == 13 * 7


def test_classes_keep_every_digit_and_may_have_a_palette(tmp_path):
    codes = np.full((5, 5), 2**31 + 1, np.uint32)
    codes[2, 2] += 1
    found = focal(codes, "majority,minority,variety")
    assert found[:, 2, 2].tolist() == [2**31 + 1, 2**31 + 2, 2]
    with gdal.Open(write(tmp_path / "cover.tif", np.eye(5, dtype="u1")), gdal.GA_Update) as cover:
        palette = gdal.ColorTable()
        palette.CreateColorRamp(0, (0, 0, 0), 1, (0, 99, 0))
        cover.GetRasterBand(1).SetColorTable(palette)
    result = tmp_path / "clean.tif"
    terracast.focal_statistics(tmp_path / "cover.tif", statistics="majority", output=result)
    with gdal.Open(result) as clean:
        assert clean.ReadAsArray().tolist() == np.zeros((5, 5)).tolist()
        assert clean.GetRasterBand(1).GetColorTable().GetColorEntry(1) == (0, 99, 0, 255)
    with pytest.raises(InputError, match="palette"):
        focal(tmp_path / "cover.tif")


def test_the_median_of_a_photograph_is_a_picture(real_data, out):
    photograph = real_data / "imagery/yell_train.tif"
    job = {"statistics": "median", "shape": "square", "radius_cells": 1, "edge": "nearest"}
    terracast.focal_statistics(photograph, **job, data_type="uint8", output=out / "median.png")
    with gdal.Open(photograph) as theirs, gdal.Open(out / "median.png") as ours:
        expected = ndimage.median_filter(theirs.ReadAsArray(), (1, 3, 3), mode="nearest")
        np.testing.assert_array_equal(ours.ReadAsArray(), expected, strict=True)


def test_grads_give_the_windows_of_degrees():
    grads = Raster(np.ones((41, 41)), (0, 0.001, 0, 50, 0, -0.001), "EPSG:4807")
    degrees = Raster(np.ones((41, 41)), (0, 0.0009, 0, 45, 0, -0.0009), "EPSG:4275")
    np.testing.assert_array_equal(*(focal(each, "count", radius=1000) for each in (grads, degrees)))


def test_distortion_far_from_the_middle_gets_a_warning():
    world = Raster(np.ones((400, 8)), (0, 1e5, 0, 2e7, 0, -1e5), "EPSG:3857")
    with pytest.warns(InputWarning, match="scale changes within a window"):
        focal(world, radius=200_000)


def test_each_band_gets_each_statistic():
    bands = Raster(np.stack([HILLS, 2 * HILLS]))
    result = terracast.focal_statistics(bands, statistics=["max", "percentile"])["output"]
    assert list(result.bands)[1:3] == ["Band 1: percentile 90", "Band 2: max"]
    np.testing.assert_array_equal(result.array[2:], 2 * result.array[:2])


@pytest.mark.parametrize("edge", ["shrink", "mirror", "wrap"])
def test_the_same_bits_in_tiles_on_ranks_and_in_an_extent(real_dems, edge, out):
    job = {"input": real_dems / "N42E001.hgt.zip", "statistics": "sum,std,median", "edge": edge}
    job |= {"radius": 600}
    terracast.focal_statistics(**job, output=out / "whole.tif")
    tiled = terracast.focal_statistics(**job, output=out / "tiled.tif", memory_limit=16, threads=2)
    assert tiled["parts"]["all"] > 3
    summary_of(on_ranks(2, *words_for("focal_statistics", job | {"output": out / "ranks.tif"})))
    whole = read(out / "whole.tif")
    for name in ("tiled.tif", "ranks.tif"):
        np.testing.assert_array_equal(read(out / name), whole, strict=True)
    part = terracast.focal_statistics(**job, extent=(1.5, 1.6, 42.5, 42.6))["output"].array
    np.testing.assert_array_equal(part, whole[:, 480:601, 600:721])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"radius": 90, "radius_cells": 3}, "not both"),
        ({"radius": 5}, "in metres, and reaches no neighbour on cells of 30"),
        ({"radius": 1e5, "edge": "wrap"}, "limit"),
        ({"shape": "annulus"}, "needs `inner_radius`"),
        ({"shape": "annulus", "inner_radius": 3}, "less than the radius, which is 3 cells"),
        ({"inner_radius": 1}, "needs the `shape` annulus"),
        ({"shape": "wedge", "azimuths": 10}, "two different `azimuths`"),
        ({"shape": "wedge", "azimuths": "360,0"}, "two different `azimuths`"),
        ({"shape": "annulus", "radius": 41, "inner_radius": 35}, "Widen the annulus"),
        ({"azimuths": "0,90"}, "needs the `shape` wedge"),
        ({"statistics": "mean,mean"}, "only once"),
        ({"statistics": "mode"}, "one of mean, sum"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        focal(Raster(HILLS, TRANSFORM, UTM), **options)


def test_metres_need_a_place():
    with pytest.raises(InputError, match="give `radius_cells`"):
        focal(HILLS, radius=5)
    with pytest.raises(InputError, match="look like degrees"):
        focal(Raster(HILLS, (7, 1e-3, 0, 44, 0, -1e-3)), radius=500)


def test_a_window_beyond_the_limit_of_a_gpu():
    wide = {"statistics": "median", "radius_cells": 129, "edge": "wrap"}
    with pytest.raises(InputError, match=r"reaches 129 cells, .* a GPU takes 128\. Set `device`"):
        terracast.focal_statistics(Raster(HILLS[:9, :9]), **wide, device="cuda")
    assert terracast.focal_statistics(Raster(HILLS[:9, :9]), **wide)["device"] == "cpu"
