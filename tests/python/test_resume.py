"""A run goes on from its checkpoint, and only from its own."""

import json
import os
import shutil
import sqlite3
import struct
import subprocess
import zlib
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal

import terracast
from airports import COLUMNS, write_layer, write_table
from dems import HILLS, OBSERVER, UTM, cut_off, read, write
from split_jobs import (
    JOBS,
    assert_same_files,
    goes_by_steps,
    job_in,
    kill_after_parts,
    summary_of,
    tight_limit,
    words_for,
)


def cancelled_halfway(tool, job):
    with pytest.raises(terracast.Cancelled):
        terracast.run(tool, job, progress=lambda share: share < 0.5, warn=print)
    return job["output"].with_name(job["output"].name + ".checkpoint")


def test_every_tool(plain_run, mountains, out):
    tool = plain_run.tool
    job = job_in(out, tool, mountains) | {"resume": True}
    limit = tight_limit(tool, job)
    checkpoint = cancelled_halfway(tool, job | {"memory_limit": limit})
    assert list(out.iterdir()) == [checkpoint]
    summary = terracast.run(tool, job | {"threads": 1}, warn=print)
    share = summary["parts"]["resumed"] / summary["parts"]["all"]
    # Time steps may be only the first half of the work, as where snapshots follow.
    assert 0.4 <= share <= (1 if goes_by_steps(tool) else 0.6)
    plain_run.assert_matched_by(out, summary)


def test_after_a_kill_and_parts_that_are_damaged(mountains, tmp_path, out):
    settings = {"directions": 48}
    terracast.sky_view(**job_in(tmp_path / "plain", "sky_view", mountains) | settings)
    command = [
        "terracast",
        *words_for("sky_view", job_in(out, "sky_view", mountains) | settings),
        "--resume",
    ]
    checkpoint = out / "output.tif.checkpoint"
    kill_after_parts(command, checkpoint, 5)
    assert not (out / "output.tif").exists()
    assert list(out.glob(".terracast-*"))
    kept = len(list(checkpoint.glob("part-*[0-9]")))
    cut_off(checkpoint / "part-2")
    with (checkpoint / "part-1").open("r+b") as part:
        part.seek(9000)
        part.write(bytes(512))
    respelt = [word.replace("/dem.tif", "/./dem.tif") for word in command]
    assert summary_of(respelt)["parts"]["resumed"] == kept - 2
    assert_same_files(out, tmp_path / "plain")


def test_another_runs_checkpoint_is_refused_and_kept(mountains, tmp_path, out):
    dem = shutil.copy(mountains, tmp_path)
    job = job_in(out, "sky_view", Path(dem)) | {"resume": True}
    checkpoint = cancelled_halfway("sky_view", job)
    files = sorted(checkpoint.iterdir())

    def assert_refused(message, tool="sky_view", **changes):
        with pytest.raises(terracast.InputError, match=message):
            terracast.run(tool, job | changes)
        assert sorted(checkpoint.iterdir()) == files

    assert_refused("`directions` was '8', and is now '9'", directions=9)
    assert_refused("`openness` was 'wanted', and is now not given", openness=None)
    assert_refused("`input` was", input=mountains)
    os.utime(dem, (1e9, 1e9))
    assert_refused(r"the file .*dem\.tif was .* changed 1000000000 s")
    manifest = json.loads((checkpoint / "run.json").read_text())
    assert manifest["format_version"] == 3
    for other in (1, 4):
        (checkpoint / "run.json").write_text(json.dumps(manifest | {"format_version": other}))
        assert_refused(f"has the format {other}, and this release reads 2 and 3")
    cut_off(checkpoint / "run.json")
    assert_refused("is damaged")


def test_a_checkpoint_serves_one_run_at_a_time(mountains, tmp_path, out):
    job = job_in(out, "slope_aspect", mountains) | {"resume": True}
    refusals = []

    def start_another(share):
        if share > 0.5 and not refusals:
            with pytest.raises(terracast.InputError) as refusal:
                terracast.slope_aspect(**job)
            refusals.append(refusal)

    terracast.slope_aspect(**job, progress=start_another)
    assert refusals[0].match("Another run is using the checkpoint")
    terracast.slope_aspect(**job_in(tmp_path / "plain", "slope_aspect", mountains))
    assert_same_files(out, tmp_path / "plain")


def test_jobs_that_cannot_keep_one(mountains, out):
    with pytest.raises(terracast.InputError, match="needs files on a disk, and `output` is none"):
        terracast.slope_aspect(mountains, resume=True)
    with pytest.raises(terracast.InputError, match="cannot be split"):
        terracast.PreparedDem(mountains).viewshed((10.1, 60.9), output=out / "a.tif", resume=True)


def sky_job(dem, out):
    return {"input": dem, "directions": 4, "output": out / "sky.tif", "resume": True}


@pytest.mark.parametrize("name", ["d.tif", "d.nc", "d.vrt"])
def test_new_statistics_and_overviews_void_nothing(tmp_path, out, name):
    dem = write(tmp_path / name.replace("vrt", "tif"), np.tile(HILLS, (3, 3)))
    if name == "d.vrt":
        gdal.BuildVRT(str(dem := tmp_path / name), [str(tmp_path / "d.tif")]).Close()
    cancelled_halfway("sky_view", sky_job(dem, out))
    subprocess.run(["gdalinfo", "-stats", "-hist", dem], check=True, capture_output=True)
    subprocess.run(["gdaladdo", "-q", "-ro", dem, "2"], check=True)
    assert terracast.sky_view(**sky_job(dem, out))["parts"]["resumed"] > 0


def test_a_side_file_that_changes_the_heights_voids_it(dem, out):
    cancelled_halfway("sky_view", sky_job(dem, out))
    band = '<PAMRasterBand band="1"><Scale>2</Scale></PAMRasterBand>'
    dem.with_suffix(".tif.aux.xml").write_text(f"<PAMDataset>{band}</PAMDataset>")
    with pytest.raises(terracast.InputError, match=r"dem\.tif\.aux\.xml was not given"):
        terracast.sky_view(**sky_job(dem, out))


@pytest.mark.parametrize("name", ["d.nc", "d.tif"])
def test_a_change_behind_a_subdataset_or_an_index_is_noticed(tmp_path, out, name):
    source = write(tmp_path / name, HILLS)
    if name == "d.nc":
        gdal.Translate(str(dem := tmp_path / "d.vrt"), f"NETCDF:{source}:Band1").Close()
    else:
        command = ["gdaltindex", "-gti_filename", dem := tmp_path / "i.gti", tmp_path / "i.gpkg"]
        subprocess.run([*command, source], check=True, capture_output=True)
    cancelled_halfway("sky_view", sky_job(dem, out))
    os.utime(write(source, HILLS / 2), (1e9, 1e9))
    with pytest.raises(terracast.InputError, match=f"the file .*{name} was"):
        terracast.sky_view(**sky_job(dem, out))


def test_edits_that_are_still_in_the_write_ahead_log_are_noticed(dem, tmp_path, out):
    rows = [("POINT({} {})".format(*OBSERVER), 10.0)]
    layer = write_layer(tmp_path / "p.gpkg", ["observer_height"], rows, UTM, UTM)
    job = {"input": dem, "observers": layer, "output": out / "a.tif", "resume": True}
    with closing(sqlite3.connect(layer, isolation_level=None)) as database:
        database.execute("pragma journal_mode=wal")
        cancelled_halfway("cumulative_viewshed", job)
        database.execute("update gpkg_contents set description = 'edited'")
        with pytest.raises(terracast.InputError, match=r"p\.gpkg-wal was not given"):
            terracast.cumulative_viewshed(**job)


def without_items(checkpoint, *keys):
    manifest = json.loads((checkpoint / "run.json").read_text())
    for key in keys:
        del manifest["run"][key]
    (checkpoint / "run.json").write_text(json.dumps(manifest))


def records_of(part):
    """Reads a part as the manual describes it: each record's header, and its arrays by name."""
    with part.open("rb") as file:
        while "crc32" not in (header := json.loads(line := file.readline())):
            arrays = {}
            for each in header["arrays"]:
                kind = np.dtype(each["type"]).newbyteorder("<")
                arrays[each["name"]] = np.frombuffer(file.read(each["count"] * kind.itemsize), kind)
            yield header, arrays
    assert int(header["crc32"], 16) == zlib.crc32(part.read_bytes()[: -len(line)])


def test_parts_are_as_the_manual_describes_them(mountains, out):
    job = job_in(out, "horizon", mountains) | {"resume": True}
    records = list(records_of(cancelled_halfway("horizon", job) / "part-0"))
    angles = terracast.run("horizon", job, warn=print)["output"]
    bands = [arrays["cells"] for header, arrays in records if "band" in header]
    rows = len(bands[0]) // read(angles).shape[2]
    np.testing.assert_array_equal(np.ravel(bands), read(angles)[:, :rows].ravel())


def rewrite_in_format_2(checkpoint):
    """As release 0.1.0 wrote rasters, and the partial results of the risk tools."""

    def listed(values):
        return struct.pack("<Q", len(values)) + values.tobytes()

    manifest = json.loads((checkpoint / "run.json").read_text())
    (checkpoint / "run.json").write_text(json.dumps(manifest | {"format_version": 2}))
    for part in checkpoint.glob("part-*[0-9]"):
        content = b""
        for header, arrays in records_of(part):
            if "cells" in arrays and "band" in header:
                body = arrays["cells"].tobytes()
            elif "shares" in arrays:
                names = "highest", "highest_near_edge", "window"
                body = listed(arrays["shares"]) + b"".join(arrays[name].tobytes() for name in names)
                body += struct.pack("<4i", 0, 0, *arrays["window"][2:]) + arrays["risk"].tobytes()
                for index in range(sum(name.startswith("frequencies") for name in arrays)):
                    body += arrays[f"expected_deaths_{index}"].tobytes()
                    body += listed(arrays[f"frequencies_{index}"])
            else:
                continue
            head = header.get("output", -2), header.get("band", 0), len(body)
            content += struct.pack("<iiQ", *head) + body
        part.write_bytes(content + struct.pack("<iiQ", -1, 0, zlib.crc32(content)))


@pytest.mark.parametrize("tool", ["individual_risk", "societal_risk"])
def test_a_risk_on_straight_routes_is_resumed_from_format_2(tool, mountains, tmp_path, out):
    traffic = [["09", "", "landing", "cargo", 2, 150_000, 300, "night"]]
    straight = {"traffic": write_table(tmp_path / "t.csv", traffic, COLUMNS), "routes": None}
    terracast.run(tool, job_in(tmp_path / "plain", tool, mountains) | straight, warn=print)
    job = job_in(out, tool, mountains) | straight | {"resume": True}
    checkpoint = cancelled_halfway(tool, job)
    kept = len(list(checkpoint.glob("part-*[0-9]")))
    rewrite_in_format_2(checkpoint)
    cut_off(checkpoint / "part-0")
    assert terracast.run(tool, job, warn=print)["parts"]["resumed"] == kept - 1 > 0
    assert_same_files(out, tmp_path / "plain", JOBS[tool].rounding)


def test_a_parameter_that_is_newer_than_the_checkpoint(dem, out):
    without_items(cancelled_halfway("sky_view", sky_job(dem, out)), "`refraction`", "`curvature`")
    with pytest.raises(terracast.InputError, match="`curvature` was 'true', and is now 'false'"):
        terracast.sky_view(**sky_job(dem, out), curvature=False)
    assert terracast.sky_view(**sky_job(dem, out))["parts"]["resumed"] > 0


@pytest.mark.parametrize(
    ("tool", "inputs"),
    [
        ("sky_view", {"input": "depths.nc"}),
        ("cumulative_viewshed", {"input": "dem.tif", "observers": "plugin.geojson"}),
        ("irradiation", {"input": "site.tif", "weather": "pvgis.epw"}),
    ],
)
def test_parts_from_inputs_that_the_first_release_misread_are_computed_again(out, tool, inputs):
    cases = Path(__file__).parents[1] / "conformance" / "cases"
    job = {key: cases / name for key, name in inputs.items()}
    job |= {"output": out / "a.tif", "resume": True}
    if tool == "irradiation":
        job |= {"start": "2023-06-13T00:00Z", "end": "2023-06-14T00:00Z"}
    rewrite_in_format_2(cancelled_halfway(tool, job))
    summary = terracast.run(tool, job, warn=print)
    assert summary["parts"]["resumed"] == 0
    assert "so its parts are computed again" in summary["warnings"][-1]
