"""The inputs and outputs of momentum_flow, and its safety on hard ground."""

import numpy as np
import pytest
from avalanches import G, assert_balanced, centres, flow_on, write_hydrograph
from osgeo import gdal, ogr

import terracast
from airports import RD, X, Y, write_layer
from dems import read, write
from ranks import on_ranks
from slides import COL, GRID, MASS, ROW, VALLEY, raster
from split_jobs import assert_same_files, summary_of, words_for
from terracast import InputError, InputWarning

pytestmark = pytest.mark.filterwarnings("ignore::terracast.InputWarning")


def avalanche(tool="momentum_flow", **changes):
    job = {"input": raster(VALLEY), "source": raster(MASS), "material": "snow", "output": True}
    return getattr(terracast, tool)(**job | changes)


def line(*cells, z=""):
    points = (f"{X + 10 * col + 5} {Y + 595 - 10 * row} {z}" for col, row in cells)
    return f"LINESTRING {'Z' if z else ''}({','.join(points)})"


def box(col, row, cols, rows):
    corners = [(0, 0), (cols, 0), (cols, rows), (0, rows), (0, 0)]
    points = (f"{X + 10 * (col + dx)} {Y + 600 - 10 * (row + dy)}" for dx, dy in corners)
    return f"POLYGON(({','.join(points)}))"


def hard_ground(kind, size, dice):
    x, y = (size * each for each in centres((64, 64), 1))
    return 2000 + {
        "cliff": -0.6 * x - 100 * (x > 30 * size),
        "rubble": -0.5 * x + size * dice.normal(0, 2, x.shape),
        "pits": -0.7 * x + dice.choice([-60, 0, 60], x.shape, p=[0.02, 0.96, 0.02]),
        "terraces": -4 * size * np.round(np.hypot(x - 15 * size, y - 32 * size) / (10 * size)),
    }[kind] + np.where(dice.random(x.shape) < 0.02, np.nan, 0)  # fmt: skip


MATERIALS = [
    {"material": "snow"},
    {"material": "debris"},
    {"material": "water"},
    {"material": "water", "manning": 0},
    {"material": "snow", "friction": "coulomb", "mu": 0.1},
]


@pytest.mark.parametrize("kind", ["cliff", "rubble", "pits", "terraces", "city"])
def test_no_flow_outruns_free_fall_on_hard_ground(kind, real_dems):
    dice = np.random.default_rng(1)
    for settings in MATERIALS * 3:
        size = 1 if kind == "city" else dice.choice([0.5, 5, 30])
        city = read(real_dems / "gothenburg_dsm_1m.tif")[:128, :128].astype(float)
        bed = city if kind == "city" else hard_ground(kind, size, dice)
        depth = np.zeros(bed.shape)
        depth[22:42, 6:20] = dice.choice([0.05, 1, 20])
        edge = {"boundary": dice.choice(["open", "wall"]), "duration": 20 * size**0.5}
        found = flow_on(bed, depth, size, **settings, **edge, depth_direction="vertical")
        # A dam break's front is faster than a fall from its own depth.
        fall = np.nanmax(bed + 2 * depth) - np.nanmin(bed)
        assert found["greatest_speed"] < 1.05 * np.sqrt(2 * G * fall), (settings, size)


def test_a_run_that_goes_wrong_gives_the_place_and_the_time():
    abyss = 1e5 - 1e3 * COL + VALLEY
    with pytest.raises(InputError, match=r"went wrong after \d.* s at .* \(row \d+, column \d+\)"):
        avalanche(input=raster(abyss), material="water", manning=0)


def test_a_large_deposit_does_not_end_a_small_flow():
    x, y = centres((60, 500), 5)
    bed = np.where(y > 150, np.maximum(-0.5 * x, -100), -0.5 * x) + 400 * (abs(y - 150) < 10)
    small, large = 1.0 * (abs(x - 60) < 20) * (abs(y - 70) < 20), 8.0 * (x < 150) * (y > 170)
    alone, beside = (
        x[35:, :-20][
            flow_on(bed, depth, 5, material="snow", boundary="wall")["output"].array[35:, :-20]
            > 0.1
        ].max()
        for depth in (small, small + large)
    )
    assert alone > 700
    assert beside == pytest.approx(alone, rel=0.02)


def test_a_run_up_is_no_stop():
    x = centres((3, 200), 5)[0]
    bed, heap = 0.0008 * (x - 500) ** 2, 2.0 * (abs(x - 100) < 30)
    sliding = {"material": "debris", "friction": "coulomb", "mu": 0.1, "boundary": "wall"}
    usual, exact = (
        flow_on(bed, heap, 5, **sliding, stop_fraction=share)["final_thickness"].array
        for share in (0.02, 0)
    )
    assert np.average(x, weights=usual) == pytest.approx(np.average(x, weights=exact), abs=2)


def test_a_flood_that_still_spreads_is_not_stopped():
    x, y = centres((120, 160), 10)
    bed = np.maximum(300 - x, 0) * (0.5 + 0.02 * abs(y - 600))
    depth = 12.0 * (abs(x - 60) < 40) * (abs(y - 600) < 30)
    usual, long = (
        flow_on(bed, depth, 10, material="water", duration=3000, stop_fraction=share)
        for share in (0.02, 0)
    )
    assert usual["footprint_m2"] == pytest.approx(long["footprint_m2"], rel=0.02)


def test_a_lake_at_rest_has_settled():
    found = avalanche(source=raster(1.0 + 0 * ROW), material="water", water_level=104.3)
    assert (found["flow_seconds"] < 11, found["warnings"]) == (True, [])


@pytest.mark.parametrize(
    ("tool", "changes", "message"),
    [
        ("", {"mu": raster(0.3 * (COL > 30))}, "`mu_raster` holds 0"),
        ("_ensemble", {"mu": raster(0.3 + 0 * COL), "mu_range": "0.1,0.5", "members": 2}, "same"),
        (
            "_calibrate",
            {"observed": raster(1 + 0 * COL), "mu_range": "0.05,0.6", "samples": 2, "duration": 30},
            "A run that was cut short scores",
        ),
    ],
)
def test_likely_mistakes_are_warned_of(tool, changes, message):
    assert message in " ".join(avalanche(f"momentum_flow{tool}", **changes)["warnings"])


def test_a_depth_is_normal_to_the_ground_for_snow_alone():
    vertical = avalanche(material="debris")["volume_released"]
    assert vertical == pytest.approx(100 * MASS.sum(), rel=1e-3)
    slope = np.hypot(*np.gradient(VALLEY, np.sqrt(vertical / MASS.sum())))  # By the map's scale
    normal = avalanche()["volume_released"]
    assert normal / vertical == pytest.approx(np.average(np.hypot(1, slope), weights=MASS), 1e-5)


def test_a_dem_that_includes_the_source():
    plain = avalanche(material="debris")["output"].array
    within = avalanche(material="debris", input=raster(VALLEY + MASS), dem_includes_source=True)
    np.testing.assert_allclose(within["output"].array, plain, atol=0.01)


def test_a_forest_slows_only_the_flow_that_meets_it():
    plain = avalanche(peak_speed=True)
    aside = avalanche(xi=raster(np.where(ROW < 3, 400, np.nan)), peak_speed=True)
    np.testing.assert_array_equal(aside["peak_speed"].array, plain["peak_speed"].array)
    everywhere = avalanche(mu=raster(0.3 + 0 * ROW), xi=raster(400.0 + 0 * ROW))["output"].array
    np.testing.assert_array_equal(everywhere, avalanche(mu=0.3, xi=400)["output"].array)
    forest = avalanche(xi=raster(np.where(COL > 20, 200, np.nan)), peak_speed=True)
    assert forest["peak_speed"].array[30, 35] < 0.6 * plain["peak_speed"].array[30, 35]


def test_entrainment_ends_when_the_cover_is_spent():
    cover = raster(np.where((COL > 20) & (COL < 25), 0.2, np.nan))
    found = avalanche(entrainment_depth=cover, entrainment_rate=0.5, depth_direction="vertical")
    swept = (found["output"].array[:, 21:25] > 0.1).sum()
    assert 0.9 * 20 * swept < found["volume_entrained"] <= 20.01 * swept
    assert_balanced(found)


def test_a_barrier_by_height_by_crest_and_as_a_3d_line(tmp_path):
    ends = [(50, -2), (50, 62)]
    raised = np.where(COL == 50, np.maximum(VALLEY, 140), VALLEY)
    expected = avalanche(input=raster(raised))["output"].array
    assert expected[:, 50:].max() == 0 < avalanche()["output"].array[30, 51]
    found = []
    for name, (fields, row) in {
        "crest": (["crest"], (line(*ends), 140)),
        "three": (["name"], (line(*ends, z=140), "dam")),
    }.items():
        barriers = write_layer(tmp_path / f"{name}.gpkg", fields, [row])
        found.append(avalanche(barriers=barriers)["output"].array)
    np.testing.assert_array_equal(*found)
    # Only a wall in the DEM steepens the cells beside it.
    assert found[0][:, 50:].max() == 0
    assert abs(found[0] - expected).sum() < 0.02 * expected.sum()
    low = write_layer(tmp_path / "low.gpkg", ["height"], [(line((30, -2), (30, 62)), 1)])
    assert avalanche(barriers=low)["output"].array[30, 35] > 0.1
    sunk = [(line(*ends), 140), (line((20, 10), (20, 50)), 3)]
    with pytest.warns(InputWarning, match="the crest in row 2 is 3 m"):
        avalanche(barriers=write_layer(tmp_path / "sunk.gpkg", ["crest"], sunk))
    flat = write_layer(tmp_path / "flat.gpkg", ["name"], [(line(*ends), "dam")])
    with pytest.raises(InputError, match="a field height or crest, or 3-D lines"):
        avalanche(barriers=flat)


def test_a_reservoir_is_filled_to_its_level():
    lake = 1.0 * (COL > 60)
    found = avalanche(source=raster(lake), material="water", water_level=104, duration=5)
    volume = 100 * (lake * np.maximum(104 - VALLEY, 0)).sum()
    assert found["volume_released"] == pytest.approx(volume, rel=1e-3)
    with pytest.raises(InputError, match="below all the ground"):
        avalanche(source=raster(lake), material="water", water_level=90)


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("time,discharge", [(30, 0), (90, 50), (90, 20), (150, 20), (150, 0), (9000, 0)]),
        ("Time (min),Q (l/s)", [(0.5, 0), (1.5, 5e4), (1.5, 2e4), (2.5, 2e4)]),
        ("Elapsed time (s),Flow [m³/s]", [(30, 0), (90, 50), (90, 20), (150, 20)]),
    ],
)
def test_a_hydrograph_gives_its_exact_volume(header, rows, tmp_path):
    hydrograph = write_hydrograph(tmp_path / "q.csv", rows, header)
    job = {"hydrograph": hydrograph, "inflow": raster(MASS), "arrival_time": True}
    found = avalanche(source=None, material="debris", **job)
    assert found["volume_inflow"] == pytest.approx(60 * 25 + 60 * 20, rel=1e-12)
    assert np.nanmin(found["arrival_time"].array) > 30
    assert 150 < found["flow_seconds"] < 751
    with pytest.warns(InputWarning, match="leaves out 44.4% of its volume"):
        avalanche(source=None, material="debris", duration=90, **job)
    assert_balanced(found)


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("time (days),discharge", [(0, 1), (1, 1)], "none of s, min and h"),
        ("time,discharge", [(5, 1), (4, 1)], "must not be earlier"),
        ("time,discharge", [(0, 1), (4, -1)], "must be from 0"),
        ("time,discharge", [(0, 5)], "gives no volume"),
    ],
)
def test_a_bad_hydrograph_is_refused(header, rows, message, tmp_path):
    with pytest.raises(InputError, match=message):
        avalanche(
            hydrograph=write_hydrograph(tmp_path / "q.csv", rows, header), inflow=raster(MASS)
        )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"source": None}, "Nothing would flow"),
        ({"inflow": raster(MASS)}, "`hydrograph` and `inflow` go together"),
        ({"material": "water", "friction": "voellmy"}, "give `mu`"),
        ({"entrainment_depth": 1}, "needs both"),
        ({"mu": raster(VALLEY)}, "`mu_raster` holds"),
        ({"profile": True}, "need `path`"),
        ({"zone_levels": [3, 1]}, "rising numbers"),
        ({"separate_events": True}, "needs polygons"),
    ],
)
def test_contradictions_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        avalanche(**changes)


def test_snapshots_and_gauges_show_the_flow_at_their_times():
    gauge = (X + 305, Y + 295)
    outputs = {"snapshots": True, "gauge_series": True, "arrival_time": True}
    found = avalanche(snapshot_every=2.5, gauges=[gauge], **outputs)
    np.testing.assert_array_equal(found["output"].array, avalanche()["output"].array)
    assert list(found["snapshots"].bands[:3]) == ["0 s", "2.5 s", "5 s"]
    early = avalanche(duration=15, final_thickness=True)["final_thickness"].array
    np.testing.assert_allclose(found["snapshots"].array[6], early, atol=0.02)
    series = {key: np.array(values) for key, values in found["gauge_series"].items()}
    assert np.interp(15, series["time"], series["thickness"]) == pytest.approx(early[30, 30], 0.01)
    arrival = series["time"][np.argmax(series["thickness"] > 0.1)]
    assert found["arrival_time"].array[30, 30] == pytest.approx(arrival, abs=0.3)
    assert found["arrival_time"].array[30, 8] == 0
    assert 17 <= len(avalanche(snapshots=True)["snapshots"].bands) <= 34


@pytest.mark.parametrize("material", ["snow", "debris"])
def test_zones_divide_the_footprint(material):
    found = avalanche(material=material, zones=True, peak_pressure=True)
    zones = found["zones"]
    assert sum(zones["area_m2"]) == pytest.approx(found["footprint_m2"])
    assert ogr.CreateGeometryFromWkt(zones["wkt"][-1]).Area() == pytest.approx(
        zones["area_m2"][-1], 1e-3
    )
    assert zones["level"][-1] == (30 if material == "snow" else 2)
    if material == "snow":
        red = 100 * (found["peak_pressure"].array >= 30).sum()
        assert zones["area_m2"][-1] == pytest.approx(red, rel=1e-3)


@pytest.mark.parametrize("is_uphill", [False, True])
def test_the_runout_and_the_travel_angle_follow_the_path(is_uphill, tmp_path):
    ends = [(2, 30), (79, 30)][:: -1 if is_uphill else 1]
    path = write_layer(tmp_path / "path.gpkg", ["name"], [(line(*ends), "A")])
    found = avalanche(path=path, profile=True)
    first, last = np.flatnonzero((found["output"].array > 0.1).any(axis=0))[[0, -1]]
    assert found["runout_m"] == pytest.approx(10 * (last - 2), rel=1e-3)
    angle = np.degrees(np.arctan2(VALLEY[30, first] - VALLEY[30, last], 10 * (last - first)))
    assert found["travel_angle"] == pytest.approx(angle, rel=1e-3)
    assert max(found["profile"]["peak_thickness"]) == found["output"].array[30].max()
    assert ("runs uphill" in " ".join(found["warnings"])) == is_uphill


@pytest.mark.parametrize("includes", [False, True])
def test_separate_events_are_the_envelope_of_single_runs(includes, tmp_path):
    rows = [(box(6, 20, 5, 8), 3), (box(9, 24, 6, 9), 2), (box(20, 40, 4, 4), 1.5)]
    job = {"arrival_time": True, "dem_includes_source": includes}
    singles = [
        avalanche(source=write_layer(tmp_path / f"{index}.gpkg", ["depth"], [row]), **job)
        for index, row in enumerate(rows)
    ]
    source = write_layer(tmp_path / "all.gpkg", ["depth"], rows)
    found = avalanche(source=source, separate_events=True, footprint=True, **job)
    for key, extreme in [("output", np.fmax), ("arrival_time", np.fmin)]:
        expected = extreme.reduce([each[key].array for each in singles])
        np.testing.assert_array_equal(found[key].array, expected)
    assert list(found["footprint"]["area_m2"]) == [each["footprint_m2"] for each in singles]
    assert list(found["footprint"]["source_row"]) == [1, 2, 3]
    assert_balanced(found)


def test_memory_follows_the_flow_and_not_the_dem(tmp_path):
    dem = write(tmp_path / "dem.tif", VALLEY, crs=RD, transform=GRID, nodata=-9999)
    gdal.Translate(tmp_path / "vast.vrt", dem, srcWin=[-3000, -9000, 60_000, 60_000]).Close()
    found = avalanche(input=tmp_path / "vast.vrt", crop=True, memory_limit=30)["output"]
    expected = avalanche(crop=True)["output"]
    assert found.transform == expected.transform
    np.testing.assert_allclose(found.array, expected.array, atol=0.01)
    with pytest.raises(InputError, match="too many cells for a `memory_limit` of 9 MB"):
        flow_on(np.zeros((500, 500)), np.eye(500), 5, material="water", memory_limit=9, crop=True)


def test_a_flood_that_still_drains_can_be_the_best_run(tmp_path):
    row, col = np.mgrid[:21, :60]
    job = {
        "input": raster(10 - 0.05 * col + 0.08 * abs(row - 10)),
        "material": "water",
        "hydrograph": write_hydrograph(tmp_path / "q.csv", [(0, 8), (1100, 8)]),
        "inflow": raster(1.0 * ((col == 1) & (abs(row - 10) < 2))),
        "duration": 2200,
    }
    peaks = terracast.momentum_flow(**job, manning=0.05)["output"].array
    ranges = {"manning_range": (0.02, 0.08), "samples": 3, "observed": raster(1.0 * (peaks > 0.1))}
    assert terracast.momentum_flow_calibrate(**job, **ranges)["best_manning"] == pytest.approx(0.05)


def test_a_calibration_reads_only_the_dem_under_the_observed_footprint(tmp_path):
    dem = write(tmp_path / "dem.tif", VALLEY, crs=RD, transform=GRID, nodata=-9999)
    gdal.Translate(tmp_path / "vast.vrt", dem, srcWin=[-3000, -9000, 400_000, 400_000]).Close()
    job = {
        "observed": raster(1.0 * (avalanche()["output"].array > 0.1)),
        "samples": 2,
        "crop": True,
    }
    found = avalanche("momentum_flow_calibrate", input=tmp_path / "vast.vrt", **job)
    expected = avalanche("momentum_flow_calibrate", **job)
    assert found["best_score"] == pytest.approx(expected["best_score"], abs=0.01)


def test_an_edge_is_warned_of_and_a_wall_loses_nothing():
    cut = {"input": raster(VALLEY[:, :30]), "source": raster(MASS[:, :30])}
    with pytest.warns(InputWarning, match="where it may have left"):
        assert avalanche(**cut)["volume_lost"] > 0.8 * 100 * MASS.sum()
    with pytest.warns(InputWarning, match="like a wall"):
        assert avalanche(**cut, boundary="wall")["volume_lost"] == 0


def test_an_ensemble_is_made_of_single_runs():
    outputs = {"runs": True, "thickness": True, "pressure": True, "percentiles": [0, 100]}
    found = avalanche(
        "momentum_flow_ensemble", mu_range=(0.15, 0.4), xi_range=(500, 3000), members=7, **outputs
    )
    settings = zip(found["runs"]["mu"], found["runs"]["xi"], strict=True)
    singles = [avalanche(mu=mu, xi=xi, peak_pressure=True) for mu, xi in settings]
    peaks = np.array([each["output"].array for each in singles])
    np.testing.assert_allclose(found["output"].array, (peaks > 0.1).mean(axis=0), rtol=1e-6)
    np.testing.assert_array_equal(found["thickness"].array, [peaks.min(axis=0), peaks.max(axis=0)])
    greatest = np.max([each["peak_pressure"].array for each in singles], axis=0)
    np.testing.assert_array_equal(found["pressure"].array[1], greatest)


def test_a_calibration_finds_the_friction_that_made_the_footprint():
    observed = raster(1.0 * (avalanche(mu=0.25, xi=1000)["output"].array > 0.1))
    ranges = {"mu_range": (0.15, 0.35), "xi_range": (500, 1500), "samples": 3}
    found = avalanche("momentum_flow_calibrate", observed=observed, **ranges, comparison=True)
    assert [found[f"best_{key}"] for key in ("score", "mu", "xi")] == pytest.approx([1, 0.25, 1000])
    np.testing.assert_array_equal(found["comparison"].array, observed.array)


@pytest.fixture(scope="module")
def long_hill(tmp_path_factory):
    """The flow runs down through three strips, past a void and off the edge."""
    folder = tmp_path_factory.mktemp("hill")
    row, col = np.mgrid[:300, :90]
    heights = 2000 - 4 * row + 0.01 * (col - 45) ** 2
    heights[120:134, 40:48] = np.nan
    grids = {"input": heights, "source": 3.0 * ((abs(row - 100) < 15) & (abs(col - 45) < 30))}
    job = {key: write(folder / f"{key}.tif", grids[key], crs=RD, transform=GRID) for key in grids}
    gauges = write_layer(folder / "gauges.gpkg", ["name"], [(f"POINT({X + 455} {Y - 1500})", "A")])
    job |= {"material": "snow", "gauges": gauges, "device": "cpu"}
    whole = tmp_path_factory.mktemp("whole")
    return job, whole, terracast.run("momentum_flow", job | files_in(whole), warn=print)


def files_in(folder):
    names = ["output.tif", "arrival_time.tif", "snapshots.tif", "gauge_series.csv", "zones.gpkg"]
    return {name.split(".")[0]: folder / name for name in names}


def assert_like(long_hill, folder, summary):
    assert_same_files(folder, long_hill[1])
    for key in ("volume_lost", "volume_remaining", "flow_seconds", "stop_reason"):
        assert summary[key] == long_hill[2][key]


@pytest.mark.parametrize("ranks", [2, 3])
def test_strips_give_the_plain_runs_bits(ranks, long_hill, out):
    summary = summary_of(on_ranks(ranks, *words_for("momentum_flow", long_hill[0] | files_in(out))))
    assert (summary["parts"]["strips"], summary["volume_lost"] > 0) == (ranks, True)
    assert_like(long_hill, out, summary)


def test_ranks_resume_a_cancelled_run(long_hill, out):
    job = long_hill[0] | files_in(out) | {"resume": True}
    state = out / "output.tif.checkpoint" / "part-0"
    with pytest.raises(terracast.Cancelled):
        terracast.run("momentum_flow", job, progress=lambda share: not state.exists(), warn=print)
    summary = summary_of(on_ranks(2, *words_for("momentum_flow", job)))
    assert summary["parts"]["resumed"] > 0
    assert_like(long_hill, out, summary)
