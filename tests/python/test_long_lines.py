"""Sight lines of hundreds of kilometres, and lines past a pole."""

import numpy as np
import pytest
from pyproj import Geod, Transformer
from tiled_runs import assert_tiles_change_nothing

import terracast
from dems import read, write
from ranks import on_ranks
from split_jobs import summary_of, words_for

EARTH = Geod(ellps="WGS84")
ANTARCTICA = (-180, 0.25, 0, -86, 0, -0.01)
LON, LAT = np.meshgrid(np.arange(-179.875, 180, 0.25), np.arange(-86.005, -90, -0.01))


def ranges(lon, lat):
    """Mountains that are a function of the place alone."""
    x, y = (111 * (90 + lat) * turn(np.radians(lon)) for turn in (np.sin, np.cos))
    return 1500 + 900 * np.sin(x / 9 + 1) * np.cos(y / 13) + 500 * np.sin((x + 2 * y) / 17)


@pytest.mark.parametrize(
    ("latitude", "metres"), [(0, 5000e3), (45, 800e3), (45, 3000e3), (79, 240e3), (79, 900e3)]
)
@pytest.mark.parametrize("azimuth", [60, 120])
def test_a_long_line_stays_within_a_tenth_of_a_cell_of_the_geodesic(latitude, metres, azimuth):
    """A wall that rises row by row tells, by the height that clears it, where it is crossed."""
    east, north, _ = EARTH.fwd(0, latitude, azimuth, metres)
    lons, lats = np.transpose(EARTH.npts(0, latitude, east, north, 4000))
    top, bottom = max(lats.max(), latitude, north), min(latitude, north)
    width, height = east / 400, (top - bottom) / 400
    top = north + np.ceil((top - north) / height + 10) * height + height / 2
    transform = (-10.5 * width, width, 0, top, 0, -height)
    target = (east - width / 4, east + width / 4, north - height / 4, north + height / 4)
    for col in (110, 210, 310):
        ground = np.zeros((425, 421))
        ground[:, col] = 100 + np.arange(425)
        required = terracast.viewshed(
            terracast.Raster(ground, transform, 4326),
            (0, latitude),
            observer_height=0,
            curvature=False,
            required_height=True,
            extent=target,
        )["required_height"].array.item()
        true = np.interp((col - 10) * width, lons, lats)
        row = required * EARTH.inv(0, latitude, (col - 10) * width, true)[2] / metres - 100
        assert row == pytest.approx((top - true) / height - 0.5, abs=0.1)


@pytest.mark.parametrize("latitude", [-88.5, -89.5, -89.97, -89.9999, -90])
def test_a_range_around_a_pole_is_a_whole_circle(latitude):
    cap = terracast.Raster(np.zeros(LON.shape), ANTARCTICA, 4326)
    view = {"observer_height": 9000, "max_distance": 2e5}
    summary = terracast.viewshed(cap, (20.1, latitude), **view)
    metres = EARTH.inv(np.full(LON.shape, 20.1), np.full(LON.shape, latitude), LON, LAT)[2]
    sure = abs(metres - 2e5) > 10
    np.testing.assert_array_equal((summary["output"].array == 1)[sure], (metres < 2e5)[sure])
    assert summary["seen_km2"] == pytest.approx(np.pi * 200**2, rel=0.005)
    areas = terracast.cumulative_viewshed(cap, [(20.1, latitude)], areas=True, **view)["areas"]
    assert list(areas["seen_km2"]) == pytest.approx([summary["seen_km2"]], rel=1e-5)


@pytest.mark.parametrize("row", [250, 380, 399])
def test_rays_go_on_beyond_a_pole(row):
    """They find what they find on a polar grid."""
    lon, lat = LON[row, 900], LAT[row, 900]
    x, y = np.meshgrid(np.arange(-399.75, 400, 0.5), np.arange(399.75, -400, -0.5))
    to_polar = 0.97277  # The scale of EPSG:3031 at the pole, in kilometres of 1/111.69 degrees.
    polar = terracast.Raster(
        ranges(np.degrees(np.arctan2(x, y)), np.hypot(x, y) / to_polar / 111.69 - 90),
        (-4e5, 500, 0, 4e5, 0, -500),
        3031,
    )
    horizons = [
        terracast.horizon(
            dem,
            points=f"{lon},{lat} [EPSG:4326]",
            profile=True,
            directions=24,
            receiver_height=3000,
        )["profile"]["horizon"]
        for dem in (terracast.Raster(ranges(LON, LAT), ANTARCTICA, 4326), polar)
    ]
    np.testing.assert_allclose(*horizons, atol=0.01)


@pytest.mark.parametrize("row", [250, 380, 399])
def test_the_total_viewshed_of_a_plain_is_a_circle_beside_a_pole(row):
    cap = terracast.Raster(np.zeros(LON.shape), ANTARCTICA, 4326)
    lon, lat = LON[row, 900], LAT[row, 900]
    summary = terracast.total_viewshed(
        cap,
        observer_height=9000,
        max_distance=2e5,
        extent=(lon - 0.01, lon + 0.01, lat - 0.001, lat + 0.001),
    )
    assert summary["mean_km2"] == pytest.approx(np.pi * 200**2, rel=0.01)


def test_turning_the_globe_under_an_observer_near_a_pole_turns_the_view():
    def required_with(shift):
        dem = terracast.Raster(np.roll(ranges(LON, LAT), shift, axis=1), ANTARCTICA, 4326)
        found = terracast.viewshed(
            dem, (-170.3 + shift / 4, -89.6), observer_height=900, required_height=True
        )
        return np.roll(found["required_height"].array, -shift, axis=1)

    np.testing.assert_allclose(required_with(0), required_with(700), atol=5, rtol=2e-3)


@pytest.mark.parametrize("cols", [1440, 1200], ids=["around", "with a gap"])
@pytest.mark.parametrize("tool", ["viewshed", "cumulative_viewshed", "intervisibility", "sky_view"])
def test_tiles_give_the_same_bits_past_a_pole(tool, cols, tmp_path):
    heights = np.repeat(ranges(LON, LAT)[:, :cols], 3, axis=0).astype(np.float32)
    transform = (-180, 0.25, 0, -86, 0, -0.01 / 3)
    dem = write(tmp_path / "dem.tif", heights, crs="EPSG:4326", transform=transform)
    points = "-170.2,-89.7;100.4,-89.8;15,-89.9;10,-86.5;17,-86.6"
    job = {"input": dem, "max_distance": 6e4} | {
        "viewshed": {"observer": "-170.2,-89.7", "observer_height": 900},
        "cumulative_viewshed": {"observers": points, "observer_height": 900},
        "intervisibility": {"observers": points, "observer_height": 900},
        "sky_view": {"directions": 3},
    }[tool]
    summary = assert_tiles_change_nothing(tool, job, tmp_path, 12 if tool == "viewshed" else 21)
    if tool == "intervisibility":
        assert summary["pairs"] == 8


@pytest.mark.parametrize("tool", ["viewshed", "sky_view"])
def test_ranks_give_the_same_bits_past_a_pole(tool, tmp_path):
    heights = ranges(LON, LAT).astype(np.float32)
    dem = write(tmp_path / "dem.tif", heights, crs="EPSG:4326", transform=ANTARCTICA)
    job = {"input": dem, "max_distance": 6e4} | {
        "viewshed": {"observer": "-170.2,-89.7", "observer_height": 900},
        "sky_view": {"directions": 3},
    }[tool]
    terracast.run(tool, job | {"output": tmp_path / "alone.tif"}, warn=print)
    summary = summary_of(on_ranks(2, *words_for(tool, job | {"output": tmp_path / "ranks.tif"})))
    assert summary["parts"]["all"] > 1
    np.testing.assert_array_equal(read(tmp_path / "alone.tif"), read(tmp_path / "ranks.tif"))


@pytest.mark.parametrize("crs", [4326, 3857])
def test_a_range_or_an_extent_changes_no_long_line(crs):
    transform = (-40, 0.1, 0, 85, 0, -0.04) if crs == 4326 else (0, 9e3, 0, 19e6, 0, -15e3)
    dem = terracast.Raster(ranges(LON, LAT)[:, :800], transform, crs)
    place = (transform[0] + 90.3 * transform[1], transform[3] + 200.2 * transform[5])
    view = {"observer_height": 3e4, "required_height": True}
    everywhere = terracast.viewshed(dem, place, **view)["required_height"].array
    for metres in (2e5, 6e5):
        near = terracast.viewshed(dem, place, max_distance=metres, **view)["required_height"].array
        in_range = np.isfinite(near)
        np.testing.assert_array_equal(near[in_range], everywhere[in_range])
    west, north = transform[0] + 700 * transform[1], transform[3] + 190 * transform[5]
    extent = (west, west + 50 * transform[1], north + 20 * transform[5], north)
    part = terracast.viewshed(dem, place, extent=extent, **view)["required_height"].array
    np.testing.assert_array_equal(part, everywhere[190:210, 700:750])


def test_the_area_of_a_far_strip_is_that_of_its_own_cells():
    dem = terracast.Raster(np.zeros((1500, 600)), (0, 0.01, 0, 70, 0, -0.01), 4326)
    view = {"observer_altitude": 4e5, "extent": (2, 4, 69, 69.02)}
    lons = np.linspace(2, 4, 200)
    true, _ = EARTH.polygon_area_perimeter([*lons, *lons[::-1]], [69] * 200 + [69.02] * 200)
    assert terracast.viewshed(dem, (3, 56), **view)["seen_km2"] == pytest.approx(true / 1e6, 1e-3)
    areas = terracast.cumulative_viewshed(dem, [(3, 56)], areas=True, **view)["areas"]
    assert areas["seen_km2"][0] == pytest.approx(true / 1e6, 1e-3)


@pytest.mark.parametrize(("start", "end"), [(350, 10), (30, 100), (170, 190)])
def test_on_a_pole_north_is_along_the_observers_meridian(start, end):
    dem = terracast.Raster(np.zeros((100, 360)), (-180, 1, 0, -85, 0, -0.05), 4326)
    seen = terracast.viewshed(
        dem, (20, -90), observer_altitude=1e5, azimuth_start=start, azimuth_end=end
    )["output"].array
    in_sector = (np.arange(-179.5, 180) - 20 - start) % 360 < (end - start) % 360
    np.testing.assert_array_equal(seen == 1, np.tile(in_sector, (100, 1)))


@pytest.mark.parametrize(("shape", "top"), [((2, 360), -88), ((3, 4), 90), ((1, 360), -89)])
def test_a_grid_of_few_rows_keeps_its_cells_at_a_pole(shape, top):
    transform = (-180, 360 / shape[1], 0, top, 0, (-90 - top) / shape[0])
    dem = terracast.Raster(np.zeros(shape), transform, 4326)
    summary = terracast.viewshed(dem, (10.2, -89.2), curvature=False)
    assert (summary["seen_cells"], summary["warnings"]) == (shape[0] * shape[1], [])


@pytest.mark.filterwarnings("ignore:.*beyond what its CRS can place")
def test_lines_pass_the_cut_of_a_world_map():
    """The ridge lies on the far side of the Earth, and between the two sides of the map."""
    ridge = np.zeros((336, 690))
    ridge[:, 335:355] = 8000
    transform = (-17.25e6, 5e4, 0, 8.4e6, 0, -5e4)
    seen = [
        terracast.viewshed(
            terracast.Raster(heights, transform, 8857),
            "172,-18 [EPSG:4326]",
            observer_altitude=2e5,
            max_distance=1.3e6,
        )["output"].array
        for heights in (ridge, 0 * ridge)
    ]
    np.testing.assert_array_equal(*seen)
    assert (seen[0][:, :100] == 1).sum() > 100
    assert not (seen[0] == 0).any()


def test_lines_pass_an_interruption_of_goodes_homolosine():
    """The map is cut along 40 W. A target is judged by its true distance, or is nodata."""
    x, y = np.meshgrid(np.arange(-19.975e6, 20e6, 5e4), np.arange(8.675e6, -8.7e6, -5e4))
    lon, lat = Transformer.from_crs("ESRI:54052", 4326, always_xy=True).transform(x, y)
    on_earth = np.isfinite(lon)
    dem = terracast.Raster(
        np.where(on_earth, 0, np.nan), (-20e6, 5e4, 0, 8.7e6, 0, -5e4), "ESRI:54052"
    )
    with pytest.warns(UserWarning, match="beyond what its CRS can place"):
        seen = terracast.viewshed(
            dem, "-48,45 [EPSG:4326]", observer_altitude=2e5, max_distance=2.2e6, refraction=0
        )["output"].array[on_earth]
    lon, lat = lon[on_earth], lat[on_earth]
    metres = EARTH.inv(np.full(lon.shape, -48), np.full(lon.shape, 45), lon, lat)[2]
    horizon = np.sqrt(2 * 6.378e6 * 2e5)
    assert not (seen[metres < 0.98 * horizon] == 0).any()
    assert not (seen[metres > 1.05 * horizon] == 1).any()
    beyond_the_cut = seen[(lon > -40) & (metres < 2.1e6)]
    assert min((beyond_the_cut == 0).sum(), (beyond_the_cut == 1).sum()) > 300
