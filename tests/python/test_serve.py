"""`terracast serve`, spoken to as docs/serve.md says, without the plugin's client."""

import gzip
import json
import subprocess

import numpy as np
import pytest
from file_server import serving
from osgeo import gdal, osr

import terracast
from dems import HILLS, OBSERVER, assert_same, plain_verdicts, read, with_void, write


class Server(subprocess.Popen):
    def __init__(self, *options):
        command = ["terracast", "serve", *options]
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.greeting = self.next()

    def send(self, request):
        line = request if isinstance(request, bytes) else json.dumps(request).encode()
        self.stdin.write(line + b"\n")
        self.stdin.flush()

    def next(self):
        message = json.loads(self.stdout.readline())
        return message | {"cells": self.stdout.read(message.get("bytes", 0))}

    def rest(self):
        messages = [self.next()]
        while not messages[-1].keys() & {"result", "error"}:
            messages.append(self.next())
        return messages

    def ask(self, request):
        self.send(request)
        return self.rest()


@pytest.fixture
def server():
    with Server() as started:
        yield started
    assert started.returncode == 0


def viewshed(dem, **arguments):
    given = {"input": str(dem), "observer": {"numbers": OBSERVER}, "output": {"in_memory": True}}
    return {"run": "viewshed", "arguments": given | arguments}


def cells_in(messages):
    [raster] = [each for each in messages if "raster" in each]
    return np.frombuffer(raster["cells"], raster["type"]).reshape(raster["rows"], raster["cols"])


def test_a_run_gives_progress_warnings_a_summary_and_styles(server, tmp_path, out):
    assert server.greeting["version"] == terracast.__version__
    dem = write(tmp_path / "höhe 1.tif", with_void(-9999))
    *before, last = server.ask(viewshed(dem, output="seen.tif") | {"folder": str(out)})
    shares = [each["progress"] for each in before if "progress" in each]
    assert shares == sorted(shares) != []
    summary = last["result"]["summary"]
    assert [each["warning"] for each in before if "warning" in each] == summary["warnings"] != []
    assert (out / "seen.qml").read_text().startswith(last["result"]["styles"]["output"])
    assert summary["seen_cells"] == (read(out / "seen.tif") == 1).sum()


def test_a_layers_crs_and_open_range_of_nodata(server, tmp_path):
    dem = write(tmp_path / "dem.tif", with_void(900), crs="EPSG:4326")
    layer = {"raster": str(dem), "crs": "EPSG:32633", "nodata": [[800, None]]}
    assert_same(cells_in(server.ask(viewshed(dem, input=layer))), plain_verdicts(with_void(np.nan)))


@pytest.mark.parametrize("form", ["/vsicurl/http://{host}/dem.tif", "{folder}/dem.tif.gz"])
def test_a_file_that_was_replaced_is_read_anew(server, form, tmp_path):
    with serving(tmp_path) as host:
        for heights in (HILLS, HILLS[:-9, :-7] * 2):
            path = write(tmp_path / "dem.tif", heights)
            path.with_suffix(".tif.gz").write_bytes(gzip.compress(path.read_bytes()))
            seen = cells_in(server.ask(viewshed(form.format(host=host, folder=tmp_path))))
            assert_same(seen, plain_verdicts(heights))


def test_a_prepared_dem_outlives_its_file(server, dem):
    settings = {"viewshed": viewshed(dem, input=None, observer_height=30)["arguments"]}
    assert "No DEM" in server.ask(settings)[-1]["message"]
    assert server.ask({"prepare": {"input": str(dem)}})[-1]["result"] == {"device": "cpu"}
    dem.unlink()
    assert_same(cells_in(server.ask(settings)), plain_verdicts(observer_height=30))


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (b"not json", "must be a JSON object"),
        (b'{"run": "\xff"}', "in UTF-8"),
        ([], "must be a JSON object"),
        ({}, "must have run"),
        ({"run": "viewshade"}, "no tool"),
        ({"run": 7}, "must be string"),
        (viewshed("a.tif", colour="red"), "no parameter `colour`"),
        (viewshed("a.tif", observer={"x": 1}), "`observer` has a form"),
        (viewshed("a.tif", observer={"numbers": [1, 2, 3], "columns": 2}), "no rows of 2"),
        ({"run": "intervisibility", "arguments": {"output": {"in_memory": True}}}, "needs a path"),
    ],
)
def test_a_bad_request_is_refused_and_the_next_is_served(server, dem, request_, message):
    reply = server.ask(request_)[-1]
    assert reply["error"] == "bad_input"
    assert message in reply["message"]
    assert_same(cells_in(server.ask(viewshed(dem))), plain_verdicts())


def test_a_cancel_ends_its_run_and_a_late_one_spares_the_next(server, slow_job, dem, out):
    server.send({"run": "viewshed", "arguments": slow_job | {"output": str(out / "seen.tif")}})
    while server.next().get("progress", 0) < 0.05:
        pass
    server.send({"cancel": True})
    assert server.rest()[-1]["error"] == "cancelled"
    assert list(out.iterdir()) == []
    server.send({"cancel": True})
    assert_same(cells_in(server.ask(viewshed(dem))), plain_verdicts())


@pytest.mark.parametrize(("answer", "files"), [("cancel", 0), ("proceed", 1)])
def test_a_run_that_waits_places_no_file_before_the_answer(server, dem, out, answer, files):
    server.send(viewshed(dem, output=str(out / "seen.tif")) | {"wait": True})
    while server.next().get("progress", 0) < 1:
        pass
    assert server.poll() is None
    assert list(out.glob("*.tif")) == []
    assert ("result" in server.ask({answer: True})[-1]) == (answer == "proceed")
    assert len(list(out.glob("*.tif"))) == files


def test_it_tidies_up_and_ends_when_its_client_dies(server, slow_job, out):
    server.send({"run": "viewshed", "arguments": slow_job | {"output": str(out / "seen.tif")}})
    while server.next().get("progress", 0) < 0.05:
        pass
    server.stdout.close()
    server.stdin.close()
    assert server.wait(60) == 0
    assert list(out.iterdir()) == []


def test_no_input_can_read_its_requests(server, dem):
    assert server.ask(viewshed("/vsistdin/"))[-1]["error"] == "bad_input"
    assert_same(cells_in(server.ask(viewshed(dem))), plain_verdicts())


def test_datum_grids_are_found_in_the_folders_given(dem, tmp_path):
    """A grid that moves every point 0.01 degrees north, over a kilometre."""
    with gdal.GetDriverByName("GTiff").Create(
        tmp_path / "shift.tif", 9, 9, 2, gdal.GDT_Float32
    ) as grid:
        grid.SetGeoTransform((10, 1, 0, 50, 0, -1))
        grid.SetSpatialRef(osr.SpatialReference(epsg=4326))
        grid.GetRasterBand(1).Fill(36)
    shifted = "+proj=longlat +ellps=WGS84 +nadgrids=shift.tif"
    with Server(f"--grids={tmp_path}") as server:
        moved = server.ask(viewshed(dem, observer={"numbers": [15, 45.1434], "crs": shifted}))
    expected = terracast.viewshed(dem, "15,45.1534 [EPSG:4326]")["output"].array
    assert_same(cells_in(moved), expected)


def test_the_tools_are_printed_as_the_python_package_has_them():
    printed = json.loads(subprocess.check_output(["terracast", "tools"]))
    assert {each["name"]: [one["key"] for one in each["parameters"]] for each in printed} == {
        name: list(tool.parameters) for name, tool in terracast.tools().items()
    }
