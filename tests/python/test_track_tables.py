"""Tables of tracks as services export them, and the table of traffic that comes of them."""

import datetime
import functools
import gzip
import random

import pytest
from osgeo import gdal, osr

import terracast
from airports import RD, reference_of
from made_up_flights import (
    NEW_YEAR,
    TRACK_COLUMNS,
    fleet_rows,
    rows_of,
)
from track_runs import B738, CLIMB, assert_same_routes, routes_at, uses_in

pytestmark = pytest.mark.filterwarnings("ignore::terracast.InputWarning")


@pytest.fixture
def routes(airport):
    return functools.partial(routes_at, airport)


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
