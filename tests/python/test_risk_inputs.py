"""Runways, routes and traffic, as people save them."""

import re

import numpy as np
import pytest
from osgeo import gdal

import terracast
from airports import COLUMNS, NORTH, RD, RUNWAYS, TRAFFIC, line, point, turn

PIECES = [(0, 0), *turn(8)]


def assert_close(ours, theirs, within=1e-9):
    np.testing.assert_allclose(ours, theirs, rtol=within, atol=1e-15)


def changed(column, value, row=2):
    rows = [list(each) for each in TRAFFIC]
    rows[row][COLUMNS.index(column)] = value
    return rows


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "gpkg"])
def test_traffic_in_any_format_gives_one_result(airport, suffix):
    path = airport.folder / f"traffic.{suffix}"
    typed = gdal.OpenEx(str(airport.arguments["traffic"]), open_options=["AUTODETECT_TYPE=YES"])
    gdal.VectorTranslate(str(path), typed).Close()
    assert np.array_equal(airport.risk(traffic=path), airport.risk())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_traffic_as_a_dutch_spreadsheet_saves_it(airport, encoding):
    rows = [["Verkeer 2024 (geïdealiseerd)"], [], [name.upper() for name in COLUMNS]]
    rows += [[int(runway), route.title(), *rest] for runway, route, *rest in TRAFFIC] + [[""] * 8]
    text = "".join(";".join(map(str, row)) + "\r\n" for row in rows)
    path = airport.folder / "verkeer.csv"
    path.write_bytes(
        text.replace("5000.5", "5000,5").replace("takeoff", "Take-off").encode(encoding)
    )
    assert np.array_equal(airport.risk(traffic=path), airport.risk())


def test_remarks_with_line_breaks_and_quotes_lose_no_row(airport):
    remarks = ["two\nlines", 'say "A", or B', "INCH", "", "INCH"]
    rows = [[remark, *row] for remark, row in zip(remarks, TRAFFIC, strict=True)]
    table = airport.table(rows, ["remark", *COLUMNS])
    table.write_text(table.read_text().replace("INCH", '12" wheels'))
    assert np.array_equal(airport.risk(traffic=table), airport.risk())
    table.write_text(table.read_text().replace('12" wheels', '"open', 1).replace('12"', ""))
    with pytest.raises(terracast.InputError, match=r"row 4: .*quotes"):
        airport.run(traffic=table)


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("runway", "18", "'18' is not among `runways`. It must be 09 or 27"),
        ("route", "south", "'south' is not among `routes`. It must be empty, or north"),
        ("movements", -5, "'-5' is negative"),
        ("movements", "", "must be from 0"),
        ("mtow_kg", "", "it needs a weight"),
        ("movements", "many", "is not a number"),
        ("mtow_kg", 150, "looks like tonnes. Give kilograms, as in 150000"),
        ("mtow_kg", 900_000, "must be from 700 to 700000 kg"),
        ("phase", "cruise", "must be takeoff or landing"),
        ("category", "light", "too heavy for the category light"),
        ("category", "helicopter_met", "needs a point of `helipads`"),
        ("generation", 5, "must be 1, 2 or 3"),
        ("generation", 4, "is for light aircraft"),
        ("period", "dawn", "must be day or night"),
        ("phase", "takeoff", "does not leave it over its far end"),
        ("runway", "09", "does not come to it over its start"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(airport, column, value, cause):
    with pytest.raises(terracast.InputError, match=rf"other\.csv', row 4\b.*{cause}"):
        airport.run(traffic=airport.table(changed(column, value)))


def test_other_faults_of_a_table_are_named(airport):
    stones = [name.replace("mtow_kg", "MTOW (stone)") for name in COLUMNS]
    for table, cause in [
        ((changed("generation", "", 0),), "row 2: .* pax with no generation"),
        ((changed("mtow_kg", 1.2, 3),), "row 5, .* looks like tonnes"),
        ((changed("movements", "12.500", 0),), "row 2, .* separator of thousands"),
        ((TRAFFIC, stones), "needs a column mtow_kg"),
        ((TRAFFIC, [*COLUMNS[:6], "movements (per day)", "period"]), "movements, of a year"),
        (([],), "no rows"),
    ]:
        with pytest.raises(terracast.InputError, match=cause):
            airport.run(traffic=airport.table(*table))


def test_names_keep_their_letters(airport):
    routes = airport.layer(["route"], [(NORTH, "север"), (line((0, 0), (99, 0)), "запад")])
    rows = [[runway, route and "север", *rest] for runway, route, *rest in TRAFFIC]
    assert np.array_equal(airport.risk(routes=routes, traffic=airport.table(rows)), airport.risk())
    table = airport.table(changed("route", "é"))
    table.write_bytes(table.read_text().encode("cp1252"))
    with pytest.raises(terracast.InputError, match="Save the file as UTF-8, or set `encoding`"):
        airport.run(traffic=table)


def test_a_table_of_types_stands_for_the_generation(airport, real_data):
    codes = {3: "a320", 2: "B722", "": ""}
    rows = [[*row[:4], codes[row[4]], *row[5:]] for row in TRAFFIC]
    traffic = airport.table(rows, [name.replace("generation", "icao_type") for name in COLUMNS])
    types = real_data / "risk" / "icao_type_generation.csv"
    assert np.array_equal(airport.risk(traffic=traffic, aircraft_types=types), airport.risk())
    with pytest.raises(terracast.InputError, match=r"row 2, .* needs the table `aircraft_types`"):
        airport.run(traffic=traffic)


@pytest.mark.parametrize(
    "drawn",
    [
        PIECES[::-1],
        [(-2000, 0), (-700, 0), *PIECES],
        [(0, 0), *PIECES, PIECES[-1]],
        [(60, 0), *PIECES[1:]],
        [(-500, 900), (-2000, 200), (-2000, 0), *PIECES],
        [(-9000, 0), *PIECES[1:]],
        [(-500, 90), (-500, 0), (-1990, 0), (-1990, 5), *PIECES],
        [(-900, 60), (-700, -200), (-2000, -200), (-2000, 0), *PIECES],
        [*((-1990 + 4 * (fix % 2), 4 * (fix % 3)) for fix in range(120)), *PIECES],
    ],
    ids=[
        "backwards",
        "from the start",
        "doubled points",
        "just past",
        "with taxiing",
        "through",
        "backtracking",
        "crossing",
        "with jitter",
    ],
)
def test_a_route_drawn_another_way_gives_the_same_risk(airport, drawn):
    plain = airport.risk(routes=airport.route(line(*PIECES)))
    assert_close(airport.risk(routes=airport.route(line(*drawn))), plain)


@pytest.mark.parametrize("gate", [[], [(-1950, 900)], [(-2060, 300), (-2060, 20)]])
@pytest.mark.parametrize("use", [("27", "takeoff"), ("09", "landing")])
def test_taxiing_does_not_pass_for_a_flight_the_other_way(airport, gate, use):
    routes = airport.route(line(*gate, (-1950, 80), (-1950, 0), (0, 0), (15_000, 0)))
    traffic = airport.table([[use[0], "north", use[1], *TRAFFIC[0][3:]]])
    with pytest.raises(terracast.InputError, match="Check the row's runway and phase"):
        airport.run(routes=routes, traffic=traffic)


def test_one_circuit_serves_a_take_off_and_a_landing(airport):
    out, back = [(0, 0), (600, 0), (600, 900)], [(-2700, 900), (-2700, 0), (-2000, 0)]
    whole = airport.route(line((-2000, 0), *out, *back, (-1200, 0)))
    for phase, part in [
        ("takeoff", [*out, *back, (-1200, 0)]),
        ("landing", [(-2000, 0), *out, *back]),
    ]:
        traffic = airport.table([["09", "north", phase, "light", "", 1000, 9000, ""]])
        half = airport.layer(["route"], [(line(*part), "north")], name="half.gpkg")
        risk = airport.risk(routes=whole, traffic=traffic)
        assert_close(risk, airport.risk(routes=half, traffic=traffic))
        assert risk[25, 56 if phase == "takeoff" else 23] > 1e-8


def test_a_broken_route_is_an_error_only_if_traffic_takes_it(airport):
    routes = airport.layer(["route"], [(NORTH, "north"), (point(0, 0), "south")])
    assert np.array_equal(airport.risk(routes=routes), airport.risk())
    with pytest.raises(terracast.InputError, match=r"'south' \(row 2 of `routes`\) is not a line"):
        airport.run(routes=routes, traffic=airport.table(changed("route", "south")))


def test_doubtful_traffic_and_cells_are_warned_of(airport):
    unknown = airport.run(traffic=airport.table(changed("generation", "")))
    assert "cargo with no generation (1, 2 or 3), first in row 4" in unknown["warnings"][0]
    assert "Cells of over 120 m" in airport.run(cell_size=250)["warnings"][1]


def test_a_route_bends_the_way_that_it_is_drawn(airport):
    risk = airport.risk(traffic=airport.table(TRAFFIC[:1]))
    assert risk[10, 75] > 20 * risk[49, 75] > 0


def test_a_route_that_stops_short_on_the_axis_is_bridged(airport):
    whole = airport.risk(routes=airport.route(line(*PIECES)))
    short = airport.route(line(*PIECES[:0:-1]))
    assert_close(airport.risk(routes=short), whole)
    with pytest.raises(terracast.InputError, match=r"stays 500 m away\. .* raise `route_gap`"):
        airport.run(routes=short, route_gap=400)


def test_a_route_to_the_side_is_refused_or_flown_straight(airport):
    beside = airport.route(line((900, 400), (9000, 400)))
    cause = (
        r"row 2: route 'north' \(row 1 of `routes`\) does not touch runway 09: .* 400 m to the side"
    )
    with pytest.raises(terracast.InputError, match=cause):
        airport.run(routes=beside)
    assert (
        "lies 400 m to the side" in airport.run(routes=beside, route_tolerance=5000)["warnings"][0]
    )
    straightened = airport.run(routes=beside, bad_routes="straight")
    straight = airport.table([[row[0], "", *row[2:]] for row in TRAFFIC])
    assert_close(straightened["output"].array, airport.risk(traffic=straight))
    assert "taken along the runway's axis" in straightened["warnings"][0]


@pytest.mark.parametrize("tolerance", [100, 5000])
def test_a_route_of_another_runway_is_refused(airport, tolerance):
    """The other's axis crosses that of 09 at 11 degrees, just where the route begins."""
    runways = airport.layer(
        ["runway"], [*RUNWAYS, (line((-2000, -600), (0, -200)), "08")], name="three.gpkg"
    )
    routes = airport.route(line((1000, 0), (11_000, 2000)))
    with pytest.raises(terracast.InputError, match="lines up with runway 08, not 09"):
        airport.run(runways=runways, routes=routes, route_tolerance=tolerance)


def test_points_as_routes_are_sent_to_the_tool_for_tracks(airport):
    with pytest.raises(terracast.InputError, match=r"has points, .* routes_from_tracks"):
        airport.run(routes=airport.layer(["flight"], [(point(0, 0), "A"), (point(99, 0), "A")]))


def test_all_bad_rows_and_routes_are_listed_in_one_run(airport):
    routes = airport.layer(["route"], [(NORTH, "north"), (line((0, 900), (9000, 900)), "far")])
    rows = [
        *changed("runway", "18"),
        ["09", "far", *TRAFFIC[0][2:]],
        [*TRAFFIC[0][:6], -1, "day"],
        ["09", "far", *TRAFFIC[0][2:]],
        ["27", "north", *TRAFFIC[0][2:]],
    ]
    with pytest.raises(terracast.InputError) as refusal:
        airport.run(routes=routes, traffic=airport.table(rows))
    first, *lines = str(refusal.value).splitlines()
    assert first == "The traffic has 4 faults:"
    assert [re.search(r"row (\d+)", each)[1] for each in lines] == ["4", "8", "7", "10"]
    assert lines[2].endswith("The same holds for row 9.")


@pytest.mark.parametrize(
    ("name", "kg"), [("MTOW (lb)", 0.45359237), ("mtow_lbs", 0.45359237), ("MTOW [t]", 1000)]
)
def test_everyday_words_and_other_units_give_the_same_risk(airport, name, kg):
    words = {"takeoff": "Departure", "landing": "ARRIVAL", "night": "Evening", "pax": "Passenger"}
    rows = [[words.get(cell, cell) for cell in row] for row in TRAFFIC]
    rows = [[*row[:5], row[5] / kg, *row[6:]] for row in rows]
    traffic = airport.table(rows, [each.replace("mtow_kg", name) for each in COLUMNS])
    assert_close(airport.risk(traffic=traffic, split_by="period"), airport.risk(split_by="period"))


def test_a_drone_is_not_taken_for_tonnes(airport):
    with pytest.raises(terracast.InputError, match="No model here is for drones"):
        airport.run(traffic=airport.table(changed("mtow_kg", 25, row=3)))


def test_a_table_of_types_may_give_the_category_and_the_weight(airport):
    types = [[f"T{index}", *row[3:6]] for index, row in enumerate(TRAFFIC)]
    rows = [[*row[:3], f"t{index}", row[6]] for index, row in enumerate(TRAFFIC)]
    job = {"aircraft_types": airport.table(types, ["icao_type", *COLUMNS[3:6]], "types.csv")}
    job["traffic"] = airport.table(rows, [*COLUMNS[:3], "Aircraft type", "movements"])
    assert np.array_equal(airport.risk(**job), airport.risk())


def test_routes_of_one_name_need_a_runway_each(airport):
    rows = [(NORTH, "north", "9"), (NORTH, "North", "27")]
    tied = airport.layer(["route", "runway"], rows)
    assert np.array_equal(airport.risk(routes=tied), airport.risk())
    with pytest.raises(terracast.InputError, match="is the name of row 1 too"):
        airport.run(routes=airport.layer(["route"], [row[:2] for row in rows]))


def test_routes_in_another_crs_are_transformed(airport):
    routes = airport.layer(["route"], [(NORTH, "north")], "EPSG:4326")
    assert_close(airport.risk(routes=routes), airport.risk(), 1e-3)


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857", "+proj=utm +zone=31 +units=ft"])
def test_runways_that_are_not_in_true_metres_get_their_utm_zone(airport, crs):
    runways = airport.layer(["runway"], RUNWAYS, crs)
    moved = airport.run(runways=runways, extent=None)
    assert "UTM zone 31N" in moved["output"].crs
    in_utm = airport.layer(["runway"], RUNWAYS, "EPSG:32631", "utm.gpkg")
    assert_close(moved["output"].array, airport.risk(runways=in_utm, extent=None), 1e-6)
    assert_close(airport.risk(runways=runways, crs=RD), airport.risk(), 2e-3)


def test_our_airports_and_a_table_of_ends_give_one_airport(airport, real_data):
    rows = [["6", "", "takeoff", *TRAFFIC[0][3:]], ["24", "", "landing", *TRAFFIC[0][3:]]]
    options = {"traffic": airport.table(rows), "routes": None, "extent": None, "crs": RD}
    ours, ends = (
        real_data / "risk" / name for name in ("runways_nl_ourairports.csv", "runway_ends_rd.csv")
    )
    risks = [airport.risk(runways=file, airport="ehrd", **options) for file in (ours, ends)]
    assert np.abs(risks[0] - risks[1]).sum() < 0.02 * risks[0].sum()
    with pytest.raises(
        terracast.InputError, match=r"several airports\. Set `airport` to EHAM, EHBK"
    ):
        airport.run(runways=ours, **options)
    with pytest.raises(terracast.InputError, match=r"It must be 05 or 23\."):
        airport.run(runways=ours, airport="EHGG", **options)  # Its other runway is closed.


def test_a_shapefile_cuts_the_name_of_the_displaced_threshold(airport):
    rows = [(*runway, 300) for runway in RUNWAYS]
    cut = airport.layer(["runway", "displaced_"], rows, name="runways.shp")
    whole = airport.layer(["runway", "displaced_threshold"], rows)
    assert np.array_equal(airport.risk(runways=cut), airport.risk(runways=whole))
    assert not np.array_equal(airport.risk(runways=cut), airport.risk())


@pytest.mark.parametrize(
    ("fields", "rows", "cause"),
    [
        (["name"], RUNWAYS, "needs a field runway.* It has: name"),
        (["runway"], [RUNWAYS[0], (RUNWAYS[1][0], "9")], "row 2, .* is there twice"),
        (["runway"], [(line((0, 0), (3, 0)), "09")], "3 m apart"),
        (["runway"], [(point(0, 0), "09")], "must be empty at a helipad"),
        (["runway", "displaced_threshold"], [(*RUNWAYS[0], 2500)], "from 0 to 2000 m"),
    ],
)
def test_bad_runways_are_refused(airport, fields, rows, cause):
    with pytest.raises(terracast.InputError, match=cause):
        airport.run(runways=airport.layer(fields, rows))


def test_a_runway_drawn_against_its_name_is_warned_of(airport):
    runways = airport.layer(["runway"], [(RUNWAYS[0][0], "27")])
    warnings = airport.run(runways=runways, traffic=airport.table(TRAFFIC[3:]))["warnings"]
    assert "Runway 27 points against the heading in its name" in warnings[0]


def test_an_extent_in_another_crs_that_it_does_not_name_is_refused(airport):
    with pytest.raises(terracast.InputError, match="from the runways, which are at 154000,463000"):
        airport.run(extent=(650_000, 670_000, 5_770_000, 5_790_000))
