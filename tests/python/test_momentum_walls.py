"""Barriers at an angle to the grid must act as those along it do."""

import numpy as np
import pytest
from avalanches import G, centres, flow_on, placed, write_hydrograph

pytestmark = pytest.mark.filterwarnings("ignore::terracast.InputWarning")


def write_barriers(path, *barriers):
    """Each is a height and its vertices, from the south-western corner."""
    rows = [
        f'"LINESTRING({",".join(f"{1e4 + x} {1e4 + y}" for x, y in vertices)})",{height}'
        for height, vertices in barriers
    ]
    path.write_text("\n".join(["WKT,height", *rows]) + "\n")
    return path


class Turned:
    """A square grid, with coordinates along and across a channel through its middle."""

    def __init__(self, cells, size, degrees):
        self.size, self.middle = size, cells * size / 2
        self.cos, self.sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        x, y = np.array(centres((cells, cells), size)) - self.middle
        self.along, self.across = x * self.cos + y * self.sin, y * self.cos - x * self.sin

    def line(self, *vertices):
        return [
            (self.middle + s * self.cos - n * self.sin, self.middle + s * self.sin + n * self.cos)
            for s, n in vertices
        ]

    def channel(self, start, half_width):
        sides = [(900, -half_width), (start, -half_width), (start, half_width), (900, half_width)]
        return 25, self.line(*sides)

    def river(
        self, tmp_path, bed, *barriers, start, rate=60, duration=400, manning=0.035, within=11
    ):
        inflow = (abs(self.along - start) < 6) & (abs(self.across) < within)
        return flow_on(
            bed,
            None,
            self.size,
            material="water",
            manning=manning,
            barriers=write_barriers(tmp_path / "walls.csv", *barriers),
            hydrograph=write_hydrograph(tmp_path / "q.csv", [(0, rate), (duration, rate)]),
            inflow=placed(1.0 * inflow, self.size),
            duration=duration,
        )


@pytest.mark.parametrize("degrees", [3, 10, 30, 45, 110, 235])
def test_a_channel_has_mannings_depth(tmp_path, degrees):
    grid = Turned(100, 2.5, degrees)
    found = grid.river(tmp_path, 100 - 0.02 * grid.along, grid.channel(-110, 16), start=-98)
    depths = found["final_thickness"].array
    reach = abs(grid.along - 30) < 50
    width = (depths[reach] > 0).sum() * 2.5**2 / 100
    normal = (60 / width * 0.035 / 0.02**0.5) ** 0.6
    assert depths[reach & (abs(grid.across) < 10)].mean() == pytest.approx(normal, rel=0.015)
    assert depths[abs(grid.across) > 16].max() == 0
    speeds = found["peak_speed"].array / (60 / width / normal)
    assert speeds[reach].max() < 1.1
    assert speeds[grid.along > 0].max() < 1.2  # Where a barrier meets the edge


@pytest.mark.parametrize(("half_width", "jitter"), [(5, 0), (16, 0.25)])
def test_narrow_channels_and_surveyed_walls_are_smooth_too(tmp_path, half_width, jitter):
    grid, dice = Turned(100, 2.5, 30), np.random.default_rng(1)
    along = np.arange(-110, 200, 0.6)
    sides = [
        np.c_[along, side * half_width + dice.normal(0, jitter, len(along))] for side in (-1, 1)
    ]
    walls = 25, grid.line(*sides[0][::-1], *sides[1])
    rate = 3 * half_width
    found = grid.river(
        tmp_path, 100 - 0.02 * grid.along, walls, start=-98, rate=rate, within=half_width - 3
    )
    depths = found["final_thickness"].array[abs(grid.along - 30) < 50]
    width = (depths > 0).sum() * 2.5**2 / 100
    assert depths[depths > 0].mean() == pytest.approx(
        (rate / width * 0.035 / 0.02**0.5) ** 0.6, rel=0.04
    )


def test_a_drowned_sill_along_a_river_does_not_dam_it(tmp_path):
    def depth_at(degrees):
        grid = Turned(100, 2.5, degrees)
        barriers = grid.channel(-110, 16), (0.3, grid.line((-70, 1), (900, 1)))
        found = grid.river(tmp_path, 100 - 0.02 * grid.along, *barriers, start=-98)
        beside = (abs(grid.along - 30) < 50) & (abs(abs(grid.across) - 9) < 3)
        return found["final_thickness"].array[beside].mean()

    np.testing.assert_allclose([depth_at(10), depth_at(30), depth_at(45)], depth_at(0), rtol=0.07)


def test_guided_snow_runs_as_far_at_any_angle(tmp_path):
    def runout_at(degrees):
        grid = Turned(240, 5, degrees)
        bed = 1000 - (grid.along + 100) * np.where(grid.along < -100, np.tan(np.radians(30)), 0.05)
        release = 3.0 * (abs(grid.along + 495) < 50) * (abs(grid.across) < 15)
        walls = write_barriers(tmp_path / "walls.csv", grid.channel(-560, 22.4))
        peaks = flow_on(bed, release, 5, material="snow", barriers=walls)["output"].array
        return grid.along[peaks > 0.1].max() + 100

    runouts = [runout_at(degrees) for degrees in (3, 10, 20, 30, 45, 200)]
    np.testing.assert_allclose(runouts, runout_at(0), rtol=0.05)


def test_water_keeps_its_energy_round_a_bend(tmp_path):
    x, y = centres((90, 90), 1)
    radius, angle = np.hypot(x - 10, y - 10), np.arctan2(y - 10, x - 10)
    arc = np.linspace(-0.1, 1.75, 60)
    inner, outer = (np.c_[10 + r * np.cos(arc), 10 + r * np.sin(arc)] for r in (55, 70))
    inside = abs(radius - 62.5) < 6
    found = flow_on(
        100 - 0.01 * 62.5 * angle,
        None,
        1,
        material="water",
        manning=0.02,
        barriers=write_barriers(tmp_path / "walls.csv", (5, [*inner[::-1], *outer])),
        hydrograph=write_hydrograph(tmp_path / "q.csv", [(0, 3), (200, 3)]),
        inflow=placed(1.0 * inside * (abs(angle) < 0.04), 1),
        duration=200,
    )
    depths = found["final_thickness"].array[inside & (abs(angle - 1) < 0.4)]
    assert depths.mean() == pytest.approx((3 / 13.7 * 0.02 / 0.01**0.5) ** 0.6, rel=0.03)


@pytest.mark.parametrize("degrees", [0, 15, 30, 45])
def test_a_weir_passes_the_critical_discharge_at_any_angle(tmp_path, degrees):
    grid = Turned(70, 2, degrees)
    barriers = grid.channel(-60, 16), (2, grid.line((10.7, -16), (10.7, 16)))
    bed = 100 - 0.1 * np.maximum(grid.along - 16, 0)
    found = grid.river(tmp_path, bed, *barriers, start=-50, rate=30, duration=900, manning=0.01)
    depths = found["final_thickness"].array[abs(grid.along + 15) < 15]
    rate = 30 / ((depths > 0).sum() * 4 / 30)
    depth = depths[depths > 0].mean()
    head = depth + (rate / depth) ** 2 / (2 * G) - 2
    assert rate == pytest.approx(np.sqrt(G * (2 * head / 3) ** 3), rel=0.03)


def tangle(tmp_path, dice, shape, size):
    """Barriers of all heights that cross, bend, touch and leave the DEM."""
    starts = dice.uniform(0, shape[0], (8, 1, 2))
    lines = size * (starts + dice.normal(0, 12, (8, 4, 2)).cumsum(axis=1)).round(
        dice.choice([0, 3])
    )
    return write_barriers(
        tmp_path / "walls.csv", *zip(dice.choice([0.2, 1, 30], 8), lines, strict=True)
    )


def test_a_lake_among_barriers_stays_still(tmp_path):
    x, y = centres((64, 64), 2)
    walls = tangle(tmp_path, np.random.default_rng(1), x.shape, 2)
    lake = {"material": "water", "water_level": 103, "boundary": "wall", "stop_fraction": 0}
    found = flow_on(100 + 0.02 * x + 0.01 * y, 0 * x + 1, 2, **lake, barriers=walls, duration=60)
    assert found["greatest_speed"] < 1e-3


@pytest.mark.parametrize("seed", range(12))
def test_no_tangle_of_barriers_speeds_a_flow_up(tmp_path, seed):
    dice = np.random.default_rng(seed)
    x, y = centres((64, 64), size := dice.choice([1.0, 5.0]))
    bed = (
        2000 - dice.choice([0.05, 0.6]) * x + dice.normal(0, dice.choice([0, 0.2]) * size, x.shape)
    )
    bed[dice.random(x.shape) < dice.choice([0, 0.01])] = np.nan
    depth = dice.choice([0.3, 4]) * (x < 15 * size) * (abs(y - 32 * size) < 15 * size)
    job = {"material": ["snow", "water", "debris"][seed % 3], "duration": 40 * size**0.5}
    found = flow_on(bed, depth, size, barriers=tangle(tmp_path, dice, x.shape, size), **job)
    assert found["greatest_speed"] < np.sqrt(2 * G * (np.nanmax(bed) - np.nanmin(bed) + 40))
