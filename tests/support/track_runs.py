"""Runs routes_from_tracks at the made-up airport, and reads its results."""

import numpy as np
from osgeo import ogr

import terracast
from airports import X, Y
from made_up_flights import (
    TRACK_COLUMNS,
    curve,
    to_the_west,
)

B738 = {"category": "pax", "generation": 3, "mtow_kg": 70_000}
ALL = {"output": True, "traffic": True, "dropped": True}
CLIMB = curve(degrees=60)
APPROACH = to_the_west(curve(first=900))[::-1]


def routes_at(airport, rows, columns=TRACK_COLUMNS, **options):
    """`rows` may also be a file."""
    tracks = airport.table(rows, columns, "tracks.csv") if isinstance(rows, list) else rows
    job = {"runways": airport.arguments["runways"]} | ALL | options
    return terracast.routes_from_tracks(tracks, **job)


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
