"""From recorded positions to routes and traffic: real flights, and made-up ones of known truth."""

import csv
import functools
import itertools

import numpy as np
import pytest
from osgeo import ogr, osr

import terracast
from airports import RD, X, Y, line, reference_of, write_layer, write_table
from made_up_flights import (
    NEW_YEAR,
    curve,
    fleet,
    fleet_rows,
    rows_of,
    through,
    to_the_west,
)
from track_runs import ALL, APPROACH, B738, CLIMB, points_of, routes_at, uses_in

pytestmark = pytest.mark.filterwarnings("ignore::terracast.InputWarning")


@pytest.fixture
def routes(airport):
    return functools.partial(routes_at, airport)


def area_of(level, **job):
    table = terracast.individual_risk(location_model="illustrative", contours=True, **job)[
        "contours"
    ]
    return dict(zip(table["level"], table["area_km2"], strict=True))[level]


@pytest.fixture
def schiphol(real_data, tmp_path):
    with (real_data / "risk" / "adsb_tracks.csv").open() as file:
        fixes = list(csv.DictReader(file))
    columns = [name for name in fixes[0] if name not in ("runway", "phase")]
    tracks = write_table(
        tmp_path / "adsb.csv", [[fix[c] for c in columns] for fix in fixes], columns
    )
    runways = real_data / "risk" / "runways_nl_ourairports.csv"
    return fixes, tracks, {"runways": runways, "airport": "EHAM", "crs": RD}


def test_real_flights_get_the_runway_and_phase_of_the_data(schiphol):
    fixes, tracks, place = schiphol
    found, dropped = {}, set()
    for code in ("EHAM", "EHRD"):
        summary = terracast.routes_from_tracks(
            tracks, **place | ALL | {"airport": code}, cluster=False
        )
        table = summary["output"]
        uses = zip(table["runway"], table["phase"], strict=True)
        found |= dict(zip(table["flight"], uses, strict=True))
        beside = zip(summary["dropped"]["flight"], summary["dropped"]["reason"], strict=True)
        dropped |= {flight for flight, reason in beside if "not in line" in reason}
    # The data has these three on 27, but says that they end 0.4 to 1.3 km beside its axis.
    # F26 turns off that approach, and ends in line with 24.
    assert (dropped, found.pop("F26")) == ({"F03", "F15"}, ("24", "landing"))
    stated = {fix["flight"]: (fix["runway"], fix["phase"]) for fix in fixes}
    assert found == {key: use for key, use in stated.items() if key not in ("F03", "F15", "F26")}


def test_clusters_of_real_tracks_give_the_area_of_the_tracks_as_received(schiphol, tmp_path):
    fixes, tracks, place = schiphol
    fixes = [
        f for f in fixes if f["airport"] == "EHAM" and f["flight"] not in ("F03", "F15", "F26")
    ]
    to_rd = osr.CoordinateTransformation(reference_of("EPSG:4326"), reference_of(RD))
    lines, traffic = [], []
    for flight, group in itertools.groupby(fixes, lambda fix: fix["flight"]):
        track = list(group)
        places = to_rd.TransformPoints([(float(fix["lon"]), float(fix["lat"])) for fix in track])
        lines.append((line(*((x - X, y - Y) for x, y, _ in places)), flight))
        traffic.append([track[0]["runway"], flight, track[0]["phase"], "pax", 3, 70_000, 2000, ""])
    single = {
        "routes": write_layer(tmp_path / "single.gpkg", ["route"], lines),
        "traffic": write_table(tmp_path / "single.csv", traffic),
    }
    kept = [row for row in tracks.read_text().splitlines() if not row.startswith("F26")]
    tracks.write_text("\n".join(kept))
    made = {"routes": tmp_path / "routes.gpkg", "traffic": tmp_path / "traffic.csv"}
    summary = terracast.routes_from_tracks(
        tracks,
        **place,
        **B738,
        movements=2000 * len(lines),
        output=made["routes"],
        traffic=made["traffic"],
    )
    assert summary["route_count"] < len(lines) / 4
    assert area_of(1e-6, **place, **made) == pytest.approx(
        area_of(1e-6, **place, **single), rel=0.05
    )


def test_clusters_of_a_fan_of_tracks_give_the_areas_of_the_single_tracks(airport, routes):
    count = 160
    lines = [(line(*points), name) for name, points in fleet(count)]
    traffic = [
        ["09", name, ("takeoff", "landing")[index % 2], "pax", 3, 70_000, 2000, ""]
        for index, (_, name) in enumerate(lines)
    ]
    place = {"runways": airport.arguments["runways"], "cell_size": 50}
    place["extent"] = (X - 14_000, X + 9000, Y - 6000, Y + 6000)
    single = {"routes": airport.layer(["route"], lines), "traffic": airport.table(traffic)}
    made = {"routes": airport.folder / "made.gpkg", "traffic": airport.folder / "made.csv"}
    summary = routes(
        fleet_rows(count),
        **B738,
        movements=2000 * count,
        output=made["routes"],
        traffic=made["traffic"],
    )
    assert summary["route_count"] < count / 3
    for level in (1e-6, 1e-7):
        assert area_of(level, **place, **made) == pytest.approx(
            area_of(level, **place, **single), rel=0.05
        )


def test_one_route_is_the_mean_of_its_tracks_and_tells_their_spread(routes):
    slopes = np.linspace(-0.01, 0.01, 21)
    rows = []
    for index, slope in enumerate(slopes):
        rows += rows_of(f"F{index}", through((-900, 0), (0, 0), (9000, 9000 * slope)))
    table = routes(rows, max_routes=1)["output"]
    assert (table["route"][0], table["flights"][0], table["share"][0]) == ("09-takeoff-1", 21, 1)
    assert abs(points_of(table["wkt"][0])[:, 1]).max() < 1
    for metres in (2000, 5000):
        assert table[f"spread_{metres // 1000}km"][0] == pytest.approx(
            metres * slopes.std(), rel=0.05
        )


def test_noise_spikes_and_stale_positions_leave_the_route_where_it_was_flown(routes):
    points = curve(degrees=60, step=70)
    rows = rows_of("A", points, noise=15)
    rows[60][3] += 3000
    rows[100][2:4] = rows[94][2:4]
    rows[0][2:4] = [0, 0]
    truth = ogr.CreateGeometryFromWkt(line((-2000, 0), *points))
    [wkt] = routes(rows)["output"]["wkt"]
    along = [each for each in points_of(wkt) if each[0] < points[-1, 0]]
    apart = [truth.Distance(ogr.CreateGeometryFromWkt(f"POINT({x + X} {y + Y})")) for x, y in along]
    assert max(apart) < 40
    assert np.mean(apart) < 12


CIRCUIT = [
    (-1500, 0),
    (1200, 0),
    (1600, 600),
    (1200, 1200),
    (-3500, 1200),
    (-3900, 600),
    (-3500, 0),
]
TAXI_IN = [(-700, 0), (-600, 200), (-1000, 400)]


def day_of_an_aircraft():
    arrival = rows_of("a1", through((-12_000, 0), (-700, 0)))
    start = arrival[-1][1] - NEW_YEAR
    taxi = rows_of("a1", through(*TAXI_IN, (-1950, 200), (-1950, 0), step=30), start, speed=7)
    return arrival + taxi + rows_of("a1", curve(first=-1950), taxi[-1][1] - NEW_YEAR + 40)


CASES = {
    "a take-off": (rows_of("A", CLIMB), {"09 takeoff": 1}),
    "one the other way": (rows_of("A", to_the_west(CLIMB)), {"27 takeoff": 1}),
    "a landing that is lost 900 m short": (rows_of("A", APPROACH), {"09 landing": 1}),
    "a position a minute": (rows_of("A", curve(first=1500, step=4200)), {"09 takeoff": 1}),
    "a turn before the runway's end": (
        rows_of("A", curve(-1900, -900, 90, 600, step=100), speed=40),
        {"09 takeoff": 1},
    ),
    "two flights of one aircraft": (
        rows_of("A", APPROACH) + rows_of("A", to_the_west(CLIMB), 3000),
        {"09 landing": 1, "27 takeoff": 1},
    ),
    "a turnaround with the transponder on": (
        day_of_an_aircraft(),
        {"09 landing": 1, "09 takeoff": 1},
    ),
    "circuits with no altitudes": (
        [[*row[:4], ""] for row in rows_of("A", through(*CIRCUIT * 3, (-1200, 0)), speed=40)],
        {"09 takeoff": 3, "09 landing": 3},
    ),
    "circuits in flight levels": (
        [
            [*row[:4], row[4] // 100]
            for row in rows_of("A", through(*CIRCUIT * 3, (-1200, 0)), speed=40)
        ],
        {"09 takeoff": 3, "09 landing": 3},
    ),
    "three circuits": (
        rows_of("A", through(*CIRCUIT * 3, (-1200, 0), step=100), speed=40),
        {"09 takeoff": 3, "09 landing": 3},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_each_movement_is_found_once_and_its_route_is_taken_by_the_risk_tools(
    case, airport, routes
):
    rows, expected = CASES[case]
    summary = routes(rows)
    assert (uses_in(summary), summary["dropped_count"]) == (expected, 0)
    made = {"routes": airport.folder / "made.gpkg", "traffic": airport.folder / "made.csv"}
    routes(rows, **B738, output=made["routes"], traffic=made["traffic"])
    assert airport.run(**made)["max_risk"] > 0


BAD = {
    "beside": (rows_of("beside", CLIMB + np.array([0, 400])), "not in line"),
    "across": (rows_of("across", through((-1000, 9000), (-1000, 300))), "not in line"),
    "over": (rows_of("over", through((-15_000, 0), (15_000, 0)), altitudes=3000), "passes over"),
    "lost": (rows_of("lost", APPROACH, altitudes=30_000), "too high"),
    "far": (rows_of("far", CLIMB + np.array([0, 90_000])), "away from the runways"),
    "truck": (rows_of("truck", through((-2000, 0), (0, 0)), speed=8), "does not leave"),
}


def test_bad_tracks_are_dropped_and_listed_with_their_reasons(routes):
    summary = routes(rows_of("good", CLIMB) + [row for rows, _ in BAD.values() for row in rows])
    assert uses_in(summary) == {"09 takeoff": 1}
    reasons = dict(zip(summary["dropped"]["flight"], summary["dropped"]["reason"], strict=True))
    assert {name: BAD[name][1] in reason for name, reason in reasons.items()} == dict.fromkeys(
        BAD, True
    )
    assert all(name in " ".join(summary["warnings"]) for name in BAD)


def test_tracks_that_touch_no_runway_are_an_error(routes):
    with pytest.raises(
        terracast.InputError, match=r"No flight of .* touches a runway.*beside.*`airport`"
    ):
        routes(BAD["beside"][0])


def test_parallel_runways_are_told_apart(airport, routes):
    strips = [(line((-2000, y), (0, y)), name) for name, y in [("09R", 0), ("09L", 120)]]
    rows = rows_of("A", CLIMB + np.array([0, 35])) + rows_of("B", APPROACH + np.array([0, 90]))
    summary = routes(rows, runways=airport.layer(["runway"], strips))
    assert uses_in(summary) == {"09R takeoff": 1, "09L landing": 1}


def test_lines_are_taken_as_flown_unless_their_phase_says_otherwise(airport, routes):
    taxiing = line((-900, 500), (-300, 0), (-1950, 0), (-1960, 30), (-1900, 0), *CLIMB)
    lines = [
        (taxiing, "A", ""),
        (line(*APPROACH), "B", ""),
        (line(*APPROACH[::-1]), "C", "Arrival"),
    ]
    summary = routes(airport.layer(["flight", "phase"], lines, "EPSG:4326"))
    assert uses_in(summary) == {"09 takeoff": 1, "09 landing": 2}
