"""Siting against a plain greedy search over single viewsheds."""

import numpy as np
import pytest

import terracast
from airports import read_features, write_table
from dems import HILLS, TRANSFORM, UTM, assert_same, centre_of, level
from observers import CELL_KM2, DEM, VOID, seen_from

CANDIDATES = [centre_of(col, row) for col in range(5, 133, 20) for row in range(5, 101, 18)]
SETTINGS = {"observer_height": 20, "max_distance": 1500}


@pytest.fixture(scope="module")
def seen():
    return np.array([seen_from(at, **SETTINGS) for at in CANDIDATES])


def greedy(seen, worth, count):
    left = np.where(VOID, 0.0, worth)
    total, picks, shares = left.sum(), [], []
    for _ in range(count):
        picks.append(int((seen * left).sum((1, 2)).argmax()))
        left[seen[picks[-1]]] = 0
        shares.append(1 - left.sum() / total)
    return picks, shares


def site(**settings):
    return terracast.site_observers(DEM, CANDIDATES, coverage=True, **SETTINGS | settings)


def assert_greedy(summary, seen, worth, count):
    picks, shares = greedy(seen, worth, count)
    assert list(summary["output"]["observer"] - 1) == picks
    assert_same(summary["output"]["coverage"], shares, 1e-9)
    return picks


def test_the_best_by_area(seen):
    summary = site(count=12)
    picks = assert_greedy(summary, seen, 1, 12)
    table = summary["output"]
    assert list(table["rank"]) == list(range(1, 13))
    assert_same(summary["coverage"].array, np.where(VOID, np.nan, seen[picks].sum(0)))
    assert_same(table["seen_km2"], seen[picks].sum((1, 2)) * CELL_KM2, 1e-4)
    assert_same(table["total_km2"], table["coverage"] * (~VOID).sum() * CELL_KM2, 1e-4)
    assert_same(table["added_km2"].cumsum(), table["total_km2"], 1e-9)
    assert (summary["picked"], summary["covered_share"]) == (12, table["coverage"][-1])


def test_until_a_coverage_is_reached(seen):
    _, shares = greedy(seen, 1, 6)
    assert site(target_coverage=(shares[4] + shares[5]) / 2)["picked"] == 6
    with pytest.warns(terracast.InputWarning, match="short of .* `count` allows no more"):
        assert site(target_coverage=shares[5], count=2)["picked"] == 2
    with pytest.warns(terracast.InputWarning, match="short of .* no other candidate adds"):
        most = site(target_coverage=1)
    assert most["covered_share"] == pytest.approx(seen.any(0).sum() / (~VOID).sum())
    assert site()["picked"] == most["picked"]
    with pytest.warns(terracast.InputWarning, match=f"Only {most['picked']} were picked"):
        site(count=500)


def test_within_an_area(seen, tmp_path):
    inside = np.zeros(HILLS.shape, bool)
    inside[40:90, 37:110] = True
    (left, top), (right, bottom) = centre_of(36.5, 39.5), centre_of(109.5, 89.5)
    ring = f"{left} {top},{right} {top},{right} {bottom},{left} {bottom},{left} {top}"
    polygon = write_table(tmp_path / "area.csv", [[f"POLYGON(({ring}))"]], ["WKT"])
    for area in [polygon, terracast.Raster(inside.astype(np.uint8), TRANSFORM, UTM)]:
        summary = site(count=5, area=area)
        picks = assert_greedy(summary, seen, inside, 5)
        assert_same(summary["coverage"].array, np.where(inside & ~VOID, seen[picks].sum(0), np.nan))


def test_an_area_beyond_the_dem_gets_a_warning(tmp_path):
    ring = "499000 5000000,599000 5000000,499000 5001000,499000 5000000"
    with pytest.warns(terracast.InputWarning, match="`area` reaches beyond the DEM"):
        site(count=1, area=write_table(tmp_path / "a.csv", [[f"POLYGON(({ring}))"]], ["WKT"]))


def test_by_weights_on_any_grid(seen):
    people = np.random.default_rng(1).integers(0, 50, (51, 67)) ** 2
    on_the_dem = np.kron(people, np.full((2, 2), 0.25))[:101, :133]
    coarse = (TRANSFORM[0], 60, 0, TRANSFORM[3], 0, -60)
    for weights in [(on_the_dem, TRANSFORM), (people, coarse)]:
        summary = site(count=6, weights=terracast.Raster(*weights, UTM))
        picks = assert_greedy(summary, seen, on_the_dem, 6)
        assert summary["output"]["added"][0] == pytest.approx(on_the_dem[seen[picks[0]]].sum())


def test_cells_count_by_their_area_in_degrees():
    transform = (10, 0.02, 0, 72, 0, -0.02)
    dem = terracast.Raster(level(300), transform, "EPSG:4326")
    # The northern one sees more cells. Its eye is lower, so it sees less ground.
    north, south = centre_of(150, 30, transform), centre_of(150, 270, transform)
    dem.array[270, 150] = 3
    table = terracast.site_observers(dem, [north, south], observer_height=30, max_distance=25_000)[
        "output"
    ]
    assert list(table["observer"]) == [2, 1]


def test_points_in_a_file_and_jobs_that_are_refused(out):
    first = site(count=1)["output"]
    site(count=1, output=out / "sites.gpkg")
    [row] = read_features(out / "sites.gpkg")
    assert row["shape"].GetPoints() == [CANDIDATES[first["observer"][0] - 1]]
    for settings, message in [
        ({"weights": terracast.Raster(0 * HILLS, TRANSFORM, UTM)}, "nothing to see"),
        ({"weights": terracast.Raster(-HILLS, TRANSFORM, UTM)}, "`weights`"),
        ({"target_coverage": 90}, "must be from"),
        ({"min_pitch": 89}, "None of `candidates` sees"),
    ]:
        with pytest.raises(terracast.InputError, match=message):
            site(**settings)
