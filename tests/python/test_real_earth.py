"""Sight lines that do not depend on the grid: thin walls, projections and the antimeridian."""

import numpy as np
import pytest
from osgeo import gdal, osr
from tiled_runs import assert_tiles_change_nothing

import terracast
from dems import read, write

CITY = (147720, 1, 0, 6398780, 0, -1)
ROW, COL = np.mgrid[:201, :201]
BEHIND = ROW + COL > 200
WALL = 1.0 * (ROW + COL == 200)


def test_a_diagonal_wall_hides_all_behind_it():
    dem = terracast.Raster(3 * WALL, CITY, 3007)
    eye = (147801.5, 6398699.5)
    seen = terracast.viewshed(dem, eye, target_height=1.7)["output"].array
    assert not seen[BEHIND].any()
    assert seen[~BEHIND].all()
    behind = [
        (147720.5 + col, 6398779.5 - row) for col, row in [(101, 101), (100, 101), (150, 150)]
    ]
    assert (
        terracast.intervisibility(dem, [eye], targets=behind, target_height=1.7)["seen_pairs"] == 0
    )
    total = terracast.total_viewshed(
        dem, target_height=1.7, extent=(147801.4, 147801.6, 6398699.4, 6398699.6)
    )
    assert total["mean_km2"] == pytest.approx((~BEHIND).sum() / 1e6, rel=0.02)


@pytest.mark.parametrize("flip", [1, -1])
@pytest.mark.parametrize("slope", [(0.3, 0), (0, -0.3), (0.2, 0.4), (-0.5, 0.15)])
def test_a_diagonal_hedge_hides_all_behind_it_on_any_slope(slope, flip):
    """The ground rises by more than the hedge's 3 m from one 30 m cell to the next."""
    grid = (147720, 30, 0, 6398780, 0, -30)
    hillside = terracast.Raster(4000 + 30 * (slope[0] * COL + slope[1] * ROW), grid, 3007)
    hedge = terracast.Raster(3 * WALL[:, ::flip], grid, 3007)
    view = {
        "screening": hedge,
        "screening_heights": "above_ground",
        "target_height": 1.7,
        "curvature": False,
    }

    def place(col, row):
        return 147735 + 30 * (col if flip == 1 else COL.max() - col), 6398765 - 30 * row

    eye = place(81, 80)
    for summary in (
        terracast.viewshed(hillside, eye, **view),
        terracast.cumulative_viewshed(hillside, [eye], **view),
    ):
        seen = summary["output"].array[:, ::flip]
        assert not seen[BEHIND].any()
        assert seen[ROW + COL < 200].all()
    behind = [place(101, 101), place(100, 101), place(150, 149)]
    assert terracast.intervisibility(hillside, [eye], targets=behind, **view)["seen_pairs"] == 0


@pytest.mark.filterwarnings("ignore:.*side of a wall")
@pytest.mark.parametrize("flip", [1, -1])
def test_an_observer_walks_on_top_of_a_diagonal_dike(flip):
    dem = terracast.Raster(5 * WALL[:, ::flip], CITY, 3007)
    for along in np.arange(0.05, 1, 0.1):
        for aside in (0, 0.03, -0.03):
            eye = (147820.5 + flip * along + aside, 6398679.5 + along)
            summary = terracast.viewshed(dem, eye)
            assert summary["observer_ground"] == pytest.approx(5 - 5 * abs(aside), abs=1e-4)
            assert summary["seen_cells"] > 0.97 * WALL.size


def test_nine_centimetres_on_a_real_ridge_change_little(real_data):
    dem = real_data / "dem" / "bigtujunga_srtm30m_utm11.tif"
    points = [(390203.655 + east, 3791207.828) for east in (0.01, 0.1)]
    here, there = (terracast.viewshed(dem, at, max_distance=3000)["seen_cells"] for at in points)
    assert there == pytest.approx(here, rel=0.005)
    profile = terracast.horizon(dem, directions=8, points=points, profile=True)["profile"]
    assert profile["horizon"].max() < 30


def test_a_point_at_a_roofs_edge_gets_a_warning():
    dem = terracast.Raster(20.0 * (COL < 100), CITY, 3007)
    edge = (147819.9, 6398700.5)
    with pytest.warns(terracast.InputWarning, match="at 12.0 m, while its cell is at 20.0 m"):
        terracast.viewshed(dem, edge)
    with pytest.warns(terracast.InputWarning, match="side of a wall for 1 of `observers`"):
        terracast.cumulative_viewshed(dem, [edge, (147800.2, 6398700.1)])
    assert terracast.viewshed(dem, edge, snap="centre")["observer_ground"] == 20


@pytest.mark.filterwarnings("ignore:No cell is seen")
@pytest.mark.parametrize("tool", [terracast.viewshed, terracast.cumulative_viewshed])
def test_grass_hides_the_ground_with_a_warning_and_people_not_at_all(tool):
    dem, grass = (terracast.Raster(0 * WALL + height, CITY, 3007) for height in (0, 0.05))
    eye = (147801.5, 6398699.5)
    job = (dem, eye if tool is terracast.viewshed else [eye])
    with pytest.warns(terracast.InputWarning, match="under 0.5 m high on 100%"):
        assert not tool(*job, screening=grass)["output"].array.any()
    assert tool(*job, screening=grass, target_height=1.7)["output"].array.all()


def test_a_diagonal_wall_casts_a_whole_shadow():
    dem = terracast.Raster(10 * WALL, CITY, 3007)
    lit = terracast.shadow(dem, sun_azimuth=315, sun_elevation=20)["output"].array
    assert not lit[BEHIND & (ROW + COL < 239) & (abs(ROW - COL) < 100)].any()


def landscape_in(crs, latitude, turn=0):
    """One smooth landscape of 48 km about 20 E, sampled in that CRS with cells of 80 m."""
    references = [osr.SpatialReference(), osr.SpatialReference()]
    for reference, text in zip(
        references, [f"+proj=aeqd +lon_0=20 +lat_0={latitude} +datum=WGS84", crs], strict=True
    ):
        reference.SetFromUserInput(text)
        reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    onto = osr.CoordinateTransformation(*references)
    angle = np.radians(turn)
    steps = [
        (0, 0),
        (80 * np.cos(angle), 80 * np.sin(angle)),
        (80 * np.sin(angle), -80 * np.cos(angle)),
    ]
    middle, east, south = np.array(onto.TransformPoints(steps))[:, :2]
    per_col, per_row = east - middle, south - middle
    corner = middle - 300 * (per_col + per_row)
    row, col = np.mgrid[:600, :600].reshape(2, -1, 1) + 0.5
    places = corner + col * per_col + row * per_row
    x, y, _ = np.array(osr.CoordinateTransformation(*references[::-1]).TransformPoints(places)).T
    heights = 600 * np.sin(x / 2300 + 1) * np.cos(y / 1900) + 150 * np.sin((x + 2 * y) / 1700)
    transform = (corner[0], per_col[0], per_row[0], corner[1], per_col[1], per_row[1])
    return terracast.Raster(heights.reshape(600, 600), transform, crs), x, y, onto


@pytest.mark.parametrize(
    ("crs", "turn"), [("EPSG:4326", 0), ("EPSG:4326", 30), ("EPSG:3857", 0), ("EPSG:3413", 17)]
)
def test_reprojecting_or_turning_the_dem_changes_no_more_than_resampling_does(crs, turn):
    local = "+proj=aeqd +lon_0=20 +lat_0=79 +datum=WGS84"

    def results_on(crs, turn):
        dem, x, y, onto = landscape_in(crs, 79, turn)
        observer = onto.TransformPoint(-11_011, -11_533)[:2]
        required = terracast.viewshed(dem, observer, observer_height=1500, required_height=True)[
            "required_height"
        ]
        horizon = terracast.horizon(
            dem, points=[observer], receiver_height=700, max_distance=8000, profile=True
        )
        return required.array.ravel(), x, y, horizon["profile"]["horizon"]

    def errors_on(crs, turn):
        required, x, y, horizon = results_on(crs, turn)
        inner = (abs(x) < 15_000) & (abs(y) < 15_000)
        col, row = 299.5 + x[inner] / 80, 299.5 - y[inner] / 80
        left, top = col.astype(int), row.astype(int)
        expected = sum(
            plain[top + down, left + right]
            * (1 - abs(col - left - right))
            * (1 - abs(row - top - down))
            for down in (0, 1)
            for right in (0, 1)
        )
        return np.percentile(abs(required[inner] - expected), 99), abs(
            horizon - plain_horizon
        ).max()

    plain, _, _, plain_horizon = results_on(local, 0)
    plain = plain.reshape(600, 600)
    resampled_metres, resampled_degrees = errors_on(local, 22)
    metres, degrees = errors_on(crs, turn)
    assert metres < 1.5 * resampled_metres < 3
    assert degrees < 1.5 * resampled_degrees < 0.5


def world(shift=0, cols=3600, crs=4326):
    """Islands around the globe, with the seam `shift` columns east of the antimeridian."""
    row, col = np.mgrid[:40, :cols] + np.array([0, shift])[:, None, None]
    heights = 3000 * np.sin(col % 3600 * np.pi / 9 + 0.4) * np.cos(row / 3) + 500 * np.sin(
        col % 3600 * np.pi / 2.5 + row
    )
    size, top = (0.1, 62) if crs == 4326 else (40_075_016.6856 / 3600, 8.6e6)
    return terracast.Raster(
        np.maximum(heights, 0), ((shift - 1800) * size, size, 0, top, 0, -size), crs
    )


@pytest.mark.filterwarnings("ignore:.*which r2 cannot")
def test_the_sea_is_seen_on_both_sides_of_the_antimeridian():
    sea = terracast.Raster(np.zeros((40, 36000)), (-180, 0.01, 0, -16.6, 0, -0.01), 4326)
    for algorithm in "r3", "r2":
        summary = terracast.viewshed(
            sea, (179.985, -16.805), observer_height=30, max_distance=20000, algorithm=algorithm
        )
        assert summary["seen_km2"] == pytest.approx(1256, rel=0.01)
    links = terracast.intervisibility(
        sea, [(179.985, -16.805), (-179.955, -16.805)], observer_height=30
    )
    assert list(links["output"]["distance"]) == pytest.approx([6396, 6396], abs=1)
    assert (links["seen_pairs"], links["warnings"]) == (2, [])
    assert "180.045" in links["output"]["wkt"][0]


@pytest.mark.parametrize(("cols", "crs"), [(3600, 4326), (3601, 4326), (3600, 3857)])
@pytest.mark.parametrize(
    ("tool", "options"),
    [
        (
            "viewshed",
            {"observer_height": 4000, "max_distance": 9e4},
        ),
        (
            "cumulative_viewshed",
            {
                "observer_height": 4000,
                "max_distance": 9e4,
            },
        ),
        ("shadow", {"sun_azimuth": 100, "sun_elevation": 3, "max_distance": 9e4}),
        ("sky_view", {"directions": 8, "max_distance": 9e4}),
        ("slope_aspect", {}),
    ],
)
def test_the_seam_of_a_grid_around_the_globe_does_not_show(tool, options, cols, crs):
    def result_of(dem):
        corner, size = dem.transform[:2]
        places = [
            f"{corner + (col * size - corner) % (3600 * size)},{dem.transform[3] - row * size}"
            for col, row in [(1798.3, 18.4), (-1796.1, 16.2)]
        ]
        observers = {
            "viewshed": {"observer": places[0]},
            "cumulative_viewshed": {"observers": ";".join(places)},
        }
        return terracast.run(
            tool, options | observers.get(tool, {}) | {"input": dem, "output": True}, warn=print
        )["output"].array

    across, within = result_of(world(0, cols, crs)), result_of(world(-900, cols, crs))
    across = np.roll(across[:, :3600], 900, axis=1)[:, 850:950]
    assert len(np.unique(across)) > 1
    np.testing.assert_allclose(across, within[:, 850:950], atol=2e-3)


@pytest.mark.parametrize("tool", ["viewshed", "cumulative_viewshed", "intervisibility", "sky_view"])
def test_tiles_give_the_same_bits_along_geodesics_and_across_the_seam(tool, tmp_path):
    belt = world()
    heights = np.repeat(np.repeat(belt.array, 2, axis=1), 10, axis=0).astype(np.float32)
    dem = write(
        tmp_path / "dem.tif", heights, crs="EPSG:4326", transform=(-180, 0.05, 0, 62, 0, -0.01)
    )
    points = "179.83,60.2;-179.41,60.4;179.4,60.1;20,60"
    job = {"input": dem, "max_distance": 9e4} | {
        "viewshed": {"observer": "179.83,60.2", "observer_height": 4000, "screening": dem},
        "cumulative_viewshed": {"observers": points, "observer_height": 4000},
        "intervisibility": {"observers": points, "observer_height": 1000},
        "sky_view": {"directions": 3},
    }[tool]
    summary = assert_tiles_change_nothing(tool, job, tmp_path, 8)
    if tool == "intervisibility":
        assert summary["pairs"] == 6


def test_a_real_tile_needs_no_warning_and_is_the_same_by_sectors(real_dems, out):
    dem = gdal.Translate(str(out / "dem.tif"), str(real_dems / "N42E001.hgt.zip")).GetDescription()
    job = {"observer": (1.03, 42.97), "observer_height": 800}
    whole = terracast.viewshed(dem, required_height=True, **job)
    parts = terracast.viewshed(
        dem, output=out / "a.tif", required_height=out / "b.tif", memory_limit=10, **job
    )
    assert (whole["warnings"], parts["parts"]["all"] > 4) == ([], True)
    np.testing.assert_array_equal(whole["required_height"].array, read(out / "b.tif"))
