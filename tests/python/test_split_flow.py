"""One flow in strips across ranks, and from its checkpoint."""

import hashlib
import os
import shutil
import signal

import numpy as np
import pytest

import terracast
from dems import read, write
from ranks import on_ranks, process_of, start
from slides import GRID, RD
from split_jobs import assert_same_files, summary_of, wait_for_parts, words_for

OUTPUTS = [
    "output.tif",
    "peak_thickness.tif",
    "arrival_step.tif",
    "snapshots.tif",
    "footprint.gpkg",
]


def outputs_in(folder):
    return {name.split(".")[0]: folder / name for name in OUTPUTS}


@pytest.fixture(scope="module")
def hill(tmp_path_factory):
    """The mass runs down through every strip, past a void and off the edge."""
    folder = tmp_path_factory.mktemp("hill")
    row, col = np.mgrid[:230, :150]
    heights = 1000 - 3 * row + 0.01 * (col - 75) ** 2
    heights[110:120, 70:78] = np.nan
    mass = np.where((abs(row - 30) < 20) & (abs(col - 75) < 50), 6.0, 0)
    grids = {"input": heights, "source": mass}
    files = {key: write(folder / f"{key}.tif", grids[key], crs=RD, transform=GRID) for key in grids}
    return files | {"friction_angle": 12, "steps": 8000, "device": "cpu"}


@pytest.fixture(scope="module")
def whole(hill, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    summary = terracast.run("flow", hill | outputs_in(folder), warn=print)
    assert summary["volume_lost"] > 0
    return folder, summary


def assert_like(whole, folder, summary):
    assert_same_files(folder, whole[0])
    for key in ["warnings", *(figure.key for figure in terracast.tools()["flow"].figures)]:
        assert summary[key] == whole[1][key]


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_strips_give_the_plain_runs_bits(ranks, hill, whole, out):
    summary = summary_of(on_ranks(ranks, *words_for("flow", hill | outputs_in(out))))
    assert summary["parts"]["strips"] == ranks
    assert_like(whole, out, summary)


def test_tessina_on_three_ranks_has_the_published_md5(real_data, out):
    job = {
        "input": real_data / "flow/tessina_dem.tif",
        "source": real_data / "flow/tessina_source.tif",
        "spreading": "minimise",
    }
    summary = summary_of(on_ranks(3, *words_for("flow", job | {"output": out / "h.tif"})))
    assert summary["parts"]["strips"] == 3
    rows = np.nan_to_num(read(out / "h.tif"))
    text = "".join("".join(f"{h:f}  " for h in row) + "\n" for row in rows)
    assert hashlib.md5(text.encode()).hexdigest() == "8ed78fa13180c12b4d8aeec7ce6a362a"


def test_ranks_beyond_the_rows_stand_by(tmp_path, out):
    grids = {"input": 50.0 - np.mgrid[:9, :20][0], "source": np.eye(9, 20)}
    job = {key: write(tmp_path / f"{key}.tif", grids[key], crs=RD, transform=GRID) for key in grids}
    job["friction_angle"] = 10
    summary = summary_of(on_ranks(3, *words_for("flow", job | {"output": out / "h.tif"})))
    assert summary["parts"]["strips"] == 2
    assert (read(out / "h.tif") == terracast.run("flow", job, warn=print)["output"].array).all()


def test_a_cancelled_flow_goes_on_from_its_last_stage(hill, whole, out):
    job = hill | outputs_in(out) | {"resume": True}
    state = out / "output.tif.checkpoint" / "part-0"
    with pytest.raises(terracast.Cancelled):
        terracast.run("flow", job, progress=lambda share: not state.exists(), warn=print)
    summary = terracast.run("flow", job, warn=print)
    assert summary["parts"]["resumed"] > 0
    assert_like(whole, out, summary)


@pytest.mark.parametrize("rank", [0, 1])
def test_a_lost_rank_ends_the_flow_and_fewer_resume_it(rank, hill, whole, out):
    words = [*words_for("flow", hill | outputs_in(out)), "--resume"]
    with start(on_ranks(3, *words)) as job:
        wait_for_parts(out / "output.tif.checkpoint", 1, job)
        os.kill(process_of(rank, job), signal.SIGKILL)
        _, errors = job.communicate(timeout=60)
    assert (job.returncode != 0, f"rank {rank}" in errors, list(out.glob("*.tif"))) == (
        True,
        True,
        [],
    )
    for draft in out.glob(".terracast-*"):
        shutil.rmtree(draft)
    summary = summary_of(on_ranks(2, *words))
    assert summary["parts"]["resumed"] > 0
    assert_like(whole, out, summary)


def test_a_rank_that_fails_leaves_no_neighbour_waiting(hill, out):
    job = hill | outputs_in(out)
    other = ["-n", "1", "terracast-mpi", *words_for("flow", job | {"source": "absent.tif"})]
    with start(on_ranks(2, *words_for("flow", job), ":", *other)) as process:
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.count("Error: "), list(out.iterdir())) == (2, 1, [])
