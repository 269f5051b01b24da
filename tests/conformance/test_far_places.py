"""Inputs that meet across a seam in longitude, or across a datum shift that PROJ cannot fetch."""

import http.server
import os
import threading

import numpy as np
import pytest
from job_runs import assert_refused
from osgeo import gdal, osr

import terracast
from airports import COLUMNS, read_features, reference_of, write_layer, write_table
from dems import centre_of, write
from sample_site import HEIGHTS

DEGREES = "EPSG:4326"


def belt(path, west, value):
    """All round the globe near Fiji, in cells of 30 seconds."""
    cells = np.full((120, 43_200), value, np.uint8)
    return write(path, cells, crs=DEGREES, transform=(west, 1 / 120, 0, -16.2, 0, -1 / 120))


def in_degrees(path, fields, rows):
    return write_layer(path, fields, rows, DEGREES, drawn_in=DEGREES)


@pytest.mark.parametrize("longitude", [180, 0])
def test_people_on_both_sides_of_a_seam(longitude, tmp_path):
    runway = f"LINESTRING({longitude - 0.015} -16.69,{longitude - 0.001} -16.69)"
    flights = [["09", "", "takeoff", "pax", 3, 70_000, 90_000, ""]]
    job = {
        "runways": in_degrees(tmp_path / "runways.gpkg", ["runway"], [(runway, "09")]),
        "traffic": write_table(tmp_path / "traffic.csv", flights, COLUMNS),
        "location_model": "illustrative",
        "cell_size": 100,
    }
    totals = []
    for west in (-180, 0):
        own = {
            "population": belt(tmp_path / "p.tif", west, 100),
            "contours": tmp_path / f"{west}.gpkg",
        }
        summary = terracast.run("societal_risk", job | own, warn=print)
        within = read_features(own["contours"])[0]["people"]
        totals.append(
            [within, *(summary[each.key] for each in terracast.tools()["societal_risk"].figures)]
        )
    assert totals[0][0] > 100
    assert totals[0] == pytest.approx(totals[1], rel=1e-4)


def fiji_grid():
    move = osr.CoordinateTransformation(reference_of(DEGREES), reference_of("EPSG:3460"))
    x, y, _ = move.TransformPoint(180, -16.803)
    return {"crs": "EPSG:3460", "transform": (x - 400, 10, 0, y + 300, 0, -10)}


PLACES = {
    "across 180": {"crs": DEGREES, "transform": (179.996, 1e-4, 0, -16.8, 0, -1e-4)},
    "across -180": {"crs": DEGREES, "transform": (-180.004, 1e-4, 0, -16.8, 0, -1e-4)},
    "projected": fiji_grid(),
}


@pytest.mark.parametrize("place", PLACES)
def test_weights_and_polygons_on_both_sides_of_a_seam(place, tmp_path):
    dem = write(tmp_path / "dem.tif", 0 * np.nan_to_num(HEIGHTS), **PLACES[place])
    candidates = [centre_of(40, 30, PLACES[place]["transform"])]

    def pick(**more):
        job = {"input": dem, "candidates": candidates, "observer_height": 50, **more}
        return terracast.run("site_observers", job, warn=print)["output"]

    added = [pick(weights=belt(tmp_path / "w.tif", west, 100))["added"][0] for west in (-180, 0)]
    assert added[0] == pytest.approx(added[1], rel=1e-4)

    def area_in(*spans):
        rings = (f"{a} -16.801,{b} -16.801,{b} -16.803,{a} -16.803,{a} -16.801" for a, b in spans)
        rows = [(f"POLYGON(({ring}))", 1) for ring in rings]
        return pick(area=in_degrees(tmp_path / f"{spans[0][0]}.gpkg", ["n"], rows))["seen_km2"][0]

    # 0.006 by 0.002 degrees are 640 by 221 m here.
    assert area_in((179.997, 180), (-180, -179.997)) == pytest.approx(0.1415, rel=0.03)
    assert area_in((-180.003, -179.997)) == pytest.approx(0.1415, rel=0.03)


@pytest.fixture
def without_grids(tmp_path):
    """The environment of a machine whose PROJ asks for its grids, and gets none."""

    class Nothing(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Nothing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield os.environ | {
            "PROJ_NETWORK": "ON",
            "PROJ_NETWORK_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "PROJ_USER_WRITABLE_DIRECTORY": str(tmp_path),
            "no_proxy": "127.0.0.1",
        }
        server.shutdown()


@pytest.mark.parametrize("key", ["candidates", "screening", "weights", "area", "extent"])
def test_a_datum_grid_that_cannot_be_fetched_is_named(key, without_grids, tmp_path, out):
    california = {"crs": "EPSG:32611", "transform": (394_000, 10, 0, 3_798_000, 0, -10)}
    dem = write(tmp_path / "dem.tif", HEIGHTS, **california)
    gdal.Warp(tmp_path / "nad83.tif", dem, dstSRS="EPSG:4269").Close()
    job = {"input": dem, "candidates": "394400,3797700", "screening_heights": "above_ground"}
    job |= {"output": out / "a.gpkg", "coverage": out / "b.tif"}
    typed = {"candidates": "-118.148,34.315", "extent": "-118.15,-118.14,34.31,34.32"}
    job[key] = f"{typed[key]} [EPSG:4269]" if key in typed else tmp_path / "nad83.tif"
    assert_refused("site_observers", job, "PROJ_NETWORK", "NAD83", env=without_grids)
