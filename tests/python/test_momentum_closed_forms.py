"""Flows with momentum against exact solutions. Cells with no CRS are true metres."""

import numpy as np
import pytest
from avalanches import G, centres, centroid_of, flow_on, placed, write_hydrograph

pytestmark = pytest.mark.filterwarnings("ignore::terracast.InputWarning")

SLIDING = {"material": "debris", "friction": "coulomb", "stop_fraction": 0}
TAN_30, COS_30 = np.tan(np.radians(30)), np.cos(np.radians(30))


@pytest.mark.parametrize("boundary", ["open", "wall"])
def test_a_lake_with_an_island_stays_at_rest(boundary):
    x, y = centres((70, 90), 2)
    bed = 2000 + 9 * np.exp(-((x - 80) ** 2 + (y - 70) ** 2) / 900) + np.sin(x / 7) * np.cos(y / 5)
    lake = {"water_level": 2005.3, "boundary": boundary, "duration": 100, "stop_fraction": 0}
    found = flow_on(bed, np.ones_like(bed), 2, material="water", threshold=0, **lake)
    assert found["greatest_speed"] < 1e-3
    assert found["volume_lost"] == 0
    depth = np.maximum(2005.3 - bed, 0)
    np.testing.assert_allclose(found["final_thickness"].array, depth, atol=1e-3)


def ritter(x, gravity):
    wave = np.sqrt(gravity * 10)
    return (2 * wave - np.clip(x / 20, -wave, 2 * wave)) ** 2 / (9 * gravity)


@pytest.mark.parametrize("transposed", [False, True])
def test_ritters_dam_break(transposed):
    turn = np.transpose if transposed else np.asarray
    x = centres((3, 1400), 1)[0] - 700
    settings = {"material": "water", "manning": 0, "boundary": "wall", "duration": 20}
    found = turn(flow_on(turn(0 * x), turn(10.0 * (x < 0)), 1, **settings)["final_thickness"].array)
    near = abs(x) < 450
    assert abs(found - ritter(x, G))[near].sum() / ritter(x, G)[near].sum() < 0.005


def test_a_dam_break_on_a_slope_with_friction():
    mu, x = np.tan(np.radians(20)), centres((3, 2800), 1)[0] - 1600
    settings = SLIDING | {"mu": mu, "boundary": "wall", "duration": 20}
    found = flow_on(-TAN_30 * x, 10.0 * (x < 0), 1, **settings)["final_thickness"].array / COS_30
    gravity = G * COS_30**2
    moved = x - gravity * (TAN_30 - mu) * 20**2 / 2
    near, expected = abs(moved) < 450, ritter(moved, gravity)
    assert abs(found - expected)[near].sum() / expected[near].sum() < 0.01


@pytest.mark.parametrize("azimuth", [0, 22.5, 45, 110, 251])
def test_a_heap_slides_down_the_fall_line(azimuth):
    x, y = (each - 700 for each in centres((350, 350), 4))
    way = np.array([np.sin(np.radians(azimuth)), np.cos(np.radians(azimuth))])
    heap = 3 * np.maximum(1 - (x**2 + y**2) / 50**2, 0)
    bed = 1000 - TAN_30 * (way[0] * x + way[1] * y)
    found = flow_on(bed, heap, 4, **SLIDING, mu=0.3, duration=20)["final_thickness"].array
    moved = centroid_of(found, x, y)
    assert np.hypot(*moved) == pytest.approx(408.1, rel=0.01)
    assert np.degrees(np.arccos(min(1, moved @ way / np.hypot(*moved)))) < 0.5


def test_the_energy_line_has_the_slope_mu():
    x = centres((3, 1200), 2)[0]
    bed = 0.0005 * np.maximum(1000 - x, 0) ** 2
    heap = 2 * np.maximum(1 - ((x - 200) / 60) ** 2, 0)
    found = flow_on(bed, heap, 2, **SLIDING, mu=0.4, centrifugal=False, boundary="wall")
    assert found["stop_reason"] == "rest"
    depth = found["final_thickness"].array * np.hypot(1, np.gradient(bed, 2, axis=1))
    start, end = (centroid_of(each, x, bed + each / 2) for each in (heap, depth))
    assert (start[1] - end[1]) / (end[0] - start[0]) == pytest.approx(0.4, rel=0.02)


def test_a_sheet_of_snow_reaches_voellmys_speed():
    x = centres((3, 800), 5)[0]
    found = flow_on(-TAN_30 * x, 1 + 0 * x, 5, material="snow", duration=50)
    assert found["peak_speed"].array[1, 700] == pytest.approx(25.57, rel=0.005)
    assert found["peak_pressure"].array[1, 700] == pytest.approx(300 * 25.57**2 / 1000, rel=0.01)
    assert found["peak_speed"].array[1, -1] == pytest.approx(25.57, rel=0.005)  # The open edge


def test_an_inflow_reaches_mannings_depth(tmp_path):
    x = centres((4, 400), 2)[0]
    settings = {
        "hydrograph": write_hydrograph(tmp_path / "q.csv", [(0, 16), (900, 16)]),
        "inflow": placed(1.0 * (x < 10), 2),
    }
    found = flow_on(-0.01 * x, None, 2, material="water", manning=0.03, duration=800, **settings)
    np.testing.assert_allclose(found["final_thickness"].array[:, 100:], 0.736, rtol=0.01)
    assert found["volume_inflow"] == pytest.approx(16 * 800, rel=1e-9)
    assert found["volume_remaining"] + found["volume_lost"] == pytest.approx(16 * 800, rel=1e-6)


def test_a_sheet_takes_up_its_cover():
    """tests/kernels/momentum_test.cpp has the level sheet, which must start in motion."""
    x = centres((3, 600), 5)[0]
    sheet = {"material": "water", "manning": 0, "duration": 20}
    cover = {"entrainment_depth": 50, "entrainment_rate": 0.002}
    found = flow_on(-0.1 * x, 1 + 0 * x, 5, **sheet, **cover)
    # With q' = g S H and H' = k q / H, from rest:
    depth, discharge, dt = 1.0, 0.0, 1e-3
    for _ in range(20_000):
        discharge += G * 0.1 * depth * dt
        depth += 0.002 * discharge / depth * dt
    assert found["final_thickness"].array[1, 400] - 1 == pytest.approx(depth - 1, rel=0.01)
    assert found["peak_speed"].array[1, 400] == pytest.approx(discharge / depth, rel=0.01)


def test_a_cone_that_friction_holds_stays():
    x, y = (each - 100 for each in centres((100, 100), 2))
    cone = np.maximum(10 - 0.25 * np.hypot(x, y), 0)
    found = flow_on(0 * x, cone, 2, **SLIDING, mu=0.3)
    assert found["stop_reason"] == "rest"
    assert abs(found["final_thickness"].array - cone).max() < 0.05


def pool_above(bed, tmp_path, size=5, turn=np.asarray):
    """The steady level of a river of 1 m2/s, halfway to a crest at the 30th of 60 cells."""
    river = {
        "hydrograph": write_hydrograph(tmp_path / "q.csv", [(0, 3 * size), (9000, 3 * size)]),
        "inflow": placed(turn(np.tile(np.arange(60) < 2, (3, 1)) * 1.0), size),
    }
    bed = turn(np.tile(bed, (3, 1)))
    found = flow_on(bed, None, size, material="water", manning=0, duration=600 * size, **river)
    level = found["final_thickness"].array + bed
    return level[turn(np.tile(np.arange(60) == 15, (3, 1)))].mean()


def share_of_weir_formula(crest, tmp_path, size, turn=np.asarray):
    bed = np.r_[np.zeros(30), crest, -0.1 * size * np.arange(30 - len(crest))]
    level = pool_above(bed, tmp_path, size, turn)
    head = level + 1 / (2 * G * level**2) - max(crest)
    return 1 / np.sqrt(G * (2 * head / 3) ** 3)


@pytest.mark.parametrize(
    ("crest", "size", "turn"),
    [
        ([2], 5, np.asarray),
        ([2], 1, np.fliplr),
        ([8], 5, np.transpose),
        ([0.5] * 3, 5, np.asarray),
        ([2] * 8, 5, np.asarray),
        (1 - np.linspace(-1, 1, 21) ** 2, 1, np.asarray),
    ],
)
def test_a_weir_passes_the_critical_discharge(tmp_path, crest, size, turn):
    assert share_of_weir_formula(crest, tmp_path, size, turn) == pytest.approx(1, abs=0.015)


def test_the_flow_over_a_levee_with_sloping_sides_converges(tmp_path):
    errors = []
    for size in (1, 0.5):
        levee = np.minimum(2, 2.5 - abs(np.arange(-4, 4.1, size)) / 2)
        errors.append(abs(1 - share_of_weir_formula(levee, tmp_path, size)))
    assert errors[1] < errors[0] < 0.05


def test_a_drowned_sill_loses_the_head_of_a_sudden_widening(tmp_path):
    bed = np.r_[np.zeros(50), 2, -0.5 * np.arange(9)]
    tail = pool_above(bed, tmp_path)
    bed[30:36] = 1.5
    borda_carnot = (1 / (tail - 1.5) - 1 / tail) ** 2 / (2 * G)
    assert pool_above(bed, tmp_path) - tail == pytest.approx(borda_carnot, rel=0.05)


def river_on(bed, inflow, tmp_path, duration=6000):
    """20 m3/s, on cells of 5 m."""
    hydrograph = write_hydrograph(tmp_path / "q.csv", [(0, 20), (duration, 20)])
    river = {"hydrograph": hydrograph, "inflow": placed(1.0 * inflow, 5), "duration": duration}
    return flow_on(bed, None, 5, material="water", manning=0.035, **river)["final_thickness"].array


@pytest.mark.parametrize("flaw", ["none", "raised outlet", "rounded", "pit at the inlet"])
@pytest.mark.parametrize("gap", [1, 7])
def test_a_river_passes_through_the_dem_at_mannings_depth(tmp_path, gap, flaw):
    col = np.tile(np.arange(200), (4, 1))
    bed = {
        "none": -0.005 * col,
        "raised outlet": -0.005 * col + 0.01 * (col == 199),
        "rounded": np.round(-0.005 * col, 1),
        "pit at the inlet": -0.005 * col - 0.08 * (col == 0),
    }[flaw]
    level = river_on(bed, col // 2 == gap, tmp_path) + bed
    depth = (0.035 / np.sqrt(0.001)) ** 0.6
    most = 0.01 + abs(bed + 0.005 * col)[:, 60:].max()
    np.testing.assert_allclose((level + 0.005 * col)[:, 60:], depth, atol=most)


def test_a_pool_above_a_tributary_does_not_close_the_outlet(tmp_path):
    col = np.tile(np.arange(200), (4, 1))
    bed = -0.005 * col - 0.4 * np.exp(-(((col - 165) / 5) ** 2))
    depths = river_on(bed, (col == 3) | (col == 185), tmp_path)
    np.testing.assert_allclose(depths[:, -5:], (0.035 / np.sqrt(0.001)) ** 0.6, rtol=0.02)


def test_a_river_behind_a_breach_does_not_close_the_edge_below_it(tmp_path):
    row, col = np.mgrid[:300, :60]
    land = np.where(col == 38, 4, -0.025 * col)
    inflow = (abs(row - 150) < 3) & (abs(col - 42) < 2)
    found, expected = (
        river_on(land - drop * (abs(col - 20) < 8), inflow, tmp_path, 600) for drop in (3, 0)
    )
    np.testing.assert_allclose(found, expected, atol=0.02)
    assert found[:, -1].max() < 0.3


@pytest.mark.parametrize("drift", [0.1, 0.35])
def test_a_river_leaves_at_an_angle_with_its_own_depth(tmp_path, drift):
    row, col = np.mgrid[:110, :240]
    bank = np.maximum(abs(row - 10 - drift * col) - 3, 0)
    bed = np.minimum(bank, 6) - 0.005 * (col + drift * row)
    inflow = (bank == 0) & (col == 3)
    cut, whole = (river_on(bed[:, :end], inflow[:, :end], tmp_path, 2500) for end in (120, 240))
    assert cut[:, 119].max() == pytest.approx(whole[:, 119].max(), rel=0.1)
    assert cut[:, 80].max() == pytest.approx(whole[:, 80].max(), rel=0.04)


def test_a_ditch_under_an_inflow_does_not_close_the_edge_below_it(tmp_path):
    row, col = np.mgrid[:60, :400]
    bed = -0.01 * row - 1.0 * ((row == 26) & (col == 200))
    inflow = (abs(row - 26) < 2) & (abs(col - 200) < 3)
    assert river_on(bed, inflow, tmp_path, 900)[-1].max() < 0.2


@pytest.mark.parametrize("deepest", [0.8, 0.975])
def test_a_lake_on_a_bed_of_pits_calms_down(deepest):
    dice = np.random.default_rng(1)
    bed = dice.uniform(0, 4 * deepest, (24, 24))
    stirred = 4 - bed + dice.uniform(0, 0.01, bed.shape)
    lake = {"material": "water", "boundary": "wall", "stop_fraction": 0, "duration": 200}
    found = flow_on(bed, stirred, 1, **lake)
    assert found["greatest_speed"] < 0.1
    assert np.ptp(found["final_thickness"].array + bed) < 1e-3
