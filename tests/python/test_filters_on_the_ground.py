"""Windows in ground metres, against weights and members that geodesics give."""

import numpy as np
import pyproj
import pytest
from scipy import ndimage

import terracast
from dems import HILLS, UTM
from terracast import InputError, InputWarning, Raster

GEOD = pyproj.Geod(ellps="WGS84")
SHAPE = (90, 120)
WORLD = (-18_100_000, 100_000, 0, 9_100_000, 0, -100_000)


def places_of(shape, transform, crs):
    """Each cell's longitude and latitude, which are NaN off the globe."""
    row, col = np.mgrid[: shape[0], : shape[1]] + 0.5
    x = transform[0] + col * transform[1] + row * transform[2]
    y = transform[3] + col * transform[4] + row * transform[5]
    to_degrees = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    lon, lat = to_degrees.transform(x, y)
    back = to_degrees.transform(lon, lat, direction="INVERSE")[0]
    on_globe = np.isclose(back, x, rtol=0, atol=abs(transform[1]) / 100)
    return np.where(on_globe, lon, np.nan), np.where(on_globe, lat, np.nan)


def metres_from(cell, lon, lat):
    return GEOD.inv(lon[cell] + 0 * lon, lat[cell] + 0 * lat, lon, lat)[2]


def blurred(raster, **options):
    return terracast.convolve(raster, **options)["output"].array


# The last is the error allowed in white noise from 0 to 1. Shear costs an interpolation.
PLACES = {
    "degrees": ("EPSG:4326", (10, 0.01, 0, 70, 0, -0.01), 2500, 1e-4),
    "Web Mercator": ("EPSG:3857", (1e6, 100, 0, 9e6, 0, -100), 150, 1e-4),
    "feet": ("EPSG:2263", (1e6, 10, 0, 2e5, 0, -20), 15, 1e-4),
    "polar": ("EPSG:3413", (-6000, 100, 0, 4000, 0, -100), 300, 1e-4),
    "rotated": (UTM, (3e5, 8, 6, 5e6, 6, -8), 30, 1e-4),
    "Albers": ("EPSG:5070", (-2e6, 30, 0, 3.1e6, 0, -30), 100, 1e-3),
    "MODIS over Japan": ("ESRI:54008", (1.25e7, 500, 0, 4e6, 0, -500), 1500, 1e-3),
}


@pytest.mark.parametrize("place", PLACES)
def test_a_gaussian_weighs_cells_by_their_geodesic_distance(place):
    crs, transform, sigma, error = PLACES[place]
    rng = np.random.default_rng(3)
    values = rng.random(SHAPE)
    values[rng.random(SHAPE) < 0.05] = np.nan
    found = blurred(Raster(values, transform, crs), sigma_metres=sigma, holes="fill")
    lon, lat = places_of(SHAPE, transform, crs)
    for cell in map(tuple, rng.integers((0, 30), (90, 90), size=(20, 2))):
        weights = np.exp(-0.5 * (metres_from(cell, lon, lat) / sigma) ** 2) * np.isfinite(values)
        expected = np.nansum(weights * values) / weights.sum()
        assert found[cell] == pytest.approx(expected, abs=error), cell


def test_with_no_crs_a_gaussian_in_metres_is_scipys(real_dems):
    cells = np.random.default_rng(4).random(SHAPE)
    with pytest.warns(InputWarning, match="no CRS"):
        found = blurred(Raster(cells, (0, 10, 0, 0, 0, -25)), sigma_metres=60, edge="mirror")
    np.testing.assert_allclose(found, ndimage.gaussian_filter(cells, (2.4, 6), mode="mirror"), 1e-5)
    real = blurred(real_dems / "bigtujunga_srtm30m_utm11.tif", sigma_metres=60)
    assert real[300, 600] == pytest.approx(1206.425927, abs=0.01)  # UTM's scale is 0.99974.


@pytest.mark.filterwarnings("ignore:Near row")
@pytest.mark.parametrize("size", [{"sigma": 2}, {"sigma_metres": 500_000}])
def test_a_blur_of_the_globe_has_no_seam(size):
    cells = np.random.default_rng(5).random((90, 180))
    globe = {"transform": (-180, 2, 0, 90, 0, -2), "crs": "EPSG:4326"}
    turned = blurred(Raster(np.roll(cells, 70, axis=1), **globe), **size)
    expected = np.roll(blurred(Raster(cells, **globe), **size), 70, axis=1)
    np.testing.assert_allclose(turned, expected, rtol=1e-5)


@pytest.mark.parametrize("crs", ["EPSG:4326", "ESRI:54009"])
def test_tiles_change_no_bit_of_a_gaussian_in_metres(crs):
    transform = (-180, 0.36, 0, 72, 0, -0.18) if crs == "EPSG:4326" else (7e6, 5e3, 0, 6e6, 0, -5e3)
    raster = Raster(np.random.default_rng(6).random((800, 1000), "f4"), transform, crs)
    job = {"sigma_metres": 20_000, "passes": 2}
    tiled = terracast.convolve(raster, **job, memory_limit=16)
    assert tiled["parts"]["all"] > 2
    np.testing.assert_array_equal(tiled["output"].array, blurred(raster, **job))


@pytest.mark.filterwarnings("ignore:The map's scale changes")
@pytest.mark.parametrize("crs", ["ESRI:54009", "ESRI:54008"])
def test_windows_on_a_map_of_the_world(crs):
    lon, lat = places_of((182, 362), WORLD, crs)
    values = np.where(np.isfinite(lon), np.sin(np.radians(lat)) + np.cos(np.radians(lon)), np.nan)
    world = Raster(values, WORLD, crs)
    counts = terracast.focal_statistics(world, statistics="count", radius=500_000)["output"]
    smooth = blurred(world, sigma_metres=200_000)
    for found in (counts.array, smooth):
        assert (np.isfinite(found) != np.isfinite(values)).sum() < 10
    for cell in [(91, 181), (50, 250), (140, 100), (30, 200), (100, 320)]:
        metres = np.nan_to_num(metres_from(cell, lon, lat), nan=np.inf)
        assert (metres < 470_000).sum() <= counts.array[cell] <= (metres < 530_000).sum(), cell
        weights = np.exp(-0.5 * (metres / 200_000) ** 2)
        assert smooth[cell] == pytest.approx(np.nansum(weights * values) / weights.sum(), abs=3e-3)


@pytest.mark.filterwarnings("ignore:The map's scale changes", "ignore:Near row")
@pytest.mark.parametrize("crs", ["ESRI:54009", "ESRI:54008"])
def test_the_filler_around_a_map_of_the_world_is_nodata(crs):
    transform = (-20_100_000, 200_000, 0, 10_000_000, 0, -200_000)
    on_globe = np.isfinite(places_of((100, 201), transform, crs)[0])
    world = Raster(100 * on_globe.astype("u1"), transform, crs)
    for summary in (
        terracast.convolve(world, sigma_metres=300_000, data_type="uint8"),
        terracast.focal_statistics(world, radius=500_000, data_type="uint8"),
    ):
        assert summary["output"].nodata == 255
        assert (summary["output"].array != np.where(on_globe, 100, 255)).sum() < 10


def test_a_blur_at_a_pole_is_warned_of():
    globe = Raster(np.ones((180, 360)), (-180, 1, 0, 90, 0, -1), "EPSG:4326")
    with pytest.warns(InputWarning, match="Near row 0 the map's scale changes"):
        blurred(globe, sigma_metres=300_000)


@pytest.mark.parametrize(
    ("tool", "options"),
    [
        ("convolve", {"sigma": 2, "passes": 2}),
        ("convolve", {"sigma_metres": 300_000}),
        ("focal_statistics", {"radius": 500_000}),
        ("map_algebra", {"expression": "a[0, -1] + 2 * a[0, 2]"}),
    ],
)
def test_a_globe_with_both_of_its_antimeridians_joins(tool, options):
    cells = np.random.default_rng(7).random((40, 180))

    def result(cells):
        raster = Raster(cells, (-181, 2, 0, 40, 0, -2), "EPSG:4326")
        given = [raster] if tool == "map_algebra" else raster
        return getattr(terracast, tool)(given, **options)["output"].array

    columns = np.arange(181) % 180
    np.testing.assert_allclose(result(cells[:, columns]), result(cells)[:, columns], rtol=1e-6)


@pytest.mark.parametrize(
    ("transform", "options", "message"),
    [
        (None, {"sigma_metres": 5}, "give `sigma`, not `sigma_metres`"),
        ((3e5, 30, 0, 5e6, 0, -30), {"sigma_metres": 0.3}, "comes to 0.01 cells"),
        ((3e5, 30, 0, 5e6, 0, -30), {"sigma_metres": 9000}, "comes to 300 cells"),
        ((3e5, 30, 0, 5e6, 0, -30), {"sigma_metres": 90, "sigma": 3}, "not both"),
    ],
)
def test_a_sigma_in_metres_is_refused(transform, options, message):
    with pytest.raises(InputError, match=message):
        blurred(Raster(HILLS, transform, transform and UTM), **options)
