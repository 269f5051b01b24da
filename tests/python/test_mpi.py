"""terracast-mpi on this one machine."""

import json
import os
import shutil
import signal
import subprocess

import pytest

import terracast
from ranks import on_ranks, process_of, start
from split_jobs import (
    assert_same_files,
    goes_by_steps,
    job_in,
    summary_of,
    wait_for_parts,
    words_for,
)

LONG = {"directions": 96}


@pytest.fixture(scope="module")
def long_run(mountains, tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    terracast.sky_view(**job_in(folder, "sky_view", mountains) | LONG)
    return folder


@pytest.mark.parametrize("ranks", [1, 3])
def test_every_tool_that_splits(ranks, plain_run, mountains, out):
    tool = plain_run.tool
    summary = summary_of(on_ranks(ranks, *words_for(tool, job_in(out, tool, mountains))))
    parts = summary["parts"]
    if goes_by_steps(tool):
        assert parts["strips"] == ranks
    else:
        assert (len(parts["by_rank"]), sum(parts["by_rank"])) == (ranks, parts["all"])
    plain_run.assert_matched_by(out, summary)


def test_contours_are_drawn_by_one_rank_which_says_so(airport, tmp_path, out):
    airport.run(output=tmp_path / "risk.tif")
    job = {"input": tmp_path / "risk.tif", "output": out / "zones.gpkg"}
    warnings = summary_of(on_ranks(3, *words_for("risk_contours", job)))["warnings"]
    assert "This job cannot be split, so one rank runs all of it." in warnings
    (tmp_path / "plain").mkdir()
    terracast.run("risk_contours", job | {"output": tmp_path / "plain/zones.gpkg"}, warn=print)
    assert_same_files(out, tmp_path / "plain")


def test_help_is_printed_once():
    assert (
        subprocess.check_output(on_ranks(2, "--version"), text=True)
        == f"terracast-mpi {terracast.__version__}\n"
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"input": "absent.tif"}, "absent.tif"),
        ({"directions": 0}, "`directions` must be"),
        ({"openness": "/absent/a.tif"}, "/absent"),
    ],
)
def test_bad_input_ends_all_with_one_message(change, message, mountains, out):
    with start(
        on_ranks(3, *words_for("sky_view", job_in(out, "sky_view", mountains) | change))
    ) as job:
        _, errors = job.communicate(timeout=60)
    [error] = [line for line in errors.splitlines() if line.startswith("Error: ")]
    assert (job.returncode, message in error, list(out.iterdir())) == (2, True, [])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"input": "absent.tif"}, "absent.tif"),
        ({"directions": 95}, "`directions` was '96'"),
        ({"output": "/absent/output.tif"}, "a file system that all ranks share"),
    ],
)
def test_a_rank_that_sees_other_files_or_settings(change, message, mountains, out):
    job = job_in(out, "sky_view", mountains) | LONG
    other = ["-n", "1", "terracast-mpi", *words_for("sky_view", job | change)]
    with start(on_ranks(1, *words_for("sky_view", job), ":", *other)) as process:
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.count("Error: "), list(out.iterdir())) == (2, 1, [])
    assert "(On rank 1.)" in errors
    assert message in errors


def test_the_others_take_over_from_a_rank_that_stalls(long_run, mountains, out):
    checkpoint = out / "output.tif.checkpoint"
    with start(
        on_ranks(3, *words_for("sky_view", job_in(out, "sky_view", mountains) | LONG), "--resume")
    ) as job:
        wait_for_parts(checkpoint, 3, job)
        stalled = process_of(2, job)
        os.kill(stalled, signal.SIGSTOP)
        parts = -(-790 // json.loads((checkpoint / "run.json").read_text())["part_rows"])
        wait_for_parts(checkpoint, parts - 1, job)
        os.kill(stalled, signal.SIGCONT)
        by_rank = json.loads(job.communicate(timeout=60)[0])["parts"]["by_rank"]
    assert by_rank[2] < min(by_rank[:2])
    assert_same_files(out, long_run)


@pytest.mark.parametrize("rank", [0, 2])
def test_a_lost_rank_ends_the_job_and_it_is_resumed(rank, long_run, mountains, out):
    words = [*words_for("sky_view", job_in(out, "sky_view", mountains) | LONG), "--resume"]
    with start(on_ranks(3, *words)) as job:
        wait_for_parts(out / "output.tif.checkpoint", 5, job)
        os.kill(process_of(rank, job), signal.SIGKILL)
        _, errors = job.communicate(timeout=60)
    assert job.returncode != 0
    assert f"rank {rank}" in errors
    assert list(out.glob("*.tif")) == []

    for draft in out.glob(".terracast-*"):
        shutil.rmtree(draft)
    assert summary_of(on_ranks(2, *words))["parts"]["resumed"] >= 5
    assert_same_files(out, long_run)
