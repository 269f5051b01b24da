"""terracast-mpi on this one machine."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import terracast
from dems import OBSERVER_TEXT, assert_same, plain_verdicts, read, skip_unless_ci
from split_jobs import assert_same_files, job_in, summary_of, wait_for_parts, words_for

LONG = {"directions": 96}


@pytest.fixture(autouse=True)
def mpi(monkeypatch):
    if not shutil.which("terracast-mpi"):
        skip_unless_ci("terracast-mpi was not built.")
    monkeypatch.setenv("OMPI_ALLOW_RUN_AS_ROOT", "1")
    monkeypatch.setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")


def on_ranks(ranks, *words):
    placing = [
        "--oversubscribe",
        "--bind-to",
        "none",
        "--mca",
        "pml",
        "ob1",
        "--mca",
        "btl",
        "self,sm",
    ]
    return ["mpirun", "-n", str(ranks), *placing, "terracast-mpi", *map(str, words)]


def start(command):
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def process_of(rank, launcher):
    tasks = Path(f"/proc/{launcher.pid}/task").glob("*/children")
    children = [int(child) for task in tasks for child in task.read_text().split()]
    mark = f"OMPI_COMM_WORLD_RANK={rank}\0".encode()
    return next(child for child in children if mark in Path(f"/proc/{child}/environ").read_bytes())


@pytest.fixture(scope="module")
def long_run(mountains, tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    terracast.sky_view(**job_in(folder, "sky_view", mountains) | LONG)
    return folder


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_every_tool_that_splits(ranks, plain_run, mountains, out):
    tool, folder, _ = plain_run
    parts = summary_of(on_ranks(ranks, *words_for(tool, job_in(out, tool, mountains))))["parts"]
    assert (len(parts["by_rank"]), sum(parts["by_rank"])) == (ranks, parts["all"])
    assert_same_files(out, folder)


def test_another_tool_runs_on_one_rank_and_says_so(dem, out):
    job = {"input": dem, "observer": OBSERVER_TEXT, "output": out / "seen.tif"}
    assert (
        "one rank runs all" in summary_of(on_ranks(3, *words_for("viewshed", job)))["warnings"][0]
    )
    assert_same(read(out / "seen.tif"), plain_verdicts())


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


def test_a_file_that_only_one_rank_lacks(mountains, out):
    job = job_in(out, "sky_view", mountains) | LONG
    other = ["-n", "1", "terracast-mpi", *words_for("sky_view", job | {"input": "absent.tif"})]
    with start(on_ranks(1, *words_for("sky_view", job), ":", *other)) as process:
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.count("Error: "), list(out.iterdir())) == (2, 1, [])
    assert "(On rank 1.)" in errors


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
