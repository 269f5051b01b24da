"""Jobs over the memory limit go tile by tile, and give the plain run's cells."""

import numpy as np
import pytest
from osgeo import gdal

import airports
import terracast
from airports import write_table
from dems import assert_same, centre_of, cut_off, read, write
from ranks import on_ranks
from split_jobs import (
    DAY,
    DEGREES,
    JOBS,
    LOW_SUN,
    OWN_JOBS,
    assert_same_files,
    job_in,
    least_limit,
    summary_of,
    tight_limit,
    words_for,
)


def test_every_tool_with_a_job_of_its_own_can_be_split():
    assert OWN_JOBS.keys() <= JOBS.keys()


def test_every_tool(plain_run, mountains, out):
    tool = plain_run.tool
    job = job_in(out, tool, mountains)
    limit = tight_limit(tool, job)
    summary = terracast.run(tool, job | {"memory_limit": limit}, warn=print)
    if tool in OWN_JOBS:
        assert summary["parts"]["all"] >= 4 if limit else "parts" not in summary
    elif "parts" in summary:
        assert summary["parts"]["all"] > 1
    plain_run.assert_matched_by(out, summary)


@pytest.mark.parametrize("tool", JOBS)
def test_the_need_that_a_refusal_names_is_enough(tool, mountains, out):
    need = least_limit(tool, job_in(out, tool, mountains))
    assert need > 1 or tool not in OWN_JOBS


def both_ways(tool, dem, limit, **settings):
    plain = terracast.run(tool, {"input": dem, **settings})
    tiled = terracast.run(tool, {"input": dem, "memory_limit": limit, **settings})
    assert tiled["parts"]["all"] > 1
    assert tiled["warnings"] == plain["warnings"]
    assert tiled["output"].array.dtype == plain["output"].array.dtype
    assert_same(tiled["output"].array, plain["output"].array)
    return plain["output"].array


def test_a_low_sun_with_no_limit_on_the_range(mountains):
    assert set(np.unique(both_ways("shadow", mountains, 9, time=LOW_SUN))) == {0, 1, 255}


@pytest.mark.filterwarnings("ignore::terracast.InputWarning")
@pytest.mark.parametrize("algorithm", ["r3", "r2"])
@pytest.mark.parametrize("tool", ["viewshed", "cumulative_viewshed"])
def test_screening_on_another_grid_and_limits(tool, algorithm, mountains, tmp_path):
    trees = np.random.default_rng(1).choice([0, 0, 30, np.nan], (200, 200))
    in_utm = {"crs": "EPSG:32632", "transform": (550_000, 170, 0, 6_768_000, 0, -170)}
    own = {
        "viewshed": {
            "observer": centre_of(900, 700, DEGREES),
            "max_distance": 23_000,
            "required_height": tmp_path / "h.tif",
            "source_height": tmp_path / "s.tif",
            "overwrite": True,
        },
        "cumulative_viewshed": {
            "observers": mountains.with_name("points.csv"),
            "max_distance": 1500,
        },
    }
    seen = both_ways(
        tool,
        mountains,
        13,
        **own[tool],
        algorithm=algorithm,
        observer_altitude=2600,
        azimuth_start=200,
        azimuth_end=100,
        screening=write(tmp_path / "trees.tif", trees, **in_utm),
        screening_heights="above_ground",
    )
    assert 0.1 < (seen == 0).mean() < 0.9


@pytest.mark.filterwarnings("ignore::terracast.InputWarning")
def test_the_ground_of_many_observers_with_no_range_is_shared_by_the_tiles(mountains):
    both_ways("cumulative_viewshed", mountains, 12, observers=[(10.02, 60.8), (10.3, 60.9)])


def test_people_from_a_raster(mountains, tmp_path, out):
    counts = np.random.default_rng(1).integers(0, 90, (70, 110)).astype(np.float32)
    grid = {"crs": airports.RD, "transform": (airports.X - 5100, 90, 0, airports.Y + 3300, 0, -90)}
    people = {"population": write(tmp_path / "people.tif", counts, **grid), "contours": None}
    for folder, limit in [(tmp_path / "plain", None), (out, 8)]:
        job = job_in(folder, "societal_risk", mountains) | people | {"memory_limit": limit}
        assert ("parts" in terracast.run("societal_risk", job, warn=print)) == bool(limit)
    assert_same_files(out, tmp_path / "plain", rounding=1e-12)


def test_an_extent_that_starts_within_a_block(mountains):
    (left, top), (right, bottom) = centre_of(37, 19, DEGREES), centre_of(1001, 777, DEGREES)
    both_ways(
        "sky_view", mountains, 6, directions=4, max_distance=900, extent=(left, right, bottom, top)
    )


def test_a_week_among_walls_with_far_terrain_in_tiles_and_on_ranks(tmp_path, out):
    """The town is over a degree wide, so its tiles take several tables of the Sun's path."""
    row, col = np.mgrid[:530, :600]
    houses = 700.0 * ((col % 23 < 9) & (row % 17 < 8))
    degrees = {"crs": "EPSG:4326", "transform": (10, 0.003, 0, 46, 0, -0.002)}
    wider = {"crs": "EPSG:4326", "transform": (9.9, 0.01, 0, 46.1, 0, -0.01)}
    mountains = np.pad(np.zeros((106, 180)), 10, constant_values=900)
    job = {"input": write(tmp_path / "town.tif", houses, **degrees), "max_distance": 3000}
    job |= {"far_terrain": write(tmp_path / "far.tif", mountains, **wider), "directions": 6}
    job |= {"start": "2024-12-01", "end": "2024-12-08", "receiver": "horizontal"}
    plain = terracast.run("irradiation", job)["output"].array
    tiled = terracast.run("irradiation", job | {"memory_limit": 65})
    assert tiled["parts"]["all"] > 1
    assert_same(tiled["output"].array, plain)
    summary_of(on_ranks(2, *words_for("irradiation", job | {"output": out / "ranks.tif"})))
    assert_same(read(out / "ranks.tif"), plain)


@pytest.mark.filterwarnings("ignore::terracast.InputWarning")
def test_light_with_every_further_input(mountains, tmp_path):
    dice = np.random.default_rng(1)
    in_utm = {"crs": "EPSG:32632", "transform": (550_000, 170, 0, 6_768_000, 0, -170)}
    weather = [
        ["2024-12-21T08:00Z", 20, 15],
        ["2024-12-21T11:00Z", 60, 30],
        ["2024-12-21T14:00Z", 9, 9],
    ]
    corners = [centre_of(*cell, DEGREES) for cell in [(20, 30), (900, 400), (100, 700), (20, 30)]]
    ring = ",".join(f"{x + 1e-5} {y}" for x, y in corners)
    sky = tmp_path / "sky.tif"
    terracast.sky_view(mountains, directions=4, max_distance=300, output=sky)
    light = both_ways(
        "irradiation",
        mountains,
        22,
        **DAY,
        step=30,
        max_distance=300,
        albedo_raster=write(tmp_path / "a.tif", dice.random((150, 240)), **in_utm),
        geoid=write(tmp_path / "g.tif", 40 + dice.random((240, 240)), **in_utm),
        mask=write_table(tmp_path / "m.csv", [[f"POLYGON(({ring}))"]], ["WKT"]),
        sky_view=sky,
        weather=write_table(tmp_path / "w.csv", weather, ["time", "ghi", "dhi"]),
        weather_stamp="start",
        station=centre_of(600, 600, DEGREES),
    )
    assert 0.2 < np.isfinite(light).mean() < 0.5


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.tif", "TILED=NO"), ("a.tif", "BLOCKXSIZE=512,BLOCKYSIZE=48"), ("a.img", None)],
)
def test_files_with_other_blocks(name, options, mountains, out):
    terracast.slope_aspect(mountains, output=out / name, creation_options=options, memory_limit=3)
    expected = terracast.slope_aspect(mountains)["output"].array
    assert_same(np.where(read(out / name) == -9999, np.nan, read(out / name)), expected)
    if options:
        with gdal.Open(str(out / name)) as file:
            assert file.GetRasterBand(1).GetBlockSize()[0] == (1050 if "NO" in options else 512)


def test_what_cannot_be_split_is_refused_with_its_remedy(mountains, out):
    for tool, settings, message in [
        ("sky_view", {}, "needs 5 MB.*is 3 MB.*set a `max_distance`, so that it can go tile by"),
        ("sky_view", {"max_distance": 9000}, "set a shorter `max_distance`"),
        ("slope_aspect", {"output": True}, "write the results to files"),
        ("cumulative_viewshed", {"observers": (10.02, 60.8)}, "set a shorter `max_distance`"),
    ]:
        with pytest.raises(terracast.InputError, match=message):
            terracast.run(
                tool, {"input": mountains, "output": out / "a.tif", "memory_limit": 3} | settings
            )


def test_a_cancel_or_a_bad_file_leaves_nothing(mountains, tmp_path, out):
    job = job_in(out, "sky_view", mountains) | {"memory_limit": 4}
    with pytest.raises(terracast.Cancelled):
        terracast.sky_view(**job, progress=lambda share: share < 0.5)
    gdal.Translate(str(tmp_path / "cut.tif"), str(mountains)).Close()
    with pytest.raises(terracast.InputError, match=r"cut\.tif"):
        terracast.sky_view(**job | {"input": cut_off(tmp_path / "cut.tif", 0.9)})
    assert list(out.iterdir()) == []
