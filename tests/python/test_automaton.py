"""The automaton tool: known answers, its examples, and runs that are split."""

import numpy as np
import pytest
from osgeo import gdal
from rule_runs import automaton
from scipy import ndimage

import terracast
from dems import HILLS, TRANSFORM, UTM, read, write
from ranks import on_ranks
from split_jobs import summary_of, words_for
from terracast import InputError, InputWarning, Raster

GROWTH = "state on = a; on = on or any(on)"


def seed_in(*shape):
    cells = np.zeros(shape)
    cells[tuple(side // 2 for side in shape)] = 1
    return cells


def test_the_r_pentomino():
    cells = np.zeros((700, 700))
    cells[349:352, 349:352] = [[0, 1, 1], [1, 1, 0], [0, 1, 0]]
    summary = automaton(None, cells, example="life", steps=1103, totals=True)
    assert summary["output"].array.sum() == summary["totals"]["total_alive"][1103] == 116


def test_life_on_a_torus_is_scipys():
    cells = np.random.default_rng(1).random((37, 131)) < 0.4
    found = automaton(None, 1.0 * cells, example="life", steps=30, boundary="wrap")["output"].array
    for _ in range(30):
        around = ndimage.correlate(1 * cells, np.ones((3, 3), int), mode="wrap")
        cells = (around == 3) | (cells & (around == 4))
    np.testing.assert_array_equal(found, cells)


@pytest.mark.parametrize(
    ("neighbourhood", "shape", "steps", "cells"),
    [
        ("hexagonal", (42, 41), 10, 331),
        ("von_neumann", (23, 23, 23), 10, 1561),
        ("moore", (23, 23, 23), 10, 9261),
        ("0,1; -2,0", (41, 41), 10, 66),
    ],
)
def test_growth_from_one_cell(neighbourhood, shape, steps, cells):
    options = {"neighbourhood": neighbourhood, "volume": len(shape) == 3, "totals": True}
    summary = automaton(GROWTH, seed_in(*shape), steps=steps, **options)
    totals = summary["totals"]["total_on"]
    assert (totals[0], totals[-1]) == (1, cells)
    if neighbourhood != "hexagonal":
        assert summary["output"].array.sum() == cells


def test_hexagons_are_regular_on_the_map_and_return_a_raster_unchanged():
    rule = "state u, near, far = a, min(distance), max(distance); u = u"
    grid = Raster(HILLS, TRANSFORM, UTM)
    kept, near, far = automaton(rule, grid, neighbourhood="hexagonal")["output"].array
    np.testing.assert_array_equal(kept, HILLS)
    np.testing.assert_allclose([near, far], 30, rtol=0.01)
    grown = automaton(
        GROWTH, seed_in(102, 101), steps=20, neighbourhood="hexagonal", radius_cells=2
    )
    rows, cols = np.nonzero(grown["output"].array)
    assert (np.ptp(cols), np.ptp(rows)) == (80, pytest.approx(80 * 0.866, abs=1))


def test_a_volume_wraps_along_every_axis():
    cells = np.random.default_rng(1).random((4, 5, 6))
    found = automaton("state u = a; u = u[1, -1, 1]", cells, steps=3, volume=True, boundary="wrap")
    np.testing.assert_array_equal(found["output"].array, np.roll(cells, (-3, -3, 3), (0, 1, 2)))


@pytest.mark.parametrize(("chance", "least", "most"), [(0.2, 0, 0.05), (0.3, 0.87, 0.90)])
def test_fire_at_a_fixed_chance(chance, least, most):
    rule = f"""state burnt, burning = a, a
    active burning or any(burning)
    burning = not burnt and any(burning and random() < {chance})
    burnt = burnt or burning"""
    summary = automaton(rule, seed_in(201, 201), steps=2000, members=12, totals=True, mean=True)
    table = summary["totals"]
    shares = np.array(list(dict(zip(table["member"], table["total_burnt"], strict=True)).values()))
    shares /= 201**2
    assert least <= shares[shares >= least / 2].min() <= shares.max() <= most
    assert summary["mean"].array[0].mean() == pytest.approx(shares.mean())
    assert summary["output"].array[0].mean() == shares[0]
    assert summary["rest_step"] == np.count_nonzero(np.equal(table["member"], 1)) - 1


def test_the_wildfire_has_the_papers_chances():
    """One step from one cell, on a plane that rises by 10 degrees to the east."""
    heights = np.tan(np.radians(10)) * 30 * np.mgrid[:3, :3][1]
    inputs = (
        Raster(each, TRANSFORM, UTM) for each in (heights, seed_in(3, 3), np.full((3, 3), 0.3))
    )
    summary = automaton(None, *inputs, example="wildfire", steps=1, members=20_000, mean=True)
    row, col = np.mgrid[-1:2, -1:2]
    turn = np.arctan2(col, -row) - np.radians(60)
    slope = np.degrees(np.arctan2(heights - heights[1, 1], 30 * np.hypot(row, col)))
    chance = 0.58 * 0.3 * np.exp(5 * (0.045 + 0.131 * (np.cos(turn) - 1)) + 0.078 * slope)
    chance[1, 1] = 1
    np.testing.assert_allclose(summary["mean"].array[0], chance, atol=0.012)


def test_heat_keeps_its_total_beside_holes_and_edges():
    cells = HILLS.astype(float)
    cells[40:50, 60:90] = np.nan
    summary = automaton(None, cells, example="heat", steps=200, totals=True)
    np.testing.assert_allclose(summary["totals"]["total_heat"], np.nansum(cells), rtol=1e-13)
    np.testing.assert_array_equal(np.isnan(summary["output"].array), np.isnan(cells))
    assert np.nanstd(summary["output"].array) < np.nanstd(cells) / 2


def test_sciddica_as_a_rule_is_the_flow_tool_on_tessina(real_data):
    dem, source = (real_data / f"flow/tessina_{name}.tif" for name in ("dem", "source"))
    job = {
        "input": dem,
        "source": source,
        "spreading": "minimise",
        "boundary": "wall",
        "steps": 4000,
    }
    expected = terracast.run("flow", job | {"output": True}, warn=print)["output"].array
    found = automaton(None, dem, source, example="sciddica", steps=4000)["output"].array
    assert np.nanmax(expected) > 5
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-9)


def test_total_and_step_are_those_of_the_step_before_and_of_this_one():
    rule = "k = a + 0; state u = k; u = u + total(u * k > 2) + 100 * step"
    found = automaton(rule, np.array([[1, 2, 3, np.nan]]), steps=2)["output"].array
    np.testing.assert_array_equal(found, [[306, 307, 308, np.nan]])


def test_snapshots_play_and_go_on_after_rest(out):
    job = {"steps": 11, "snapshot_every": 3, "snapshots": out / "frames.tif"}
    assert automaton(GROWTH, seed_in(9, 9), **job)["rest_step"] == 5
    assert read(out / "frames.tif").sum(axis=(1, 2)).tolist() == [1, 49, 81, 81, 81]
    with gdal.Open(out / "frames.tif") as frames:
        assert frames.GetRasterBand(5).GetDescription() == "Step 11"
    assert 'temporal enabled="1"' in (out / "frames.qml").read_text()


@pytest.mark.parametrize("boundary", ["fixed", "wrap"])
def test_the_same_bits_in_tiles_on_ranks_and_after_a_resume(boundary, tmp_path, out):
    dem = write(tmp_path / "dem.tif", np.tile(HILLS, (8, 6)))
    rule = "z = mean(a); state u = z; w = u[2, -1] * random(); then; u = mean(w + z) + row / x"
    job = {"inputs": dem, "rule": rule, "steps": 6, "members": 2, "boundary": boundary}

    def into(name):
        return job | {key: out / f"{name}_{key}.tif" for key in ("output", "mean", "snapshots")}

    terracast.run("automaton", into("whole"))
    assert terracast.run("automaton", into("tiled") | {"memory_limit": 20})["parts"]["all"] > 3
    assert summary_of(on_ranks(3, *words_for("automaton", into("ranks"))))["parts"]["strips"] == 3
    with pytest.raises(terracast.Cancelled):
        terracast.run(
            "automaton",
            into("resumed") | {"resume": True},
            progress=lambda share: share < 0.4,
        )
    assert terracast.run("automaton", into("resumed") | {"resume": True})["parts"]["resumed"] > 0
    for name in ("tiled", "ranks", "resumed"):
        for key in ("output", "mean", "snapshots"):
            np.testing.assert_array_equal(read(into(name)[key]), read(into("whole")[key]))


def test_a_run_that_does_not_rest_has_no_rest_step():
    assert automaton("state n = a; n = n + 1", HILLS, steps=3)["rest_step"] is None


def test_members_that_cannot_differ():
    with pytest.warns(InputWarning, match="does not use random"):
        automaton(GROWTH, HILLS, members=2, mean=True)


@pytest.mark.parametrize(
    ("rule", "options", "message"),
    [
        (None, {"example": "sciddica"}, "needs a DEM and a thickness"),
        (GROWTH, {"volume": True}, "a band for each layer"),
        (GROWTH, {"members": 2}, "`mean` or `totals`"),
        (GROWTH, {"members": 1e5, "steps": 1e5}, "at most 1000000000"),
        (GROWTH, {"steps": 1e5, "snapshot_every": 1, "snapshots": True}, "`snapshot_every`"),
        ("state u = a; u = u[1, 0]", {"neighbourhood": "hexagonal"}, "half a column"),
    ],
)
def test_refusals(rule, options, message):
    with pytest.raises(InputError, match=message):
        automaton(rule, HILLS, **options)
