"""A density keeps its probability along any route, and the summary names the models used."""

import csv
import itertools

import numpy as np
import pytest
from osgeo import osr

import terracast
from airports import (
    COLUMNS,
    RD,
    X,
    Y,
    line,
    point,
    points_text,
    reference_of,
    turn,
    write_layer,
    write_table,
)

FLIGHTS = [
    ["09", "north", "takeoff", "light", "", 1200, 2000, "day"],
    ["27", "north", "landing", "light", "", 1200, 2000, "day"],
    ["09", "north", "takeoff", "pax", 3, 70_000, 2000, "day"],
    ["27", "north", "landing", "pax", 3, 70_000, 2000, "day"],
]
WIDE = {"extent": (X - 25_000, X + 25_000, Y - 25_000, Y + 25_000), "cell_size": 50}


def noisy(metres):
    along = np.arange(0, 9000, 70.0)
    noise = np.random.default_rng(1).normal(0, metres, (len(along), 2))
    return line((-500, 0), *(np.column_stack([along, along**2 / 20_000]) + noise)[1:])


def circling(*points):
    return (
        f"COMPOUNDCURVE(({points_text([(0, 0), points[0]])}),CIRCULARSTRING({points_text(points)}))"
    )


ROUTES = {
    "10 m of noise": noisy(10),
    "40 m of noise": noisy(40),
    "a fine zigzag": line(*((20 * step, 15 * (step % 2)) for step in range(200))),
    "a right angle": line((0, 0), (600, 0), (600, 5000)),
    "a zigzag": line((0, 0), *((400 * step, 300 * (step % 2 == 0)) for step in range(1, 12))),
    "doubling back": line((0, 0), (900, 0), (400, 0), (400, 3000)),
    "a tight circuit": circling((400, 0), (560, 160), (400, 320)),
}


@pytest.mark.parametrize("route", ROUTES)
def test_each_density_adds_up_to_one(airport, route):
    summary = airport.run(
        routes=airport.route(ROUTES[route]), traffic=airport.table(FLIGHTS), densities=True, **WIDE
    )
    table = summary["densities"]
    shares = [
        share
        for share, frame in zip(table["share_on_grid"], table["frame"], strict=True)
        if frame == "route"
    ]
    assert shares == pytest.approx([1] * 4, abs=0.01)


def test_noise_hardly_moves_the_risk(airport):
    clean, rough = (
        airport.risk(routes=airport.route(noisy(metres)), traffic=airport.table(FLIGHTS))
        for metres in (0, 8)
    )
    assert rough.sum() == pytest.approx(clean.sum(), rel=0.01)
    assert abs(rough - clean).sum() < 0.1 * clean.sum()


def test_a_drawn_turn_is_not_simplified(airport):
    arc = airport.risk(cell_size=25)
    chords = airport.risk(routes=airport.route(line((0, 0), *turn(90))), cell_size=25)
    assert abs(chords - arc).sum() < 0.01 * arc.sum()


@pytest.mark.filterwarnings("ignore::terracast.InputWarning")
def test_real_tracks_keep_their_probability(real_data, tmp_path):
    to_rd = osr.CoordinateTransformation(reference_of("EPSG:4326"), reference_of(RD))
    with (real_data / "risk" / "adsb_tracks.csv").open() as file:
        fixes = [fix for fix in csv.DictReader(file) if fix["flight"] in ("F04", "F22")]
    routes, traffic = [], []
    for flight, group in itertools.groupby(fixes, lambda fix: fix["flight"]):
        track = list(group)
        places = to_rd.TransformPoints([(float(fix["lon"]), float(fix["lat"])) for fix in track])
        routes.append((line(*((x - X, y - Y) for x, y, _ in places)), flight))
        traffic.append(
            [track[0]["runway"], flight, track[0]["phase"], "light", "", 1200, 20_000, "day"]
        )
    summary = terracast.individual_risk(
        runways=real_data / "risk" / "runways_nl_ourairports.csv",
        airport="EHAM",
        crs=RD,
        routes=write_layer(tmp_path / "routes.gpkg", ["route"], routes),
        traffic=write_table(tmp_path / "traffic.csv", traffic),
        location_model="illustrative",
        densities=True,
    )
    assert set(summary["densities"]["route"]) >= {"F04", "F22"}
    assert summary["densities"]["share_on_grid"] == pytest.approx(1, abs=0.01)


def test_the_summary_names_the_rates(airport):
    assert airport.run()["rates"] == "nl_regional_2012"
    assert (
        airport.run("individual_risk", rates="schiphol_2014", traffic=airport.table(FLIGHTS[2:]))[
            "rates"
        ]
        == "schiphol_2014"
    )


def test_only_a_made_up_density_marks_the_result(airport):
    helicopter = ["pad", "", "takeoff", "helicopter_met", "", 2900, 3000, "day", 500]
    pads = airport.layer(["helipad"], [(point(0, 500), "pad")], name="pads.gpkg")
    columns = [*COLUMNS, "crash_area_m2"]
    alone = airport.run(helipads=pads, traffic=airport.table([helicopter], columns))
    assert ("caveat" in alone, alone["location_model"], alone["rates"]) == (
        False,
        "helicopters",
        "helicopters",
    )
    mixed = airport.run(
        helipads=pads, traffic=airport.table([helicopter, [*FLIGHTS[0], ""]], columns)
    )
    assert (mixed["caveat"], mixed["location_model"]) == (
        "illustrative",
        "helicopters, illustrative",
    )
