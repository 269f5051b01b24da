"""By default a flow follows the ground and not the grid, and goes on until it rests."""

import numpy as np
import pytest

import terracast
from slides import MASS, VALLEY, raster, slide

METRES_PER_DEGREE = (55_800.0, 111_412.3)
"""East and north, at 60 N."""
GRIDS = {
    "square": (5, 5, 0, "local"),
    "turned": (5, 5, 30, "local"),
    "oblong": (3, 7.5, 0, "local"),
    "degrees": (3.5, 7, 0, 4326),
}


def flow_over(ground, grid, **options):
    """Of a heap at 0, 0. Gives the summary, and each cell's metres east and north."""
    width, height, degrees, crs = GRIDS[grid]
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    axes = np.array([[width * cos, height * sin], [width * sin, -height * cos]])
    cols, rows = int(900 / width), int(900 / height)
    row, col = np.mgrid[:rows, :cols] + 0.5
    x, y = np.tensordot(axes, [col - cols / 2, row - rows / 2], 1)
    origin = np.zeros(2)
    if crs == 4326:
        axes, origin = axes / np.array(METRES_PER_DEGREE)[:, None], np.array([10, 60])
    corner = origin - axes @ [cols / 2, rows / 2]
    transform = (corner[0], *axes[0], corner[1], *axes[1])
    dem, heap = (
        terracast.Raster(each, transform, crs)
        for each in (ground(x, y), np.clip(55 - np.hypot(x, y), 0, 10))
    )
    return (
        terracast.flow(dem, heap, dem_includes_source=False, peak_thickness=True, **options),
        x,
        y,
    )


@pytest.mark.parametrize("grid", GRIDS)
def test_on_a_cone_it_is_round_and_at_rest(grid):
    summary, x, y = flow_over(
        lambda x, y: 0.4663 * np.maximum(300 - np.hypot(x, y), 0), grid, friction_angle=10
    )
    assert (summary["at_rest"], summary["warnings"]) == (1, [])
    assert summary["volume_remaining"] == pytest.approx(78_800, rel=0.005)
    sector = (np.degrees(np.arctan2(x, y)) + 11.25) % 360 // 22.5
    reached = summary["peak_thickness"].array > 0.1
    reach = [np.hypot(x, y)[reached & (sector == each)].max() for each in range(16)]
    assert reach == pytest.approx([319] * 16, abs=8)
    shares = np.bincount(sector.astype(int).ravel(), summary["output"].array.ravel())
    assert shares / shares.mean() == pytest.approx([1] * 16, abs=0.25)


@pytest.mark.filterwarnings("ignore:The flow still moved")
@pytest.mark.parametrize("grid", GRIDS)
def test_on_a_plane_it_follows_the_fall_line(grid):
    east, north = np.sin(np.radians(35)), np.cos(np.radians(35))
    summary, x, y = flow_over(
        lambda x, y: -0.268 * (x * east + y * north), grid, friction_angle=12, steps=150
    )
    mass = summary["output"].array
    assert np.hypot((mass * x).sum(), (mass * y).sum()) / mass.sum() > 30
    assert np.degrees(np.arctan2((mass * x).sum(), (mass * y).sum())) == pytest.approx(35, abs=1.5)


def test_it_goes_on_beyond_the_published_steps(real_data):
    dem, source = (real_data / "flow" / f"wolfsgrube_{name}.tif" for name in ("dem", "release"))
    summary = terracast.flow(dem, source, dem_includes_source=False, friction_angle=20)
    assert (summary["at_rest"], summary["steps_taken"] > 4000) == (1, True)


def test_the_cells_are_measured_where_the_source_is():
    heights, mass = np.zeros((6000, 20)), np.zeros((6000, 20))
    mass[10:12, 9:11] = 1
    dem, source = (
        terracast.Raster(each, (10, 1e-3, 0, 60.011, 0, -1e-3), 4326) for each in (heights, mass)
    )
    volume = terracast.flow(dem, source, friction_angle=10)["volume_released"]
    assert volume == pytest.approx(4e-6 * np.prod(METRES_PER_DEGREE), rel=1e-4)


def test_with_no_friction_the_steps_are_required():
    with pytest.raises(terracast.InputError, match=r"Set `friction_angle`.*`steps`"):
        terracast.flow(raster(VALLEY), raster(MASS))
    assert "still moved at step 50" in slide(friction_angle=0, steps=50)["warnings"][0]
    published = slide(friction_angle=0, spreading="minimise")
    assert published["steps_taken"] == 4000
    assert "follows the grid's axes" in published["warnings"][0]


def test_a_run_that_did_not_stop_is_never_the_best():
    observed = raster(
        1.0
        * (slide(friction_angle=0, steps=4000, peak_thickness=True)["peak_thickness"].array > 0.1)
    )
    summary = slide("flow_calibrate", observed=observed, friction_range=(0, 10), samples=3)
    assert (list(summary["output"]["at_rest"]), summary["output"]["score"][0]) == ([0, 1, 1], 1)
    assert summary["best_friction_angle"] == 5
    cut_short = slide("flow_calibrate", observed=observed, friction_range=(5, 10), steps=20)
    assert (cut_short["best_score"], cut_short["best_friction_angle"]) == (None, None)
    assert "none is named as the best" in cut_short["warnings"][-1]
