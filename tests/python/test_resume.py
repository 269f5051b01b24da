"""A run goes on from its checkpoint, and only from its own."""

import json
import os
import shutil
from pathlib import Path

import pytest

import terracast
from dems import cut_off
from split_jobs import JOBS, assert_same_files, job_in, kill_after_parts, summary_of, words_for


def cancelled_halfway(tool, job):
    with pytest.raises(terracast.Cancelled):
        terracast.run(tool, job, progress=lambda share: share < 0.5, warn=print)
    return job["output"].with_name(job["output"].name + ".checkpoint")


def test_every_tool(plain_run, mountains, out):
    tool = plain_run.tool
    job = job_in(out, tool, mountains) | {"resume": True}
    checkpoint = cancelled_halfway(tool, job | {"memory_limit": JOBS[tool].tiled_under})
    assert list(out.iterdir()) == [checkpoint]
    summary = terracast.run(tool, job | {"threads": 1}, warn=print)
    assert 0.4 <= summary["parts"]["resumed"] / summary["parts"]["all"] <= 0.6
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
    for draft in out.glob(".terracast-*"):
        shutil.rmtree(draft)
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
    assert manifest["format_version"] == 2
    for other in (1, 3):
        (checkpoint / "run.json").write_text(json.dumps(manifest | {"format_version": other}))
        assert_refused(f"has the format {other}, and this release reads 2")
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
