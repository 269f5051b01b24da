"""From recorded positions to routes and traffic: real flights, and made-up ones of known truth."""

import csv
import datetime
import gzip
import itertools
import random

import numpy as np
import pytest
from osgeo import gdal, ogr, osr

import terracast
from airports import RD, X, Y, line, reference_of, write_layer, write_table
from made_up_flights import (
    NEW_YEAR,
    TRACK_COLUMNS,
    curve,
    fleet,
    fleet_rows,
    rows_of,
    through,
    to_the_west,
)

pytestmark = pytest.mark.filterwarnings("ignore::terracast.InputWarning")

B738 = {"category": "pax", "generation": 3, "mtow_kg": 70_000}
ALL = {"output": True, "traffic": True, "dropped": True}
CLIMB = curve(degrees=60)
APPROACH = to_the_west(curve(first=900))[::-1]


@pytest.fixture
def routes(airport):
    def run(rows, columns=TRACK_COLUMNS, **options):
        tracks = airport.table(rows, columns, "tracks.csv") if isinstance(rows, list) else rows
        return terracast.routes_from_tracks(
            tracks, **{"runways": airport.arguments["runways"]} | ALL | options
        )

    return run


def uses_in(summary):
    """The flights of each runway and phase."""
    table, uses = summary["traffic"], {}
    for runway, phase, flights in zip(
        table["runway"], table["phase"], table["flights"], strict=True
    ):
        uses[f"{runway} {phase}"] = uses.get(f"{runway} {phase}", 0) + flights
    return uses


def points_of(wkt):
    return np.array(ogr.CreateGeometryFromWkt(wkt).GetPoints()) - (X, Y)


def assert_same_routes(summary, expected, metres=0.0):
    assert list(summary["output"]["flights"]) == list(expected["output"]["flights"])
    for ours, theirs in zip(summary["output"]["wkt"], expected["output"]["wkt"], strict=True):
        other = ogr.CreateGeometryFromWkt(theirs)
        points = (ogr.CreateGeometryFromWkt(f"POINT({x + X} {y + Y})") for x, y in points_of(ours))
        assert max(each.Distance(other) for each in points) <= metres + 1e-6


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


def in_degrees(rows):
    move = osr.CoordinateTransformation(reference_of(RD), reference_of("EPSG:4326"))
    places = move.TransformPoints([row[2:4] for row in rows])
    return [[*row[:2], *place[:2], row[4]] for row, place in zip(rows, places, strict=True)]


def spelt(seconds, form):
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC).strftime(form)


EXPORTS = {
    "OpenSky": (
        ["time", "icao24", "lat", "lon", "heading", "callsign", "baroaltitude"],
        lambda name, t, lon, lat, up: [t, name, lat, lon, 90, "", up * 0.3048],
    ),
    "the traffic library": (
        ["timestamp", "icao24", "latitude", "longitude", "groundspeed", "track", "altitude"],
        lambda name, t, lon, lat, up: [spelt(t, "%F %T+00:00"), name, lat, lon, 140, t % 360, up],
    ),
    "Flightradar24": (
        ["Timestamp", "UTC", "Callsign", "Position", "Altitude", "Speed", "Direction"],
        lambda name, t, lon, lat, up: [t, spelt(t, "%FT%TZ"), name, f"{lat},{lon}", up, 140, 90],
    ),
    "readsb": (
        ["ts", "hex", "flight", "category", "lat", "lon", "alt_baro"],
        lambda name, t, lon, lat, up: [1000 * t, name, "", "A3", lat, lon, up or "ground"],
    ),
    "readsb's own names": (
        ["now", "hex", "t", "lat", "lon", "alt_baro"],
        lambda name, t, lon, lat, up: [t + 0.5, name, "B738", lat, lon, f"FL{up // 100:03}"],
    ),
    "BaseStation": (
        ["FlightID", "HexIdent", "Time", "Latitude", "Longitude"],
        lambda name, t, lon, lat, _: [1, name, spelt(t, "%T.000"), lat, lon],
    ),
    "a radar's log": (
        ["Date", "Time", "Track ID", "Longitude", "Latitude"],
        lambda name, t, lon, lat, _: [
            spelt(t + 86_400 * 20, "%d/%m/%Y"),
            spelt(t, "%T"),
            name,
            lon,
            lat,
        ],
    ),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_exports_give_the_same_routes_with_their_rows_in_any_order(export, routes):
    rows = fleet_rows(12)
    expected = routes(rows)
    columns, convert = EXPORTS[export]
    rows = [convert(*row) for row in in_degrees(rows)]
    random.Random(1).shuffle(rows)
    assert_same_routes(routes(rows, columns), expected, metres=2.1)


def test_a_long_table_gives_the_same_routes_in_any_format_and_on_any_threads(airport, routes):
    rows = [[*row, 'a "remark",\nover two lines'] for row in fleet_rows(400)]
    path = airport.table(rows, [*TRACK_COLUMNS, "remark"], "long.csv")
    assert path.stat().st_size > 1_500_000
    expected = routes(path)
    assert uses_in(expected) == {"09 takeoff": 200, "09 landing": 200}
    assert_same_routes(routes(path, threads=1), expected)
    path.with_suffix(".csv.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert_same_routes(routes(path.with_suffix(".csv.gz")), expected)
    path.with_suffix(".txt").write_text(path.read_text(), encoding="utf-16")
    assert_same_routes(routes(path.with_suffix(".txt"), encoding="UTF-16"), expected)
    points = gdal.OpenEx(
        str(path), gdal.OF_VECTOR, open_options=["X_POSSIBLE_NAMES=x", "Y_POSSIBLE_NAMES=y"]
    )
    gdal.VectorTranslate(path.with_suffix(".gpkg"), points, dstSRS=RD, reproject=False).Close()
    assert_same_routes(routes(path.with_suffix(".gpkg")), expected)

    path.with_suffix(".csv.gz").write_bytes(gzip.compress(path.read_bytes())[:100_000])
    with pytest.raises(terracast.InputError, match="cannot be read to its end"):
        routes(path.with_suffix(".csv.gz"))


def test_a_fault_far_down_a_table_names_its_row(routes):
    rows = fleet_rows(400)
    rows[20_000][3] = "north"
    with pytest.raises(
        terracast.InputError, match=r"row 20002, column 'y': 'north' is not a number"
    ):
        routes(rows)
    rows[20_000][3] = ""
    assert (
        "left out 1 with no position, time or name, the first in row 20002"
        in routes(rows)["warnings"][0]
    )
    with pytest.raises(terracast.InputError, match="`memory_limit` of 1 MB"):
        routes(fleet_rows(900), memory_limit=1)


def test_dates_that_could_be_read_two_ways_need_their_order(routes):
    rows = [
        [name, spelt(t + 86_400, "%d/%m/%Y %T"), *rest] for name, t, *rest in rows_of("A", CLIMB)
    ]
    with pytest.raises(terracast.InputError, match="Set `date_order`"):
        routes(rows)
    assert uses_in(routes(rows, date_order="day_first")) == {"09 takeoff": 1}


def traffic_of(summary, *columns):
    rows = zip(*(summary["traffic"][name] for name in columns), strict=True)
    return sorted(tuple("" if each != each else each for each in row) for row in rows)


def test_aircraft_come_from_the_columns_the_types_and_the_parameters_in_that_order(airport, routes):
    facts = [("B738", "cargo", 154_324), ("B738", "", ""), ("C172", "", ""), ("ZZZZ", "", "")]
    rows = [
        [*row, *each] for index, each in enumerate(facts) for row in rows_of(f"F{index}", CLIMB)
    ]
    columns = [*TRACK_COLUMNS, "typecode", "category", "MTOW (lb)"]
    types = [["b738", 3, "pax", 79_000], ["C172", "", "", 1100]]
    types = airport.table(types, ["icao_type", "generation", "category", "mtow_kg"])
    names = "icao_type", "category", "generation", "mtow_kg", "movements"
    known = [
        ("B738", "cargo", "3", 70_000),
        ("B738", "pax", "3", 79_000),
        ("C172", "light", "", 1100),
    ]

    summary = routes(rows, columns, aircraft_types=types)
    assert traffic_of(summary, *names) == [(*row, 1) for row in [*known, ("ZZZZ", "", "", "")]]
    assert "1 of 4 movements have no category or no weight" in summary["warnings"][0]
    rest = {"category": "pax", "generation": 2, "mtow_kg": 50_000, "movements": 1000}
    summary = routes(rows, columns, aircraft_types=types, **rest)
    assert traffic_of(summary, *names) == [
        (*row, 250) for row in [*known, ("ZZZZ", "pax", "2", 50_000)]
    ]


def test_the_hours_of_the_day_give_the_period(routes):
    rows = [row for hour in (3, 9, 12, 19) for row in rows_of("A", CLIMB, 3600 * hour)]
    for hours, by_day in [("8,18.5", 2), ("18,10", 3)]:
        summary = routes(rows, day_hours=hours)
        assert traffic_of(summary, "period", "flights") == [("day", by_day), ("night", 4 - by_day)]
    with pytest.raises(terracast.InputError, match="`day_hours` needs dates"):
        routes([[name, t - NEW_YEAR, *rest] for name, t, *rest in rows], day_hours="8,18")


def test_summer_time_moves_the_clock_with_it(routes):
    rows = [
        [name, spelt(t, f"%FT%T+0{hours}:00"), *rest]
        for hours, day in [(1, 0), (2, 150)]
        for name, t, *rest in rows_of("A", CLIMB, 86_400 * day + 8.3 * 3600)
    ]
    assert traffic_of(routes(rows, day_hours="8,18.5"), "period", "flights") == [("day", 2)]


def test_columns_with_unknown_names_are_noticed(routes):
    rows = fleet_rows(6)
    expected = routes(rows)
    assert expected["columns"] == "flight 'flight', time 'time', altitude 'altitude'"
    columns = ["who", "when", *TRACK_COLUMNS[2:]]
    with pytest.raises(terracast.InputError, match=r"keep jumping.*`flight_field`.*flight none"):
        routes(rows, columns, time_field="when")
    assert "set `time_field`" in routes(rows, columns, flight_field="who")["warnings"][0]
    assert_same_routes(routes(rows[::-1], columns, flight_field="who", time_field="when"), expected)


def test_rows_with_no_name_are_no_aircraft(routes):
    rows = [[row[0] if index % 7 else "", *row[1:]] for index, row in enumerate(fleet_rows(10))]
    summary = routes(rows)
    assert uses_in(summary) == {"09 takeoff": 5, "09 landing": 5}
    assert "no position, time or name" in summary["warnings"][0]


def test_types_that_take_the_general_weight_are_named(routes):
    rows = [[*row, "C172"] for row in rows_of("A", CLIMB)]
    assert "no weight for C172" in routes(rows, [*TRACK_COLUMNS, "typecode"], **B738)["warnings"][0]
