"""Where an observer stands: at the point given, snapped, in woods, or over nodata."""

import numpy as np
import pytest

import terracast
from dems import HILLS, TRANSFORM, UTM, centre_of, with_void

DEM = terracast.Raster(HILLS, TRANSFORM, UTM)
X, Y = centre_of(84, 52)


def seen_from(observer, dem=DEM, **options):
    return terracast.viewshed(dem, observer, **options)["output"].array == 1


def changed_share(a, b):
    return (a != b).sum() / a.sum()


def test_the_summary_gives_the_point_and_its_bilinear_ground():
    summary = terracast.viewshed(DEM, (X + 7.5, Y - 12))
    ground = np.array([0.6, 0.4]) @ HILLS[52:54, 84:86] @ np.array([0.75, 0.25])
    assert (summary["observer_x"], summary["observer_y"]) == pytest.approx(
        (X + 7.5, Y - 12), abs=1e-6
    )
    assert summary["observer_ground"] == pytest.approx(ground, abs=1e-4)


def test_a_centimetre_across_a_cells_edge_changes_next_to_nothing():
    west, east = ((X + 15 + step, Y + 4) for step in (-0.005, 0.005))
    assert changed_share(seen_from(west), seen_from(east)) < 0.002
    assert changed_share(seen_from(west, snap="centre"), seen_from(east, snap="centre")) > 0.05


def test_on_real_mountains_twenty_centimetres_do_not_double_the_area(real_dems):
    dem = real_dems / "bigtujunga_srtm30m_utm11.tif"
    west, east = (
        terracast.viewshed(dem, (392243.655 + step, 3800282.8), max_distance=5000)["seen_km2"]
        for step in (-0.1, 0.1)
    )
    assert west == pytest.approx(east, rel=0.03)


@pytest.mark.parametrize("options", [{"snap": "centre"}, {"algorithm": "r2"}])
def test_snapping_to_the_centre(options):
    summary = terracast.viewshed(DEM, (X + 14, Y - 9), **options)
    assert (summary["observer_x"], summary["observer_y"]) == (X, Y)
    assert np.array_equal(summary["output"].array == 1, seen_from((X, Y), **options))


def test_snapping_to_the_highest_ground_within_a_circle():
    heights = np.zeros((40, 40), np.float32)
    heights[20, 23], heights[23, 23], heights[20, 30] = 5, 9, 50  # 90, 127 and 300 m away
    dem = terracast.Raster(heights, TRANSFORM, UTM)
    for metres, cell in (10, (20, 20)), (100, (23, 20)), (130, (23, 23)):
        options = {"snap": "highest", "snap_distance": metres}
        for summary in (
            terracast.viewshed(dem, centre_of(20, 20), **options),
            terracast.PreparedDem(dem).viewshed(centre_of(20, 20), **options),
        ):
            assert (summary["observer_x"], summary["observer_y"]) == centre_of(*cell)
        areas = terracast.cumulative_viewshed(dem, [centre_of(20, 20)], areas=True, **options)[
            "areas"
        ]
        assert (areas["x"][0], areas["y"][0]) == centre_of(*cell)
    with pytest.raises(terracast.InputError, match="set `snap_distance`"):
        terracast.viewshed(dem, centre_of(20, 20), snap="highest")
    with pytest.raises(terracast.InputError, match="the limit is 1000"):
        terracast.viewshed(dem, centre_of(20, 20), snap="highest", snap_distance=1e6)


def test_every_tool_takes_the_same_point():
    points = [(X + 11, Y + 6), (X - 902, Y + 433), (X + 610, Y - 777)]
    options = {"observer_height": 12, "target_height": 3}
    singles = [seen_from(point, **options) for point in points]
    count = terracast.cumulative_viewshed(DEM, points, **options)["output"].array
    assert np.array_equal(count, sum(singles))
    assert np.array_equal(
        terracast.PreparedDem(DEM).viewshed(points[0], **options)["output"].array == 1, singles[0]
    )

    cells = [(col, row) for col in range(3, 133, 9) for row in range(2, 101, 9)]
    targets = [centre_of(*cell) for cell in cells]
    links = terracast.intervisibility(DEM, points[:1], targets=targets, **options)["output"]
    assert list(links["seen"]) == [singles[0][row, col] for col, row in cells]


def test_a_horizon_profile_is_from_the_point():
    heights = np.zeros((21, 21), np.float32)
    heights[:, 12] = 30
    x, y = centre_of(10, 10)
    dem = terracast.Raster(heights, TRANSFORM, "local")
    profile = terracast.horizon(
        dem, points=[(x - 12, y + 5)], directions=4, curvature=False, profile=True
    )["profile"]
    assert (profile["x"][1], profile["distance"][1]) == pytest.approx((x - 12, 72), abs=1e-3)
    assert profile["horizon"][1] == pytest.approx(np.degrees(np.arctan(30 / 72)), abs=1e-3)


def test_only_an_observer_with_an_altitude_may_stand_over_nodata():
    dem = terracast.Raster(with_void(np.nan), TRANSFORM, UTM)
    at_sea = centre_of(72.2, 50.1)
    seen = seen_from(at_sea, dem, observer_altitude=900)
    assert seen.sum() > 5000
    many = terracast.cumulative_viewshed(dem, [at_sea], observer_altitude=900)
    assert np.array_equal(many["output"].array == 1, seen)
    with pytest.raises(terracast.InputError, match=r"stands on nodata.*`observer_altitude`"):
        seen_from(at_sea, dem)


@pytest.mark.parametrize("algorithm", ["r3", "r2"])
def test_nobody_inside_a_wood_sees_a_turbine(algorithm):
    trees = np.where(np.indices(HILLS.shape)[1] < 60, 20, 0).astype(np.float32)
    options = {
        "screening": terracast.Raster(trees, TRANSFORM, UTM),
        "screening_heights": "above_ground",
        "observer_height": 2000,
        "target_height": 2,
    }
    one = terracast.viewshed(
        DEM, (X, Y), algorithm=algorithm, required_height=True, source_height=True, **options
    )
    assert not one["output"].array[:, :60].any()
    assert one["output"].array[:, 62:].mean() > 0.9
    assert one["required_height"].array[:, :60].min() == pytest.approx(20, abs=1e-3)
    assert np.isnan(one["source_height"].array[:, :60]).all()
    many = terracast.cumulative_viewshed(
        DEM, [(X, Y)], algorithm=algorithm, visible_height=True, **options
    )
    assert not many["output"].array[:, :60].any()
    assert not many["visible_height"].array[:, :60].any()
    homes = [centre_of(59, 52), centre_of(70, 52)]
    links = terracast.intervisibility(DEM, [(X, Y)], targets=homes, **options)["output"]
    assert list(links["seen"]) == [0, 1]
    assert links["clearance"][0] == pytest.approx(-18, abs=1e-3)
